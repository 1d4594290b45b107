"""Counts for connectives, senses and whole PDTB-style relations."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from hypotaxis.document import Document, Span
from hypotaxis.document.alignment import VisibleOffsets
from hypotaxis.document.schemes import sense_at, senses_at
from hypotaxis.document.spans import EDGE_PUNCTUATION
from hypotaxis.evaluation.counts import Counts, add, add_confidence, tally

_OVERLAP = 0.7
_NOT_FOUND = "(none)"
_USUAL_LEVEL_2 = {
    "pdtb2": "Asynchronous,Synchrony,Cause,Pragmatic cause,Contrast,Concession,Conjunction,"
    "Instantiation,Restatement,Alternative,List",
    "pdtb3": "Asynchronous,Synchronous,Cause,Cause+Belief,Condition,Purpose,Concession,Contrast,"
    "Conjunction,Equivalence,Instantiation,Level-of-detail,Manner,Substitution",
}


@dataclass(frozen=True, slots=True)
class Item:
    """A relation, with its parts as runs of visible characters."""

    type: str
    arg1: tuple[Span, ...]
    arg2: tuple[Span, ...]
    connective: tuple[Span, ...]
    senses: tuple[str, ...]
    overall_confidence: float | None


def items_of(document: Document, offsets: VisibleOffsets) -> list[Item]:
    def runs(spans: Iterable[Span]) -> tuple[Span, ...]:
        merged: list[Span] = []
        for start, end in sorted(map(offsets.counts, spans)):
            if merged and start <= merged[-1][1]:
                start, end = merged[-1][0], max(end, merged.pop()[1])
            merged.append((start, end))
        return tuple(merged)

    def argument(spans: Iterable[Span]) -> tuple[Span, ...]:
        """Corpora differ on the punctuation at its edges, so that does not count."""
        pieces = [(start, visible[start:end]) for start, end in runs(spans)]
        trimmed = (
            (start + len(own) - len(own.lstrip(EDGE_PUNCTUATION)), start + len(own.rstrip(EDGE_PUNCTUATION)))
            for start, own in pieces
        )
        return tuple(span for span in trimmed if span[0] < span[1]) or runs(spans)

    visible = "".join(document.text.split())
    return [
        Item(r.type, argument(r.arg1), argument(r.arg2), runs(r.connective), r.senses, r.overall_confidence)
        for r in document.relations or ()
    ]


def count_connectives(counts: Counts, gold: list[Item], predicted: list[Item]) -> None:
    """As DISRPT does, each contiguous piece counts once."""
    expected, found = (
        {piece for item in side if item.type == "explicit" for piece in item.connective}
        for side in (gold, predicted)
    )
    tally(counts, ("connectives",), expected, found)


def count_senses(counts: Counts, gold: list[Item], predicted: list[Item], level: int, classes: str) -> None:
    """A gold relation whose arguments were not found counts as wrong."""
    waiting = defaultdict(list)
    for item in predicted:
        waiting[item.type, item.arg1, item.arg2].append(item)
    for item in gold:
        if item.type not in ("explicit", "implicit"):
            continue
        others = waiting[item.type, item.arg1, item.arg2]
        other = next((o for o in others if o.connective == item.connective), others[0] if others else None)
        if other:
            others.remove(other)
        senses = senses_at(item.senses, level)
        if level == 2 and item.type == "implicit" and classes in _USUAL_LEVEL_2:
            senses = [s for s in senses if s.partition(".")[2] in _USUAL_LEVEL_2[classes].split(",")]
        if not senses:
            continue
        guess = sense_at(other.senses[0], level) if other and other.senses else None
        reference = guess if guess and guess in senses else senses[0]
        add(counts, (item.type,), 1, other is not None, guess == reference)
        add(counts, ("sense", item.type, reference), 1, 0, guess == reference)
        if guess:
            add(counts, ("sense", item.type, guess), 0, 1, 0)
        counts["confusion", item.type, reference, guess or _NOT_FOUND] += 1


def count_end_to_end(counts: Counts, gold: list[Item], predicted: list[Item], level: int) -> None:
    """Both arguments and the sense must be right, whatever the type."""

    def senses(item: Item) -> list[str]:
        return senses_at(item.senses, level) or [item.type]

    def exact(a: Item, b: Item) -> bool:
        return (a.arg1, a.arg2) == (b.arg1, b.arg2)

    def overlapping(a: Item, b: Item) -> bool:
        return min(_dice(a.arg1, b.arg1), _dice(a.arg2, b.arg2)) >= _OVERLAP

    gold, predicted = (
        [i for i in side if i.type != "norel" and i.arg1 and i.arg2] for side in (gold, predicted)
    )
    if gold:
        _match(counts, "exact", gold, predicted, exact, senses)
        _match(counts, "overlap", gold, predicted, overlapping, senses)


def count_calibration(counts: Counts, gold: list[Item], predicted: list[Item]) -> None:
    """Gold that marks connectives alone cannot say whether a relation is right."""
    if not gold or any(item.arg2 for item in gold):
        for item, is_right in zip(predicted, _are_right(gold, predicted), strict=True):
            add_confidence(counts, "relations", item.overall_confidence, is_right)


def relations_right(gold: Document, predicted: Document) -> list[bool]:
    """For each predicted relation, the event whose probability is its `overall_confidence`.

    It is that a gold relation of its type and top-level sense has an Arg1 and an Arg2 that overlap its own.
    """
    return _are_right(*(items_of(side, VisibleOffsets(side.text)) for side in (gold, predicted)))


def _are_right(gold: list[Item], predicted: list[Item]) -> list[bool]:
    def agree(a: Item, b: Item) -> bool:
        senses = senses_at(a.senses, 1) or [a.type]
        is_alike = a.type == b.type and (senses_at(b.senses, 1) or [b.type])[0] in senses
        return is_alike and min(_dice(a.arg1, b.arg1), _dice(a.arg2, b.arg2)) > 0

    nearby = defaultdict(list)
    for item in gold:
        for region in _regions(item):
            nearby[region].append(item)
    return [
        any(agree(other, item) for region in _regions(item) for other in nearby[region]) for item in predicted
    ]


def _match(
    counts: Counts,
    name: str,
    gold: list[Item],
    predicted: list[Item],
    agree: Callable[[Item, Item], bool],
    senses: Callable[[Item], list[str]],
) -> None:
    """Pair each prediction with at most one gold relation, looking only at those near it."""
    nearby = defaultdict(list)
    for index, item in enumerate(gold):
        for region in _regions(item):
            nearby[region].append(index)
    matched: set[int] = set()
    for item in predicted:
        candidates = sorted({index for region in _regions(item) for index in nearby[region]} - matched)
        fits = (i for i in candidates if senses(item)[0] in senses(gold[i]) and agree(gold[i], item))
        matched.update(list(fits)[:1])
    add(counts, ("end_to_end", name), len(gold), len(predicted), len(matched))


def _regions(item: Item) -> range:
    return range(item.arg2[0][0] // 256, item.arg2[-1][1] // 256 + 1) if item.arg2 else range(0)


def _dice(first: tuple[Span, ...], second: tuple[Span, ...]) -> float:
    shared = sum(max(min(b, d) - max(a, c), 0) for a, b in first for c, d in second)
    return 2 * shared / max(sum(end - start for start, end in first + second), 1)
