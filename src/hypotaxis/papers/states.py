"""The frozen states of a pretrained encoder, in place of word vectors."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
import torch
from numpy.typing import NDArray

from hypotaxis.document import Document
from hypotaxis.errors import ModelError
from hypotaxis.model.encoder.hub import load_encoder
from hypotaxis.model.encoder.subwords import cover
from hypotaxis.papers.tagging import Tagged
from hypotaxis.text.words import Floats, Ints, find_words

_NO_WORDS = find_words(Document(""))
"""The tokens are spaCy's, and only the fields that make subwords are filled in."""
_WINDOW = 192
_MARGIN = 16
_REMEMBERED_WINDOWS = 8192
"""Training reads dev in every epoch, and this is enough for a treebank of GUM's size."""


class FrozenStates:
    def __init__(self, name: str, layers: Sequence[int]) -> None:
        model, self.subwords = load_encoder(name)
        self.model, self.layers = model.eval(), layers
        self.width, depth = int(model.config.hidden_size), model.config.num_hidden_layers
        if not all(-depth - 1 <= layer <= depth for layer in layers):
            raise ModelError(f"{name} has {depth} layers. Set `layers` to numbers from 0 to {depth}.")
        self.window = min(_WINDOW, model.config.max_position_embeddings - _MARGIN)
        self._read = lru_cache(_REMEMBERED_WINDOWS)(self._read_window)

    def read(self, tagged: Tagged, tokens: Ints) -> Floats:
        """The state of each token's first subword. The encoder sees these tokens and no others."""
        starts, ends = tagged.starts[tokens], tagged.ends[tokens]
        words = replace(
            _NO_WORDS,
            forms=[tagged.forms[token] for token in tokens],
            spaced=starts != np.append(-1, ends[:-1]),
            opens_block=np.zeros(len(tokens), np.bool_),
        )
        pieces = self.subwords.encode(words)
        states = [
            self._read(tuple(pieces.ids[w.start : w.end].tolist()))[
                w.keep_start - w.start : w.keep_end - w.start
            ]
            for w in cover(len(pieces.ids), self.window, _MARGIN)
        ]
        return np.concatenate(states)[pieces.firsts].astype(np.float32)

    @torch.inference_mode()
    def _read_window(self, ids: tuple[int, ...]) -> NDArray[np.float16]:
        framed = torch.from_numpy(self.subwords.framed(np.array(ids)))
        states = self.model(framed[None], output_hidden_states=True).hidden_states
        return torch.cat([states[layer] for layer in self.layers]).mean(0)[1:-1].half().numpy()


@cache
def load_states(name: str, layers: tuple[int, ...]) -> FrozenStates:
    """Loading draws random numbers, and must not move the run's own."""
    with torch.random.fork_rng([]):
        return FrozenStates(name, layers)
