"""Building a binary tree from the top, one level of it for each call of the scorer."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hypotaxis.text.words import Floats, Ints

# Scoring every split of every span is quadratic. A span wider than any in a treebank is therefore
# split at one of a few strong boundaries near its middle.
_WIDEST = 320
_SAMPLED = 48
# A detour takes one of a span's next best splits, if that is at least this likely beside the best.
_RIVALS, _LEAST_ODDS = 1, 0.3

_Span = tuple[int, int]
_Choices = dict[_Span, list[tuple[int, float]]]
"""A span's likeliest splits, best first: the last unit of the left half, and the probability."""


@dataclass(frozen=True)
class Level:
    splits: Ints
    """Rows of (first, last of the left half, last)."""
    probabilities: Floats


def all_splits(spans: Ints) -> tuple[Ints, Ints]:
    """Every split of every (first, last) span, and the index of the span that each belongs to."""
    counts = spans[:, 1] - spans[:, 0]
    owners = np.repeat(np.arange(len(spans)), counts)
    middles = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners] + spans[owners, 0]
    return np.stack([spans[owners, 0], middles, spans[owners, 1]], 1), owners


def split_top_down(
    boundaries: Ints, nesting: Ints, score: Callable[[Ints], Floats], detours: int = 1
) -> list[Level]:
    """The likeliest of the trees that leave the best split at most `detours` times on any way down.

    The first two hold the type and the depth of nesting of the boundary before each unit.
    """
    whole = (0, len(boundaries) - 1)
    choices: _Choices = {}
    reached: dict[_Span, int] = {}
    waiting = {whole: detours} if whole[1] else {}
    while waiting:
        if new := [span for span in waiting if span not in choices]:
            choices |= zip(new, _likely_splits(np.array(new), boundaries, nesting, score), strict=True)
        reached |= waiting
        spans, waiting = waiting, {}
        for span, spare in spans.items():
            for rank, (middle, _) in enumerate(choices[span][: None if spare else 1]):
                for half in _halves(span, middle):
                    if (left := spare - (rank > 0)) > waiting.get(half, reached.get(half, -1)):
                        waiting[half] = left
    return _levels(whole, choices)


def _halves(span: _Span, middle: int) -> list[_Span]:
    """Those that are to be split further."""
    return [half for half in ((span[0], middle), (middle + 1, span[1])) if half[0] < half[1]]


def _likely_splits(
    spans: Ints, boundaries: Ints, nesting: Ints, score: Callable[[Ints], Floats]
) -> Iterator[list[tuple[int, float]]]:
    splits, owners = _candidates(spans, boundaries, nesting)
    starts, scores = np.searchsorted(owners, np.arange(len(spans))), score(splits)
    order = np.lexsort((-scores, owners))
    odds = np.exp(scores[order] - scores[order[starts]][owners])
    chances = odds / np.add.reduceat(odds, starts)[owners]
    ranks = np.arange(len(owners)) - starts[owners]
    kept = np.flatnonzero((ranks == 0) | ((ranks <= _RIVALS) & (odds >= _LEAST_ODDS)))
    pairs = list(zip(splits[order[kept], 1].tolist(), chances[kept].tolist(), strict=True))
    return (pairs[start:end] for start, end in pairwise([*np.flatnonzero(ranks[kept] == 0), len(kept)]))


def _levels(whole: _Span, choices: _Choices) -> list[Level]:
    logs: dict[_Span, float] = {}
    best: dict[_Span, tuple[int, float]] = {}
    for span in sorted(choices, key=lambda span: span[1] - span[0]):
        totals = [
            math.log(chance) + sum(logs.get(half, -math.inf) for half in _halves(span, middle))
            for middle, chance in choices[span]
        ]
        logs[span] = max(totals)
        best[span] = choices[span][totals.index(logs[span])]
    levels = []
    spans = [whole] if best else []
    while spans:
        splits = np.array([(span[0], best[span][0], span[1]) for span in spans])
        levels.append(Level(splits, np.array([best[span][1] for span in spans], np.float32)))
        spans = [half for span in spans for half in _halves(span, best[span][0])]
    return levels


def _candidates(spans: Ints, boundaries: Ints, nesting: Ints) -> tuple[Ints, Ints]:
    splits, owners = all_splits(spans)
    strengths = boundaries[splits[:, 1] + 1]
    starts = np.searchsorted(owners, np.arange(len(spans) + 1))
    depths = nesting[splits[:, 1] + 1]
    allowed = depths == np.minimum.reduceat(depths, starts[:-1])[owners]
    for span in np.flatnonzero(np.bincount(owners, allowed) > _WIDEST):
        members = starts[span] + np.flatnonzero(allowed[starts[span] : starts[span + 1]])
        central = members[len(members) // 4 : len(members) - len(members) // 4]
        allowed[members] = False
        for stretch in np.array_split(central, min(_SAMPLED, len(central))):
            allowed[stretch[strengths[stretch].argmax()]] = True
    return splits[allowed], owners[allowed]
