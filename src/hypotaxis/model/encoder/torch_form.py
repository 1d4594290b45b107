"""The encoder in torch: a pretrained transformer, and the layers that turn its subwords into tagged words."""

from typing import Any

import torch
from torch import Tensor, nn

from hypotaxis.model.encoder.adapters import LowerLayerCache
from hypotaxis.model.encoder.windows import WindowStates
from hypotaxis.model.heads import FeatureEmbedding
from hypotaxis.model.settings import JointSettings
from hypotaxis.text.words import SHAPES


class WindowReader(nn.Module):
    """Parsing calls it on one window. Training calls `encode` on a batch's, and `tag` on each document."""

    def __init__(self, encoder: Any, settings: JointSettings, dropout: float) -> None:
        super().__init__()
        self.encoder, self.layers, width = encoder, settings.encoder.layers, settings.width
        self.in_bfloat16 = False
        self.cache: LowerLayerCache | None = None
        self.project = nn.Linear(encoder.config.hidden_size * len(self.layers), width)
        self.shape = FeatureEmbedding(1, SHAPES, width)
        self.norm = nn.LayerNorm(width)
        self.near = nn.Linear(3 * width, width)
        self.far = nn.Linear(3 * width, width)
        self.out_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout / 2)
        self.tags = nn.Linear(width, sum(settings.encoder.word_tags.values()))

    def encode(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """(windows, subwords) -> (windows, subwords, features). `mask` is false on padding."""
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=self.in_bfloat16):
            if self.cache and mask is None:
                states = self.cache.hidden_states(ids)
            else:
                states = self.encoder(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        return torch.cat([states[layer] for layer in self.layers], -1).float()

    def tag(self, first_subwords: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        words = self.norm(self.project(self.dropout(first_subwords)) + self.shape(shapes[:, None]))
        for convolution in (self.near, self.far):
            words = words + nn.functional.gelu(convolution(_with_neighbours(words)))
        words = self.dropout(self.out_norm(words))
        return words, self.tags(words)

    def forward(self, ids: Tensor, firsts: Tensor, shapes: Tensor) -> WindowStates:
        states, tags = self.tag(self.encode(ids[None])[0][firsts], shapes)
        return WindowStates(states, tags, self.encoder.get_input_embeddings()(ids))


def _with_neighbours(words: Tensor) -> Tensor:
    """A width-3 convolution as a matrix product, which can be quantised like the encoder's."""
    edge = torch.zeros_like(words[:1])
    return torch.cat([torch.cat([edge, words[:-1]]), words, torch.cat([words[1:], edge])], -1)
