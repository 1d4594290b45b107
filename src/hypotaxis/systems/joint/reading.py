"""Running the encoder over a text of any length, and the heads that read its EDUs in order."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hypotaxis.decoding.segments import softmax
from hypotaxis.features.subwords import SubwordEncoder, Subwords, cover
from hypotaxis.progress import Report
from hypotaxis.runtime.scorer import Array, Scorer
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.text.units import Units
from hypotaxis.text.words import Floats, Ints, Words

_EDUS_A_CALL = 96
_EDUS_IN_ORDER, _EDU_MARGIN = 2048, 96


@dataclass(frozen=True)
class WordStates:
    states: NDArray[np.float16]
    """They are most of a long text's memory, so they are kept at half precision."""
    boundaries: Floats
    connectives: Floats
    subwords: Subwords
    embeddings: dict[int, Floats]

    def of(self, words: Ints | slice) -> Floats:
        return self.states[words].astype(np.float32)

    def lexical_vectors(self, words: Ints) -> Floats:
        """Unit vectors for what some words mean out of context, centred on their mean."""
        ids, firsts, ends = self.subwords.ids, self.subwords.firsts[words], self.subwords.ends[words]
        pieces = [
            self.embeddings[i]
            for first, end in zip(firsts, ends, strict=True)
            for i in ids[first:end].tolist()
        ]
        vectors = np.add.reduceat(np.array(pieces), np.cumsum(ends - firsts) - (ends - firsts))
        vectors -= vectors.mean(0)
        return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9))


@dataclass(frozen=True)
class UnitStates:
    states: Floats
    edges: Floats
    sums: Floats


def read_words(
    words: Words, encoder: SubwordEncoder, scorer: Scorer, settings: JointSettings, report: Report
) -> WordStates:
    """Each window is a call of its own, so that its int8 scales depend on nothing else."""
    subwords, shapes = encoder.encode(words), words.shapes()
    windows = cover(len(subwords.ids), settings.window, settings.margin)
    edges = np.searchsorted(subwords.firsts, [(w.start, w.end, w.keep_start, w.keep_end) for w in windows])
    calls = (
        {
            "ids": encoder.framed(subwords.ids[window.start : window.end]),
            "firsts": subwords.firsts[start:end] - window.start + 1,
            "shapes": shapes[start:end],
        }
        for window, (start, end, _, _) in zip(windows, edges, strict=True)
    )
    states = np.empty((len(words), settings.width), np.float16)
    tags = np.empty((len(words), 6), np.float32)
    embeddings: dict[int, Floats] = {}
    for window, (start, _, low, high), outputs in zip(
        windows, edges, scorer.run_each("reader", calls), strict=True
    ):
        states[low:high], tags[low:high] = (output[low - start : high - start] for output in outputs[:2])
        ids = enumerate(subwords.ids[window.start : window.end].tolist(), 1)
        embeddings |= {piece: outputs[2][row].copy() for row, piece in ids if piece not in embeddings}
        report(high, len(words))
    return WordStates(states, softmax(tags[:, :3]), softmax(tags[:, 3:]), subwords, embeddings)


def read_units(units: Units, words: WordStates, scorer: Scorer) -> UnitStates:
    starts = range(0, len(units), _EDUS_A_CALL)
    blocks = (units.pooling_inputs(start, min(start + _EDUS_A_CALL, len(units))) for start in starts)
    calls: Iterator[dict[str, Array]] = ({"words": words.of(used), **inputs} for used, inputs in blocks)
    pooled = np.concatenate([outputs[0] for outputs in scorer.run_each("units", calls)])
    return _read_in_order(pooled, scorer)


def _read_in_order(pooled: Floats, scorer: Scorer) -> UnitStates:
    """A long text goes through the LSTM in stretches, which overlap by more than it remembers."""
    count, width = pooled.shape
    read = UnitStates(
        np.empty_like(pooled),
        np.empty((count, 4 * width), np.float32),
        np.zeros((count + 1, width + 1), np.float32),
    )
    windows = cover(count, _EDUS_IN_ORDER, _EDU_MARGIN)
    outputs = scorer.run_each("context", ({"units": pooled[w.start : w.end]} for w in windows))
    for window, (states, edges, sums) in zip(windows, outputs, strict=True):
        start, end = window.keep_start, window.keep_end
        low, high = start - window.start, end - window.start
        read.states[start:end], read.edges[start:end] = states[low:high], edges[low:high]
        read.sums[start + 1 : end + 1] = sums[low + 1 : high + 1] - sums[low] + read.sums[start]
    return read
