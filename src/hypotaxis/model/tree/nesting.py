"""What the layout fixes of a tree: the runs of units that are subtrees, and the units that may head one."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from hypotaxis.document import Block, Span
from hypotaxis.document.layers import VERBATIM_KINDS
from hypotaxis.text.words import Ints

_VERBATIM, _ASIDE, _PROSE = range(3)
_RANKS = dict.fromkeys(VERBATIM_KINDS, _VERBATIM) | dict.fromkeys(("heading", "caption", "note"), _ASIDE)


def nesting_depths(blocks: Sequence[Block], starts: Ints) -> Ints:
    """For the boundary before each unit, the number of subtrees that it lies inside.

    `starts` holds the units' offsets. A span is then split only where this is least.
    """
    steps = np.zeros(len(starts) + 1, np.int64)
    firsts, ends = np.searchsorted(starts, np.array(list(_subtrees(blocks)), np.int64).reshape(-1, 2)).T
    np.add.at(steps, firsts[ends > firsts] + 1, 1)
    np.add.at(steps, ends[ends > firsts], -1)
    return steps.cumsum()[:-1]


def unit_ranks(blocks: Sequence[Block], starts: Ints) -> Ints:
    """Of two halves, the one whose head has the higher rank is the nucleus."""
    ranks = np.full(len(starts), _PROSE)
    for block in blocks:
        ranks[slice(*np.searchsorted(starts, block.span))] = _RANKS.get(block.kind, _PROSE)
    return ranks


def _subtrees(blocks: Sequence[Block]) -> Iterator[Span]:
    yield from (block.span for block in blocks if block.kind in _RANKS)
    for heading, end in _reaches(blocks, "heading"):
        yield from ((heading.start, end), (heading.end, end))
    for kind, members in groupby(blocks, lambda block: block.kind):
        run = list(members)
        if kind == "item":
            yield run[0].start, run[-1].end
            yield from ((item.start, end) for item, end in _reaches(run, kind))
        elif kind == "row":
            # A header row opens a new table.
            tables = np.cumsum([row.level == 1 for row in run])
            edges = [0, *(np.flatnonzero(np.diff(tables)) + 1), len(run)]
            yield from ((run[first].start, run[end - 1].end) for first, end in pairwise(edges))


def _reaches(blocks: Sequence[Block], kind: str) -> Iterator[tuple[Block, int]]:
    """Each block of a kind, and where the next one starts that is not below it."""
    open_blocks: list[Block] = []
    for block in (block for block in blocks if block.kind == kind):
        while open_blocks and (open_blocks[-1].level or 1) >= (block.level or 1):
            yield open_blocks.pop(), block.start
        open_blocks.append(block)
    yield from ((block, blocks[-1].end) for block in open_blocks)
