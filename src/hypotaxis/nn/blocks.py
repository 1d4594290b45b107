"""Small layers that several networks share."""

import torch
from torch import Tensor, nn


class FeatureEmbedding(nn.Module):
    """The sum of one embedding for each column of small integers."""

    def __init__(self, columns: int, values: int, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(columns * values, width)
        nn.init.normal_(self.table.weight, std=0.15)
        self.offsets: Tensor
        self.register_buffer("offsets", torch.arange(columns) * values, persistent=False)

    def forward(self, features: Tensor) -> Tensor:  # (..., columns) -> (..., width)
        summed: Tensor = self.table(features + self.offsets).sum(-2)
        return summed


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """A row that is masked everywhere comes out as zeros."""
    return (scores + (mask - 1) * 1e4).softmax(-1) * mask


def output_layer(width: int, outputs: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.GELU(), nn.Dropout(dropout), nn.Linear(width, outputs))
