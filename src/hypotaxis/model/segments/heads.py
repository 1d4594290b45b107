"""The heads that turn words into EDUs, and read those in order."""

import torch
from torch import Tensor, nn

from hypotaxis.model.heads import CohesionMemory, FeatureEmbedding, masked_softmax
from hypotaxis.model.segments.inputs import SPLIT_CORNERS, UNIT_FEATURES, PooledUnits, UnitStates
from hypotaxis.text.units import BUCKETS

_POOLS = 2
_LSTM_LAYERS = 2
_MEMORY_STRENGTH = 15.0
# An LSTM's states start out much smaller than its normalised inputs, which would drown them.
_OWN_SCALE, _READ_SCALE = 0.3, 2
# It keeps a span's total weight away from zero.
_LEAST_SALIENCE = 0.02


class UnitPooler(nn.Module):
    """An EDU is its first word, its last word, attention pools and its boundary types."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = nn.Linear(width, _POOLS)
        self.project = nn.Linear((2 + _POOLS) * width, width)
        self.features = FeatureEmbedding(UNIT_FEATURES, BUCKETS, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, words: Tensor, ranges: Tensor, features: Tensor) -> PooledUnits:
        positions = torch.arange(words.shape[0], device=words.device)
        mask = ((positions >= ranges[:, :1]) & (positions <= ranges[:, 1:])).float()
        pools = masked_softmax(self.attention(words).transpose(0, 1), mask[:, None]) @ words
        parts = torch.cat([words[ranges], pools], 1).flatten(1)
        return PooledUnits(self.norm(self.project(parts) + self.features(features)))


class UnitContext(nn.Module):
    """Reads all EDUs in order, and prepares the sums from which any span is scored at once."""

    def __init__(self, width: int, dropout: float, slots: int) -> None:
        super().__init__()
        self.memory = CohesionMemory(slots, width, _MEMORY_STRENGTH) if slots else nn.Identity()
        inputs = 2 * width if slots else width
        self.lstm = nn.LSTM(inputs, width // 2, _LSTM_LAYERS, bidirectional=True, dropout=dropout)
        self.dropout = nn.Dropout(dropout)
        self.norm = nn.LayerNorm(width)
        self.salience = nn.Linear(width, 1)
        # The split scorer's first layer is linear in each EDU, so it is applied once, here.
        self.edges = nn.Linear(width, SPLIT_CORNERS * width, bias=False)

    def forward(self, units: Tensor) -> UnitStates:
        read = self.lstm(self.dropout(self.memory(units))[:, None])[0][:, 0]
        states = self.dropout(self.norm(_OWN_SCALE * units + _READ_SCALE * read))
        weights = self.salience(states).sigmoid() + _LEAST_SALIENCE
        sums = torch.cat([states * weights, weights], 1).cumsum(0)
        edges = SPLIT_CORNERS**-0.5 * self.edges(states)
        return UnitStates(states, edges, torch.cat([torch.zeros_like(sums[:1]), sums]))
