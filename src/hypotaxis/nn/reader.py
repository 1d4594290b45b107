"""The pretrained encoder, and the layer that turns its subword states into tagged words."""

from typing import Any

import torch
from torch import Tensor, nn

from hypotaxis.model.heads import FeatureEmbedding
from hypotaxis.text.words import SHAPES

BOUNDARY_TAGS = 3
CONNECTIVE_TAGS = 3
_UNRELATED_COSINE = 0.2


class WindowReader(nn.Module):
    """Reads one window when parsing; training calls `encode` and `tag` on a whole document."""

    def __init__(self, encoder: Any, layers: list[int], width: int, dropout: float) -> None:
        super().__init__()
        self.encoder = encoder
        self.layers = layers
        self.in_bfloat16 = False
        self.project = nn.Linear(encoder.config.hidden_size * len(layers), width)
        self.shape = FeatureEmbedding(1, SHAPES, width)
        self.norm = nn.LayerNorm(width)
        self.near = nn.Linear(3 * width, width)
        self.far = nn.Linear(3 * width, width)
        self.out_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout / 2)
        self.tags = nn.Linear(width, BOUNDARY_TAGS + CONNECTIVE_TAGS)

    def encode(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """(windows, subwords) -> (windows * subwords, -1). `mask` is false on padding."""
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=self.in_bfloat16):
            output = self.encoder(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return torch.cat([output.hidden_states[layer] for layer in self.layers], -1).flatten(0, 1).float()

    def tag(self, first_subwords: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        words = self.norm(self.project(self.dropout(first_subwords)) + self.shape(shapes[:, None]))
        for convolution in (self.near, self.far):
            words = words + nn.functional.gelu(convolution(_with_neighbours(words)))
        words = self.dropout(self.out_norm(words))
        return words, self.tags(words)

    def forward(self, ids: Tensor, firsts: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The words' states and tags, and the subwords' own embeddings, from which threads are found."""
        return *self.tag(self.encode(ids[None])[firsts], shapes), self.encoder.get_input_embeddings()(ids)


class Kinship(nn.Module):
    """For each query word, the weights of the key words, summed by how akin they are to it.

    It has nothing to learn. As a stage it keeps to the allowed threads, which NumPy's products do not.
    """

    def forward(self, queries: Tensor, keys: Tensor, weights: Tensor) -> tuple[Tensor]:
        return ((queries @ keys.transpose(0, 1) - _UNRELATED_COSINE).relu() @ weights,)


def _with_neighbours(words: Tensor) -> Tensor:
    """A width-3 convolution as a matrix product, which can be quantised like the encoder's."""
    edge = torch.zeros_like(words[:1])
    return torch.cat([torch.cat([edge, words[:-1]]), words, torch.cat([words[1:], edge])], -1)
