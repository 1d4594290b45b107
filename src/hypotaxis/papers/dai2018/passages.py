"""Relations as boundaries between a paragraph's discourse units (Dai and Huang 2018, section 4.1).

GDTB's arguments seldom match their neighbours', so the paper's footnote 5 is applied throughout: a
paragraph is cut at every argument's edges, and a relation sits where its later argument begins.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hypotaxis.document import Document, Relation, Span
from hypotaxis.document.spans import SpanIndex
from hypotaxis.papers.tagging import Tagged
from hypotaxis.text.layout import find_paragraphs
from hypotaxis.text.words import Ints

_LONGEST_LONE_ARGUMENT = 100
_LONGEST_PASSAGE = 160


@dataclass(frozen=True)
class Passage:
    """What a model reads at once: a paragraph, or the two arguments of one relation."""

    tokens: Ints
    unit_lengths: Ints
    relations: list[int]
    """Indices into the relations that were given."""
    boundaries: list[int]
    """For each relation, the unit that follows it."""

    def places_of(self, tokens: Ints) -> Ints:
        """Where some of the text's tokens stand in the passage, if they do."""
        return np.flatnonzero((self.tokens[:, None] == tokens).any(1))

    def chains(self) -> list[list[int]]:
        """Runs of relations on neighbouring boundaries. A second one on a boundary is in none."""
        first_on = {boundary: row for row, boundary in reversed(list(enumerate(self.boundaries)))}
        chains: list[list[int]] = []
        for boundary in sorted(first_on):
            if boundary - 1 not in first_on:
                chains.append([])
            chains[-1].append(first_on[boundary])
        return chains


def tokens_of(spans: Sequence[Span], tagged: Tagged) -> Ints:
    return np.array(sorted({token for span in spans for token in tagged.within(span)}), np.int64)


def _arguments(relation: Relation, tagged: Tagged) -> list[Ints]:
    """The tokens of the earlier and of the later argument. A connective belongs to Arg2."""
    parts = [tokens_of(spans, tagged) for spans in (relation.arg1, relation.arg2 + relation.connective)]
    present = [part for part in parts if len(part)] or [np.zeros(1, np.int64)]
    return sorted([present[0], present[-1]], key=lambda part: int(part[0]))


def pair_passages(relations: Sequence[Relation], tagged: Tagged) -> list[Passage]:
    pairs = ([part[:_LONGEST_LONE_ARGUMENT] for part in _arguments(r, tagged)] for r in relations)
    return [
        Passage(np.concatenate(pair), np.array([len(part) for part in pair]), [index], [1])
        for index, pair in enumerate(pairs)
    ]


def _with_long_paragraphs_divided(openings: Ints, cuts: Ints) -> Ints:
    """A transcript can be one paragraph, and reading it word by word would take most of the time."""
    inner = [
        np.linspace(a, b, (b - a - 1) // _LONGEST_PASSAGE + 1, endpoint=False) for a, b in pairwise(openings)
    ]
    return np.union1d(openings, cuts[np.searchsorted(cuts, np.concatenate(inner))])


def paragraph_passages(document: Document, relations: Sequence[Relation], tagged: Tagged) -> list[Passage]:
    paragraphs = SpanIndex(document.paragraphs or find_paragraphs(document.text))
    openings = np.unique([0, len(tagged.forms), *np.searchsorted(tagged.starts, paragraphs.starts)])
    arguments = [_arguments(relation, tagged) for relation in relations]
    edges = [part[np.diff(part, prepend=-2) > 1] for pair in arguments for part in pair]
    edges += [part[np.diff(part, append=-2) != 1] + 1 for pair in arguments for part in pair]
    cuts = np.unique(np.concatenate([openings, *edges]))
    openings = _with_long_paragraphs_divided(openings, cuts)
    members = defaultdict(list)
    for index, (_, later) in enumerate(arguments):
        members[int(np.searchsorted(openings, later[0], "right")) - 1].append(index)
    passages = []
    for paragraph, indices in sorted(members.items()):
        start, end = openings[paragraph : paragraph + 2]
        own = cuts[np.searchsorted(cuts, start) : np.searchsorted(cuts, end) + 1]
        tokens, lengths = np.arange(start, end), np.diff(own)
        boundaries = np.searchsorted(own, [arguments[index][1][0] for index in indices])
        if boundaries.min() == 0:
            # The earlier argument lies in another paragraph, and is copied in front of this one.
            copied = arguments[indices[boundaries.argmin()]][0][-_LONGEST_LONE_ARGUMENT:]
            tokens, lengths, boundaries = (
                np.append(copied, tokens),
                np.append(len(copied), lengths),
                boundaries + 1,
            )
        passages.append(Passage(tokens, lengths, indices, boundaries.tolist()))
    return passages
