"""The heads that find PDTB-style relations' arguments and senses."""

import torch
from torch import Tensor, nn

from hypotaxis.model.heads import FeatureEmbedding, masked_softmax, output_layer
from hypotaxis.model.relations.inputs import (
    ARGUMENT_EDGES,
    CANDIDATE_FEATURES,
    CANDIDATES,
    LINK_TYPES,
    PARTS,
    REACH,
    SENSE_FEATURES,
    LinkScores,
    SenseScores,
)
from hypotaxis.text.units import BUCKETS

_OFFSET_SPREAD = 0.3


class LinkScorer(nn.Module):
    """For an anchor in or before an EDU: the relation's type, and its arguments' four edges."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.anchor = nn.Linear(4 * width, width)
        self.kind = output_layer(width, len(LINK_TYPES), dropout)
        self.query = nn.Sequential(nn.GELU(), nn.Linear(width, width // 2))
        self.candidate = nn.Linear(width, width // 2)
        self.offset = nn.Parameter(_OFFSET_SPREAD * torch.randn(CANDIDATES, width // 2))
        self.features = FeatureEmbedding(CANDIDATE_FEATURES, BUCKETS, width // 2)
        self.edges = output_layer(width // 2, ARGUMENT_EDGES, 0.0)

    def forward(self, states: Tensor, cues: Tensor, candidates: Tensor, features: Tensor) -> LinkScores:
        before, host = states[candidates[:, REACH - 1]], states[candidates[:, REACH]]
        anchors = self.anchor(torch.cat([before, host, before * host, cues], 1))
        hidden = self.query(anchors)[:, None] + self.candidate(states)[candidates]
        return LinkScores(self.kind(anchors), self.edges(hidden + self.offset + self.features(features)))


class SenseScorer(nn.Module):
    """Senses from arguments read in context, with classifiers untied as in Dai and Huang (2018)."""

    def __init__(self, width: int, senses: int, connectives: int, dropout: float) -> None:
        super().__init__()
        self.attention = nn.Linear(2 * width, PARTS)
        self.part = nn.Linear(3 * width, width)
        self.pair = nn.Linear((PARTS + 1) * width, width)
        self.features = FeatureEmbedding(SENSE_FEATURES, BUCKETS, width)
        self.activation = nn.Sequential(nn.GELU(), nn.Dropout(dropout))
        self.shared = nn.Linear(width, senses)
        self.explicit = nn.Linear(width, senses)
        self.implicit = nn.Linear(width, senses)
        self.inserted = nn.Linear(width, connectives)

    def forward(
        self, words: Tensor, contexts: Tensor, masks: Tensor, firsts: Tensor, features: Tensor
    ) -> SenseScores:
        states = torch.cat([words, contexts], 1)
        pools = masked_softmax(self.attention(states).transpose(0, 1), masks.float()) @ states
        present = masks.float().amax(2, keepdim=True)
        parts = self.part(torch.cat([pools, words[firsts] * present], 2))
        pair = self.pair(torch.cat([parts.flatten(1), parts[:, 0] * parts[:, 1]], 1))
        hidden = self.activation(pair + self.features(features))
        untied = torch.where(features[:, :1] > 0, self.implicit(hidden), self.explicit(hidden))
        return SenseScores(self.shared(hidden) + untied, self.inserted(hidden))
