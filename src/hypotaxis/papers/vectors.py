"""Pretrained word vectors, from a spaCy pipeline or from a GloVe or word2vec text file."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from hypotaxis.errors import InputError, ModelError, require_extra
from hypotaxis.files import naming
from hypotaxis.papers.recipe import NetworkEncoder
from hypotaxis.papers.tagging import load_pipeline
from hypotaxis.text.words import Floats

if TYPE_CHECKING:
    from hypotaxis.papers.states import FrozenStates

_RANDOM_RANGE = 0.25


@dataclass(frozen=True)
class WordVectors:
    table: Floats
    row_of: Callable[[str], int | None]

    @property
    def width(self) -> int:
        return int(self.table.shape[1])

    def lookup(self, forms: Sequence[str], signature: float = 0.0) -> Floats:
        """`signature` adds that much of each word's own random vector."""
        known = {form: self._vector(form) for form in set(forms)}
        if signature:
            known = {
                form: vector + signature * self.signature(form.lower()) for form, vector in known.items()
            }
        return np.array([known[form] for form in forms], np.float32).reshape(-1, self.width)

    def _vector(self, form: str) -> Floats:
        """An unknown word gets a random vector, as in Dai and Huang; but always the same one."""
        for spelling in (form, form.lower()):
            if (row := self.row_of(spelling)) is not None:
                return np.asarray(self.table[row])
        return self.signature(form)

    def signature(self, form: str) -> Floats:
        """A random vector that is the word's own."""
        random = np.random.default_rng(zlib.crc32(form.encode()))
        return random.uniform(-_RANDOM_RANGE, _RANDOM_RANGE, self.width).astype(np.float32)


def load_inputs(encoder: NetworkEncoder) -> "WordVectors | FrozenStates":
    if not encoder.name:
        return load_vectors(encoder.pipeline, encoder.vectors)
    require_extra("train", "transformers")
    from hypotaxis.papers.states import load_states

    return load_states(encoder.name, tuple(encoder.layers))


@cache
def load_vectors(pipeline: str, file: str) -> WordVectors:
    if file:
        with naming(file):
            return _read_file(Path(file))
    vocabulary = load_pipeline(pipeline).vocab
    if not vocabulary.vectors.size:
        raise ModelError(
            f"{pipeline} has no word vectors. Use en_core_web_lg, or set `vectors` to a GloVe file."
        )
    rows = vocabulary.vectors.key2row
    return WordVectors(np.asarray(vocabulary.vectors.data), lambda form: rows.get(vocabulary.strings[form]))


def _read_file(path: Path) -> WordVectors:
    rows: dict[str, int] = {}
    vectors: list[Floats] = []
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line in file:
                # Some of GloVe's words hold spaces, and word2vec's first line holds two counts.
                fields = line.rstrip().rsplit(" ", len(vectors[0]) if vectors else -1)
                if len(fields) > 2:
                    rows.setdefault(fields[0], len(vectors))
                    vectors.append(np.array(fields[1:], np.float32))
        return WordVectors(np.stack(vectors), rows.get)
    except ValueError:
        raise InputError(
            "each line must hold a word and equally many numbers. Use GloVe's text format."
        ) from None
