"""Additive counts, and the figures that come from them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping

_BINS = 10

Key = tuple[str, ...]
Counts = Counter[Key]
Totals = Mapping[Key, float]


def tally(counts: Counts, name: Key, gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> None:
    expected, found = Counter(gold), Counter(predicted)
    add(counts, name, expected.total(), found.total(), (expected & found).total())


def add(counts: Counts, name: Key, gold: int, predicted: int, matched: int) -> None:
    counts[*name, "gold"] += gold
    counts[*name, "predicted"] += predicted
    counts[*name, "matched"] += matched


def add_confidence(counts: Counts, layer: str, confidence: float | None, is_right: bool) -> None:
    if confidence is not None:
        name = ("calibration", layer, str(min(int(confidence * _BINS), _BINS - 1)))
        counts[*name, "size"] += 1
        counts[*name, "right"] += is_right
        counts[*name, "thousandths"] += round(1000 * confidence)


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def f1(totals: Totals, *name: str) -> float:
    """Where there was nothing to find and nothing was found, the two sides agree."""
    both = totals[*name, "gold"] + totals[*name, "predicted"]
    return percent(2 * totals[*name, "matched"], both) if both else 100.0


def precision_recall_f1(totals: Totals, *name: str) -> dict[str, float]:
    matched, gold, predicted = (totals[*name, kind] for kind in ("matched", "gold", "predicted"))
    return {
        "f1": f1(totals, *name),
        "precision": percent(matched, predicted) if gold + predicted else 100.0,
        "recall": percent(matched, gold) if gold + predicted else 100.0,
        "gold": int(gold),
    }


def names_under(totals: Totals, *prefix: str) -> list[str]:
    return sorted({key[len(prefix)] for key in totals if key[: len(prefix)] == prefix})
