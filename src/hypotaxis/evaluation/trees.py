"""Counts for segmentation, Parseval and attachment. Units are known by their visible characters."""

from bisect import bisect_right
from dataclasses import dataclass

from hypotaxis.document import Document, Span, nodes
from hypotaxis.document.alignment import VisibleOffsets
from hypotaxis.document.conversions import binary_nodes, contiguous_nodes
from hypotaxis.document.schemes import coarse_class
from hypotaxis.evaluation.counts import Counts, add, add_confidence, tally

PARSEVAL_PARTS = ("span", "nuclearity", "relation", "full")
SCOPES = ("within_sentences", "above_sentences")
LENGTHS = ("1", "2", "3", "4", "5", "6", "7-10", "11+", "root")
ROOT = "ROOT"


@dataclass(frozen=True, slots=True)
class Arc:
    dependent: Span
    head: Span | None
    label: str
    length: str


class TreeSide:
    """One side's EDUs and tree, in terms that do not depend on its tokenisation."""

    def __init__(self, document: Document, offsets: VisibleOffsets, scheme: str, coarse: bool) -> None:
        self.edus = document.edus or ()
        self.extents = [offsets.counts(edu.span) for edu in self.edus]
        self.sentence_starts = [offsets.count(start) for start, _ in document.sentences or ()]
        self.scheme, self.coarse = scheme, coarse

    def label(self, relation: str | None) -> str:
        label = (relation or nodes.UNLABELLED).lower()
        return coarse_class(label, self.scheme) if self.coarse else label

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.sentence_starts, offset)

    def scope(self, extent: Span) -> str:
        return SCOPES[self.sentence_at(extent[0]) != self.sentence_at(extent[1] - 1)]

    def roots(self) -> list[Span]:
        return [extent for edu, extent in zip(self.edus, self.extents, strict=True) if edu.head is None]

    def arcs(self) -> list[Arc]:
        return [
            Arc(extent, None, ROOT, "root")
            if edu.head is None
            else Arc(extent, self.extents[edu.head], self.label(edu.relation), _length(abs(index - edu.head)))
            for index, (edu, extent) in enumerate(zip(self.edus, self.extents, strict=True))
        ]

    def constituents(self, original: bool) -> list[tuple[Span, str, str]]:
        """The extent, nuclearity and relation of each item that Parseval counts."""
        items = []
        for node in nodes.walk(binary_nodes(contiguous_nodes(self.edus))):
            extent = (self.extents[node.first][0], self.extents[node.last][1])
            if original and node.children:
                left, right = node.children
                roles = f"{left.nuclearity} {right.nuclearity}"
                items.append((extent, roles, self.label(right.relation or left.relation)))
            elif not original and node.nuclearity:
                items.append((extent, node.nuclearity, self.label(node.relation or "span")))
        return items


def _length(distance: int) -> str:
    return str(distance) if distance <= 6 else "7-10" if distance <= 10 else "11+"


def count_segmentation(counts: Counts, gold: TreeSide, predicted: TreeSide) -> None:
    expected, found = ({start for start, _ in side.extents} for side in (gold, predicted))
    tally(counts, ("segmentation",), expected, found)
    if openings := set(gold.sentence_starts):
        tally(counts, ("internal",), expected - openings, found - openings)


def count_parseval(counts: Counts, gold: TreeSide, predicted: TreeSide, original: bool) -> None:
    """The gold's sentences say, for both sides, which constituents lie within one."""
    everything = [side.constituents(original) for side in (gold, predicted)]
    groups = {"parseval": everything}
    for scope in SCOPES if gold.sentence_starts else ():
        groups[scope] = [[item for item in side if gold.scope(item[0]) == scope] for side in everything]
    for name, sides in groups.items():
        for part, columns in zip(PARSEVAL_PARTS, ((0,), (0, 1), (0, 2), (0, 1, 2)), strict=True):
            expected, found = ([tuple(item[c] for c in columns) for item in side] for side in sides)
            tally(counts, (name, part), expected, found)


def count_root(counts: Counts, gold: TreeSide, predicted: TreeSide) -> None:
    """A forest is known by its first root if it was predicted, and by any if it is gold."""
    if gold.sentence_starts:
        expected, found = (
            [gold.sentence_at(start) for start, _ in side.roots()] for side in (gold, predicted)
        )
        add(counts, ("root",), 1, 1, found[0] in expected)


def count_attachment(counts: Counts, gold: TreeSide, predicted: TreeSide) -> None:
    expected, found = gold.arcs(), predicted.arcs()
    by_dependent = {arc.dependent: arc for arc in found}
    right = set()
    for arc in expected:
        other = by_dependent.get(arc.dependent)
        attached = other is not None and other.head == arc.head
        labelled = attached and other is not None and other.label == arc.label
        for metric, is_right in (("uas", attached), ("las", labelled)):
            add(counts, (metric,), 1, 0, is_right)
            add(counts, ("length", arc.length, metric), 1, 0, is_right)
        add(counts, ("relation", arc.label), 1, 0, labelled)
        if attached and other:
            counts["confusion", "tree", arc.label, other.label] += 1
        if labelled:
            right.add(arc.dependent)
    for arc, edu in zip(found, predicted.edus, strict=True):
        for name in (("uas",), ("las",), ("relation", arc.label)):
            add(counts, name, 0, 1, 0)
        add_confidence(counts, "arcs", edu.confidence, arc.dependent in right)
