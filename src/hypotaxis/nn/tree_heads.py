"""The heads that turn words into EDUs, and score the splits and labels of a tree over them."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_sequence

from hypotaxis.model.heads import CohesionMemory, FeatureEmbedding, masked_softmax, output_layer
from hypotaxis.text.units import BUCKETS, HEAD_FEATURES, SPLIT_FEATURES

_MEMORY_STRENGTH = 15.0


class UnitPooler(nn.Module):
    """An EDU is its first word, its last word, an attention pool and its boundary types."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = nn.Linear(width, 2)
        self.project = nn.Linear(4 * width, width)
        self.features = FeatureEmbedding(3, BUCKETS, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, words: Tensor, ranges: Tensor, features: Tensor) -> tuple[Tensor]:
        positions = torch.arange(words.shape[0], device=words.device)
        mask = ((positions >= ranges[:, :1]) & (positions <= ranges[:, 1:])).float()
        pools = masked_softmax(self.attention(words).transpose(0, 1), mask[:, None]) @ words
        parts = torch.cat([words[ranges], pools], 1).flatten(1)
        return (self.norm(self.project(parts) + self.features(features)),)


class UnitContext(nn.Module):
    """Reads all EDUs in order, and prepares the sums from which any span is scored at once."""

    def __init__(self, width: int, dropout: float, slots: int) -> None:
        super().__init__()
        self.memory = CohesionMemory(slots, width, _MEMORY_STRENGTH) if slots else nn.Identity()
        self.lstm = nn.LSTM(2 * width if slots else width, width // 2, 2, bidirectional=True, dropout=dropout)
        self.dropout = nn.Dropout(dropout)
        self.norm = nn.LayerNorm(width)
        self.salience = nn.Linear(width, 1)
        # The split scorer's first layer is linear in each EDU, so it is applied once, here.
        self.edges = nn.Linear(width, 4 * width, bias=False)

    def forward(self, units: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self._summarise(units, self.lstm(self.dropout(self.memory(units))[:, None])[0][:, 0])

    def read_many(self, units: Tensor, lengths: list[int]) -> tuple[Tensor, Tensor, Tensor]:
        """For several documents whose EDUs stand end to end. None of them sees another."""
        if len(lengths) == 1:
            return self.forward(units)
        places = pack_sequence(list(torch.split(torch.arange(len(units)), lengths)), enforce_sorted=False)
        order = places.data.to(units.device)
        packed = PackedSequence(self.dropout(self.memory(units))[order], places.batch_sizes)
        return self._summarise(units, self.lstm(packed)[0].data[order.argsort()])

    def _summarise(self, units: Tensor, read: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states = self.dropout(self.norm(0.3 * units + 2 * read))
        weights = self.salience(states).sigmoid() + 0.02
        sums = torch.cat([states * weights, weights], 1).cumsum(0)
        return states, 0.5 * self.edges(states), torch.cat([torch.zeros_like(sums[:1]), sums])


def half_means(sums: Tensor, splits: Tensor) -> tuple[Tensor, Tensor]:
    """The mean state of each half, weighted by salience."""
    middle = sums[splits[:, 1] + 1]
    left, right = middle - sums[splits[:, 0]], sums[splits[:, 2] + 1] - middle
    return left[:, :-1] / left[:, -1:], right[:, :-1] / right[:, -1:]


def edge_units(splits: Tensor) -> Tensor:
    return torch.stack([splits[:, 0], splits[:, 1], splits[:, 1] + 1, splits[:, 2]], 1)


class SplitScorer(nn.Module):
    """Scores rows of (first, last of the left half, last)."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.width = width
        self.means = nn.Linear(3 * width, width)
        self.features = FeatureEmbedding(SPLIT_FEATURES, BUCKETS, width)
        self.output = output_layer(width, 1, dropout)

    def forward(self, edges: Tensor, sums: Tensor, splits: Tensor, features: Tensor) -> tuple[Tensor]:
        left, right = half_means(sums, splits)
        hidden = edges.reshape(-1, self.width)[
            edge_units(splits) * 4 + torch.arange(4, device=edges.device)
        ].sum(1)
        hidden = hidden + self.means(torch.cat([left, right, left * right], 1))
        return (self.output(hidden + self.features(features))[:, 0],)


class LabelScorer(nn.Module):
    """Gives two opinions on nuclearity and relation: from the halves, and from their head EDUs.

    The first opinion has one more output: whether the right half continues the same list of nuclei.
    """

    def __init__(self, width: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.halves = nn.Linear(7 * width, width)
        self.features = FeatureEmbedding(SPLIT_FEATURES, BUCKETS, width)
        self.by_halves = output_layer(width, labels + 1, dropout)
        self.heads = nn.Linear(3 * width, width)
        self.head_features = FeatureEmbedding(SPLIT_FEATURES + HEAD_FEATURES, BUCKETS, width)
        self.by_heads = output_layer(width, labels, dropout)

    def forward(
        self, states: Tensor, sums: Tensor, splits: Tensor, heads: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor]:
        left, right = half_means(sums, splits)
        edges = states[edge_units(splits)].flatten(1)
        halves = self.halves(torch.cat([edges, left, right, left * right], 1))
        first, second = states[heads[:, 0]], states[heads[:, 1]]
        pair = self.heads(torch.cat([first, second, first * second], 1))
        return (
            self.by_halves(halves + self.features(features[:, :SPLIT_FEATURES])),
            self.by_heads(pair + self.head_features(features)),
        )


class HeadFinder(nn.Module):
    """Scores every EDU as the head of every other in its document. It serves training alone."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dependent = nn.Linear(width, width // 2)
        self.head = nn.Linear(width, width // 2)
        self.distance = nn.Linear(width, 2 * BUCKETS + 1)

    def forward(self, states: Tensor, documents: Tensor) -> Tensor:
        positions = torch.arange(len(states), device=states.device)
        gaps = (positions[None] - positions[:, None]).clamp(-BUCKETS, BUCKETS) + BUCKETS
        scores: Tensor = self.dependent(states) @ self.head(states).T / states.shape[1] ** 0.5
        scores = scores + torch.gather(self.distance(states), 1, gaps)
        return scores.masked_fill(documents[None] != documents[:, None], -1e4)
