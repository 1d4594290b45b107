"""Rates with bootstrap intervals over documents, in memory that does not grow with their number."""

from collections import Counter
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 2000
_HELD = 256
_WORDS = object()


class Rates:
    """A few documents are resampled as usual. More are folded in as they come, by the Poisson bootstrap."""

    def __init__(self) -> None:
        self.documents = self.words = 0
        self.totals: Counter[Hashable] = Counter()
        self._held: list[dict[Hashable, int]] = []
        self._sums: dict[Hashable, NDArray[np.float64]] = {}

    def add(self, counts: Counter[Hashable], words: int) -> None:
        self.documents += 1
        self.words += words
        self.totals.update(counts)
        self._held.append({**counts, _WORDS: words})
        if len(self._held) == _HELD:
            self._sums, self._held = self._resampled(), []

    def rate(self, key: Hashable) -> float:
        """Per 1,000 words."""
        return 1000 * self.totals[key] / max(self.words, 1)

    def intervals(self) -> dict[Hashable, tuple[float, float]]:
        """The middle 95% of the resampled rates. One document gives none."""
        if self.documents < 2:
            return {}
        sums = self._resampled()
        words = sums.pop(_WORDS).clip(min=1)
        found = {key: np.percentile(1000 * counts / words, [2.5, 97.5]) for key, counts in sums.items()}
        return {key: (float(low), float(high)) for key, (low, high) in found.items()}

    def _resampled(self) -> dict[Hashable, NDArray[np.float64]]:
        random, held = np.random.default_rng(self.documents), len(self._held)
        if self.documents < _HELD:
            weights = random.multinomial(held, np.full(held, 1 / held), _RESAMPLES).astype(float)
        else:
            weights = random.poisson(1, (_RESAMPLES, held)).astype(float)
        return self._sums | {
            key: self._sums.get(key, 0) + weights @ [counts.get(key, 0) for counts in self._held]
            for key in {key for counts in self._held for key in counts}
        }
