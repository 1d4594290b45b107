"""The heads that score the splits and labels of a tree."""

import torch
from torch import Tensor, nn

from hypotaxis.model.heads import FeatureEmbedding, output_layer
from hypotaxis.model.segments.inputs import SPLIT_CORNERS
from hypotaxis.model.tree.inputs import HEAD_FEATURES, SPLIT_FEATURES, LabelScores, SplitScores
from hypotaxis.text.units import BUCKETS


def half_means(sums: Tensor, splits: Tensor) -> tuple[Tensor, Tensor]:
    """The mean state of each half, weighted by salience."""
    middle = sums[splits[:, 1] + 1]
    left, right = middle - sums[splits[:, 0]], sums[splits[:, 2] + 1] - middle
    return left[:, :-1] / left[:, -1:], right[:, :-1] / right[:, -1:]


def edge_units(splits: Tensor) -> Tensor:
    return torch.stack([splits[:, 0], splits[:, 1], splits[:, 1] + 1, splits[:, 2]], 1)


class SplitScorer(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.width = width
        self.means = nn.Linear(3 * width, width)
        self.features = FeatureEmbedding(SPLIT_FEATURES, BUCKETS, width)
        self.output = output_layer(width, 1, dropout)

    def forward(self, edges: Tensor, sums: Tensor, splits: Tensor, features: Tensor) -> SplitScores:
        left, right = half_means(sums, splits)
        corners = edge_units(splits) * SPLIT_CORNERS + torch.arange(SPLIT_CORNERS, device=edges.device)
        hidden = edges.reshape(-1, self.width)[corners].sum(1)
        hidden = hidden + self.means(torch.cat([left, right, left * right], 1))
        return SplitScores(self.output(hidden + self.features(features))[:, 0])


class LabelScorer(nn.Module):
    def __init__(self, width: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.halves = nn.Linear((SPLIT_CORNERS + 3) * width, width)
        self.features = FeatureEmbedding(SPLIT_FEATURES, BUCKETS, width)
        self.by_halves = output_layer(width, labels + 1, dropout)
        self.heads = nn.Linear(3 * width, width)
        self.head_features = FeatureEmbedding(SPLIT_FEATURES + HEAD_FEATURES, BUCKETS, width)
        self.by_heads = output_layer(width, labels, dropout)

    def forward(
        self, states: Tensor, sums: Tensor, splits: Tensor, heads: Tensor, features: Tensor
    ) -> LabelScores:
        left, right = half_means(sums, splits)
        edges = states[edge_units(splits)].flatten(1)
        halves = self.halves(torch.cat([edges, left, right, left * right], 1))
        first, second = states[heads[:, 0]], states[heads[:, 1]]
        pair = self.heads(torch.cat([first, second, first * second], 1))
        return LabelScores(
            self.by_halves(halves + self.features(features[:, :SPLIT_FEATURES])),
            self.by_heads(pair + self.head_features(features)),
        )


class HeadFinder(nn.Module):
    """Scores every EDU as the head of every other. It serves training alone."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dependent = nn.Linear(width, width // 2)
        self.head = nn.Linear(width, width // 2)
        self.distance = nn.Linear(width, 2 * BUCKETS + 1)

    def forward(self, states: Tensor) -> Tensor:
        positions = torch.arange(len(states), device=states.device)
        gaps = (positions[None] - positions[:, None]).clamp(-BUCKETS, BUCKETS) + BUCKETS
        scores: Tensor = self.dependent(states) @ self.head(states).T / states.shape[1] ** 0.5
        return scores + torch.gather(self.distance(states), 1, gaps)
