"""The best tree with one root under arc scores, where `arcs[d, h]` scores h as the head of d."""

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from hypotaxis.document.model import find_cycle
from hypotaxis.papers.jia2018.arc_eager import NONE

Scores = NDArray[np.float64]

_HEAD_FIRST, _HEAD_LAST, _ARC_RIGHT, _ARC_LEFT = range(4)


def eisner(arcs: Scores, roots: Scores) -> list[int]:
    """The best projective tree (Eisner 1996), with all spans of one width at once."""
    count = len(roots)
    best = np.zeros((4, count, count))
    split = np.zeros((4, count, count), np.int64)
    row, column = best.strides[1:]
    for width in range(1, count):
        firsts = np.arange(count - width)
        lasts = firsts + width

        def halves(left: int, skip: int, right: int, gap: int, width: int = width) -> Scores:
            shape = (count - width, width)
            before = as_strided(best[left, 0, skip:], shape, (row + column, column))
            return before + as_strided(best[right, skip + gap, width:], shape, (row + column, row))

        joined = halves(_HEAD_FIRST, 0, _HEAD_LAST, 1)
        split[_ARC_RIGHT:, firsts, lasts] = firsts + joined.argmax(1)
        best[_ARC_RIGHT, firsts, lasts] = joined.max(1) + arcs[lasts, firsts]
        best[_ARC_LEFT, firsts, lasts] = joined.max(1) + arcs[firsts, lasts]
        for kind, left, skip, right in (
            (_HEAD_FIRST, _ARC_RIGHT, 1, _HEAD_FIRST),
            (_HEAD_LAST, _HEAD_LAST, 0, _ARC_LEFT),
        ):
            joined = halves(left, skip, right, 0)
            split[kind, firsts, lasts], best[kind, firsts, lasts] = (
                firsts + skip + joined.argmax(1),
                joined.max(1),
            )
    root = int((best[_HEAD_LAST, 0] + best[_HEAD_FIRST, :, -1] + roots).argmax())
    heads = [NONE] * count
    agenda = [(_HEAD_LAST, 0, root), (_HEAD_FIRST, root, count - 1)]
    while agenda:
        kind, first, last = agenda.pop()
        middle = int(split[kind, first, last])
        if first == last:
            continue
        if kind == _HEAD_FIRST:
            heads[middle] = first
            agenda += [(_ARC_RIGHT, first, middle), (_HEAD_FIRST, middle, last)]
        elif kind == _HEAD_LAST:
            heads[middle] = last
            agenda += [(_HEAD_LAST, first, middle), (_ARC_LEFT, middle, last)]
        else:
            agenda += [(_HEAD_FIRST, first, middle), (_HEAD_LAST, middle + 1, last)]
    return heads


def chu_liu_edmonds(arcs: Scores, roots: Scores) -> list[int]:
    """The best tree, crossing arcs allowed, by contracting cycles in place."""
    count = len(roots)
    # A penalty that outweighs any gain leaves the best tree among those with one root.
    penalty = 1 + count * float(np.ptp(np.append(arcs, roots)))
    scores = np.column_stack([arcs, roots - penalty])
    np.fill_diagonal(scores, -np.inf)
    heads, alive = scores.argmax(1), np.ones(count + 1, np.bool_)
    alive[count] = False
    contractions = []
    while members := find_cycle([h if alive[h] and alive[d] else None for d, h in enumerate(heads.tolist())]):
        cycle, kept = np.array(members), members[0]
        entering = scores[cycle] - scores[cycle, heads[cycle], None]
        leaving = scores[:, cycle]
        alive[cycle] = False
        outside = np.flatnonzero(alive)
        contractions.append(
            (cycle, heads[cycle], cycle[entering.argmax(0)], cycle[leaving.argmax(1)], outside)
        )
        scores[kept], scores[:, cycle] = entering.max(0), -np.inf
        scores[outside, kept], alive[kept] = leaving.max(1)[outside], True
        heads[np.isin(heads, cycle)] = kept
        heads[kept] = scores[kept].argmax()
    for cycle, cycle_heads, entry_from, exit_to, outside in reversed(contractions):
        head, below = heads[cycle[0]], outside[heads[outside] == cycle[0]]
        heads[below], heads[cycle] = exit_to[below], cycle_heads
        heads[entry_from[head]] = head
    return [NONE if head == count else head for head in heads.tolist()]
