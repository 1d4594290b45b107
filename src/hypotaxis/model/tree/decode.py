"""Building a binary tree from the top, one level of it for each call of the scorer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hypotaxis.text.words import Floats, Ints

# Scoring every split of every span is quadratic. A span wider than any in a treebank is therefore
# split at one of a few strong boundaries near its middle.
_WIDEST = 320
_SAMPLED = 48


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


def split_top_down(boundaries: Ints, nesting: Ints, score: Callable[[Ints], Floats]) -> list[Level]:
    """The first two hold the type and the depth of nesting of the boundary before each unit."""
    levels = []
    spans = np.array([[0, len(boundaries) - 1]])
    while len(spans := spans[spans[:, 1] > spans[:, 0]]):
        splits, owners = _candidates(spans, boundaries, nesting)
        starts = np.searchsorted(owners, np.arange(len(spans)))
        scores = score(splits)
        shifted = scores - np.maximum.reduceat(scores, starts)[owners]
        best = splits[np.lexsort((-scores, owners))[starts]]
        levels.append(Level(best, np.reciprocal(np.add.reduceat(np.exp(shifted), starts))))
        spans = np.concatenate([best[:, :2], best[:, 1:] + [1, 0]])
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
