"""Cohen's kappa between two annotations, for boundaries and for the labels of the arcs that they share."""

from collections import Counter

import regex

from hypotaxis.document import Document
from hypotaxis.document.alignment import VisibleOffsets
from hypotaxis.evaluation.counts import Totals, percent
from hypotaxis.evaluation.trees import ROOT

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"(?=[{_UNSPACED}])\X|[^\s{_UNSPACED}]+")

Table = Counter[tuple[object, object]]
"""How often each pair of decisions was made."""


def kappas(pairs: list[tuple[Document, Document]], totals: Totals) -> dict[str, float]:
    boundaries: Table = Counter()
    for first, second in pairs:
        if first.edus and second.edus:
            boundaries.update(_boundary_decisions(first, second))
    labels: Table = Counter(
        {(key[2], key[3]): int(n) for key, n in totals.items() if key[:2] == ("confusion", "tree")}
    )
    del labels[ROOT, ROOT]
    scores: dict[str, float] = {}
    for name, unit, table in (("boundary", "places", boundaries), ("label", "shared_arcs", labels)):
        if table:
            scores |= {f"{name}_kappa": kappa(table), unit: table.total()}
    return scores


def _boundary_decisions(*sides: Document) -> list[tuple[bool, bool]]:
    """There is one between any two words, and wherever else either side has a boundary."""
    places, starts = set(), []
    for side in sides:
        offsets = VisibleOffsets(side.text)
        starts.append({offsets.count(edu.start) for edu in side.edus or ()})
        places |= starts[-1] | {offsets.count(word.start()) for word in _WORD.finditer(side.text)}
    return [(place in starts[0], place in starts[1]) for place in places - {0}]


def kappa(table: Table) -> float:
    """As a percentage. Where both sides always made one and the same decision, they agree."""
    first: Counter[object] = Counter()
    second: Counter[object] = Counter()
    for (a, b), count in table.items():
        first[a] += count
        second[b] += count
    size = table.total()
    agreed = size * sum(count for (a, b), count in table.items() if a == b)
    by_chance = sum(count * second[decision] for decision, count in first.items())
    return percent(agreed - by_chance, size**2 - by_chance) if by_chance < size**2 else 100.0
