"""Whether two parsers differ: paired approximate randomisation, and a bootstrap interval."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from hypotaxis.document import Document
from hypotaxis.errors import InputError, UsageError
from hypotaxis.evaluation.counting import Choices, Options, count, pair, total
from hypotaxis.evaluation.counts import Counts, f1
from hypotaxis.evaluation.report import Scores, figures, rounded, signature
from hypotaxis.evaluation.trees import PARSEVAL_PARTS, SCOPES

_COMPARED = {
    "segmentation": ("f1",),
    "parseval": PARSEVAL_PARTS,
    "attachment": ("uas", "las"),
    **dict.fromkeys(SCOPES, ("full", "full_recall")),
    "root": ("right_sentence",),
    "connectives": ("f1",),
    "implicit": ("macro_f1", "accuracy"),
    "explicit": ("macro_f1", "accuracy"),
    "rels": ("accuracy",),
    "end_to_end": ("exact", "overlap", "conll16"),
}
_UNUSED = ("confusion", "length", "relation", "calibration")


def compare(
    gold: Iterable[Document],
    first: Iterable[Document],
    second: Iterable[Document],
    *,
    trials: int = 2000,
    seed: int = 1,
    **choices: Unpack[Choices],
) -> Scores:
    """For each score: `a`, `b`, their `difference` (b - a), its 95% `interval` and two-sided `p`."""
    options, gold = Options(**choices), list(gold)
    sides = [pair(gold, predicted) for predicted in (first, second)]
    a, b = ([count(*documents, options) for documents in pairs] for pairs in sides)
    result = compare_counts(a, b, trials=trials, seed=seed, macro=options.average == "macro")
    if not result:
        raise InputError("the three sides have no annotated layer in common. Check the paths.")
    return {"signature": f"{signature(sides[0], options)}|trials:{trials}|seed:{seed}", **result}


def compare_counts(
    a: Sequence[Counts], b: Sequence[Counts], *, trials: int = 2000, seed: int = 1, macro: bool = False
) -> Scores:
    """Documents are the unit that is swapped and resampled."""
    if trials < 1 or seed < 0:
        raise UsageError("the trials must be at least 1, and the seed at least 0.")
    sides = [[_as_macro(item) if macro else item for item in side] for side in (a, b)]
    keys = sorted({key for side in sides for item in side for key in item if key[0] not in _UNUSED})
    first, second = (np.array([[item[key] for key in keys] for item in side], float) for side in sides)

    def score(totals: NDArray[np.float64]) -> Scores:
        return figures(defaultdict(float, zip(keys, totals.tolist(), strict=True)))

    both = [figures(total(side)) for side in sides]
    names = [(p, name) for p in _COMPARED for name in _COMPARED[p] if all(name in s.get(p, ()) for s in both)]

    def vector(totals: NDArray[np.float64]) -> NDArray[np.float64]:
        scores = score(totals)
        return np.array([scores.get(part, {}).get(name, 0.0) for part, name in names])

    random = np.random.default_rng(seed)
    sums, gap = (first.sum(0), second.sum(0)), second - first
    observed = vector(sums[1]) - vector(sums[0])
    as_large, resampled = np.zeros(len(names)), []
    for _ in range(trials):
        moved = random.integers(2, size=len(gap)) @ gap
        as_large += abs(vector(sums[1] - moved) - vector(sums[0] + moved)) >= abs(observed) - 1e-9
        weights = np.bincount(random.integers(len(gap), size=len(gap)), minlength=len(gap))
        resampled.append(vector(weights @ second) - vector(weights @ first))
    intervals = np.percentile(resampled, [2.5, 97.5], axis=0).T.round(2).tolist()
    result: Scores = defaultdict(dict)
    for index, (part, name) in enumerate(names):
        row = {"a": vector(sums[0])[index], "b": vector(sums[1])[index], "difference": observed[index]}
        result[part][name] = rounded({key: float(value) for key, value in row.items()}) | {
            "interval": intervals[index],
            "p": round(float(as_large[index] + 1) / (trials + 1), 4),
        }
    return dict(result)


def _as_macro(counts: Counts) -> Counts:
    """Give each document's Parseval counts one weight, so that their sum is the macro average."""
    scaled = counts.copy()
    for part in PARSEVAL_PARTS if ("parseval", "span", "gold") in counts else ():
        weight = 10**8 * bool(counts["parseval", part, "gold"])
        scaled["parseval", part, "matched"] = round(f1(counts, "parseval", part) * weight / 100)
        scaled["parseval", part, "gold"] = scaled["parseval", part, "predicted"] = weight
    return scaled
