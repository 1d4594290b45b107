"""The encoder in torch: a pretrained transformer, and the layers that turn its subwords into tagged words."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hypotaxis.model.encoder.adapters import LowerLayerCache, remembering
from hypotaxis.model.encoder.side_by_side import side_by_side
from hypotaxis.model.encoder.windows import WindowInputs, WindowStates
from hypotaxis.model.heads import FeatureEmbedding, learnt_weights
from hypotaxis.model.settings import JointSettings
from hypotaxis.text.words import SHAPES


class WordTagger(nn.Module):
    def __init__(self, features: int, settings: JointSettings, dropout: float) -> None:
        super().__init__()
        width = settings.width
        self.project = nn.Linear(features, width)
        self.shape = FeatureEmbedding(1, SHAPES, width)
        self.norm = nn.LayerNorm(width)
        self.near = nn.Linear(3 * width, width)
        self.far = nn.Linear(3 * width, width)
        self.out_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout / 2)
        self.tags = nn.Linear(width, sum(settings.encoder.word_tags.values()))

    def tag(self, first_subwords: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        words = self.norm(self.project(self.dropout(first_subwords)) + self.shape(shapes[:, None]))
        for convolution in (self.near, self.far):
            words = words + nn.functional.gelu(convolution(_with_neighbours(words)))
        words = self.dropout(self.out_norm(words))
        return words, self.tags(words)


class WindowReader(WordTagger):
    """Parsing calls it on one window. Training calls `encode` on a batch's, and `tag_by_seat` on a text."""

    def __init__(self, encoder: Any, settings: JointSettings, dropout: float) -> None:
        hidden = encoder.config.hidden_size
        super().__init__(hidden * len(settings.encoder.layers), settings, dropout)
        self.encoder, self.layers = encoder, settings.encoder.layers
        self.panel: Any = nn.ModuleList(WordTagger(hidden, member, dropout) for member in settings.seats[1:])
        self.in_bfloat16 = False
        self.cache: LowerLayerCache | None = None
        self._unchanging: Callable[[Tensor], Tensor] | None = None

    def hold_encoder(self, is_held: bool) -> None:
        """While it is held, it learns nothing, and reads each window only once."""
        self._unchanging = (self._unchanging or remembering(self._encode)) if is_held else None

    def encode_apart(self, ids: Tensor, mask: Tensor | None) -> Tensor:
        """As `encode`, but a window at a time, and without dropout."""
        self.encoder.eval()
        sizes = [ids.shape[1]] * len(ids) if mask is None else mask.sum(1).tolist()
        windows = [row[None, :size] for row, size in zip(ids, sizes, strict=True)]
        learnt = [] if self._unchanging else [*learnt_weights(self.encoder).values()]
        return pad_sequence([own[0] for own in side_by_side(self.encode, windows, learnt)], batch_first=True)

    def encode(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """(windows, subwords) -> (windows, subwords, features). `mask` is false on padding."""
        return self._unchanging(ids) if self._unchanging and mask is None else self._encode(ids, mask)

    def _encode(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=self.in_bfloat16):
            if self.cache and mask is None:
                states = self.cache.hidden_states(ids)
            else:
                states = self.encoder(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        return torch.cat([states[layer] for layer in self.layers], -1).float()

    def tag_by_seat(self, first_subwords: Tensor, shapes: Tensor) -> list[tuple[Tensor, Tensor]]:
        """A panel reads the first of the layers, and leaves the encoder as it is."""
        lowest = first_subwords.detach()[:, : self.encoder.config.hidden_size]
        return [self.tag(first_subwords, shapes), *(member.tag(lowest, shapes) for member in self.panel)]

    def forward(self, ids: Tensor, firsts: Tensor, shapes: Tensor) -> WindowStates:
        return self._window_states(self.encode(ids[None])[0], ids, firsts, shapes)

    def read_together(self, windows: Sequence[WindowInputs]) -> list[WindowStates]:
        """The windows must have one length."""
        device = self.project.weight.device
        inputs = [[torch.as_tensor(own, device=device) for own in window] for window in windows]
        encoded = self.encode(torch.stack([ids for ids, _, _ in inputs]))
        return [self._window_states(own, *window) for own, window in zip(encoded, inputs, strict=True)]

    def _window_states(self, encoded: Tensor, ids: Tensor, firsts: Tensor, shapes: Tensor) -> WindowStates:
        """A panel learns the tags, but has no vote on them: there the adapted layers know better."""
        states, tags = zip(*self.tag_by_seat(encoded[firsts], shapes), strict=True)
        return WindowStates(torch.cat(states, 1), tags[0], self.encoder.get_input_embeddings()(ids))


def _with_neighbours(words: Tensor) -> Tensor:
    """A width-3 convolution as a matrix product, which can be quantised like the encoder's."""
    edge = torch.zeros_like(words[:1])
    return torch.cat([torch.cat([edge, words[:-1]]), words, torch.cat([words[1:], edge])], -1)
