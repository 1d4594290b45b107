"""Running the encoder over a text of any length."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hypotaxis.model.encoder.subwords import SubwordEncoder, Subwords, cover
from hypotaxis.model.settings import JointSettings
from hypotaxis.model.stage import WIDTH, Runner, Stage, Values, floats, ints
from hypotaxis.progress import Report, ignore
from hypotaxis.text.words import Floats, Ints, Words


class WindowInputs(NamedTuple):
    ids: Annotated[Ints, ints("subwords")]
    firsts: Annotated[Ints, ints("words")]
    """The place of each word's first subword."""
    shapes: Annotated[Ints, ints("words")]


class WindowStates(NamedTuple):
    states: Annotated[Values, floats("words", WIDTH)]
    tags: Annotated[Values, floats("words", None)]
    embeddings: Annotated[Values, floats("subwords", None)]
    """What each subword means out of context."""


READER = Stage("reader", WindowInputs, WindowStates, is_encoder=True)


@dataclass(frozen=True)
class WordStates:
    """All that the tasks know of the encoder."""

    states: NDArray[np.float16]
    """They are most of a long text's memory, so they are kept at half precision."""
    tags: dict[str, Floats]
    """The scores of each word's tags."""
    subwords: Subwords
    embeddings: dict[int, Floats]

    def __getitem__(self, words: Ints | slice) -> Floats:
        return self.states[words].astype(np.float32)


@dataclass(frozen=True)
class Encoder:
    """`onnx_form` and `torch_form` each make one."""

    subwords: SubwordEncoder
    settings: JointSettings
    runner: Runner

    def read(self, words: Words, report: Report = ignore) -> WordStates:
        """Each window is a call of its own, so that its int8 scales depend on nothing else."""
        subwords, shapes, own = self.subwords.encode(words), words.shapes(), self.settings.encoder
        windows = cover(len(subwords.ids), own.window, own.margin)
        edges = np.searchsorted(
            subwords.firsts, [(w.start, w.end, w.keep_start, w.keep_end) for w in windows]
        )
        calls = (
            WindowInputs(
                self.subwords.framed(subwords.ids[window.start : window.end]),
                subwords.firsts[start:end] - window.start + 1,
                shapes[start:end],
            )
            for window, (start, end, _, _) in zip(windows, edges, strict=True)
        )
        states = np.empty((len(words), sum(self.settings.widths)), np.float16)
        tags = np.empty((len(words), sum(own.word_tags.values())), np.float32)
        embeddings: dict[int, Floats] = {}
        results = self.runner.run_each(READER, calls)
        for window, (start, _, low, high), read in zip(windows, edges, results, strict=True):
            kept = slice(low - start, high - start)
            states[low:high], tags[low:high] = read.states[kept], read.tags[kept]
            ids = enumerate(subwords.ids[window.start : window.end].tolist(), 1)
            embeddings |= {
                piece: read.embeddings[row].copy() for row, piece in ids if piece not in embeddings
            }
            report(high, len(words))
        return WordStates(states, own.tags_by_name(tags), subwords, embeddings)
