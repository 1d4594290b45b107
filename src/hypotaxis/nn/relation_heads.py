"""The heads that find PDTB-style relations' arguments and senses."""

import torch
from torch import Tensor, nn

from hypotaxis.model.heads import FeatureEmbedding, masked_softmax, output_layer
from hypotaxis.text.units import BUCKETS, CANDIDATE_FEATURES, REACH, SENSE_FEATURES


class LinkScorer(nn.Module):
    """For an anchor in or before an EDU: the relation's type, and its arguments' four edges.

    `cues` holds the state of a connective's first word, or zeros for a boundary between EDUs.
    """

    def __init__(self, width: int, types: int, dropout: float) -> None:
        super().__init__()
        self.anchor = nn.Linear(4 * width, width)
        self.kind = output_layer(width, types, dropout)
        self.query = nn.Sequential(nn.GELU(), nn.Linear(width, width // 2))
        self.candidate = nn.Linear(width, width // 2)
        self.offset = nn.Parameter(0.3 * torch.randn(2 * REACH + 1, width // 2))
        self.features = FeatureEmbedding(CANDIDATE_FEATURES, BUCKETS, width // 2)
        self.edges = output_layer(width // 2, 4, 0.0)

    def forward(
        self, states: Tensor, cues: Tensor, candidates: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor]:
        before, host = states[candidates[:, REACH - 1]], states[candidates[:, REACH]]
        anchors = self.anchor(torch.cat([before, host, before * host, cues], 1))
        hidden = self.query(anchors)[:, None] + self.candidate(states)[candidates]
        return self.kind(anchors), self.edges(hidden + self.offset + self.features(features))


class SenseScorer(nn.Module):
    """Senses from arguments read in context, with classifiers untied as in Dai and Huang (2018)."""

    def __init__(self, width: int, senses: int, connectives: int, dropout: float) -> None:
        super().__init__()
        self.attention = nn.Linear(2 * width, 3)
        self.part = nn.Linear(3 * width, width)
        self.pair = nn.Linear(4 * width, width)
        self.features = FeatureEmbedding(SENSE_FEATURES, BUCKETS, width)
        self.activation = nn.Sequential(nn.GELU(), nn.Dropout(dropout))
        self.shared = nn.Linear(width, senses)
        self.explicit = nn.Linear(width, senses)
        self.implicit = nn.Linear(width, senses)
        self.inserted = nn.Linear(width, connectives)

    def hidden(
        self, words: Tensor, contexts: Tensor, masks: Tensor, firsts: Tensor, features: Tensor
    ) -> Tensor:
        states = torch.cat([words, contexts], 1)
        pools = masked_softmax(self.attention(states).transpose(0, 1), masks.float()) @ states
        present = masks.float().amax(2, keepdim=True)
        parts = self.part(torch.cat([pools, words[firsts] * present], 2))
        pair = self.pair(torch.cat([parts.flatten(1), parts[:, 0] * parts[:, 1]], 1))
        hidden: Tensor = self.activation(pair + self.features(features))
        return hidden

    def forward(
        self, words: Tensor, contexts: Tensor, masks: Tensor, firsts: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor]:
        hidden = self.hidden(words, contexts, masks, firsts, features)
        untied = torch.where(features[:, :1] > 0, self.implicit(hidden), self.explicit(hidden))
        return self.shared(hidden) + untied, self.inserted(hidden)
