"""Reading and pooling many sequences that lie end to end in one tensor."""

import torch
from torch import Tensor, nn


class BiLstm(nn.Module):
    """A bidirectional LSTM in which padding never reaches a state.

    Packed sequences would do that too, but they rule out the CPU's fused kernel. So sequences of
    like length are padded together, and the backward direction reads each one reversed.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden)
        self.back = nn.LSTM(inputs, hidden)

    def forward(self, items: Tensor, lengths: Tensor) -> Tensor:  # (items, inputs) -> (items, 2 * hidden)
        starts = lengths.cumsum(0) - lengths
        directions = []
        groups = _groups_of_like_length(lengths)
        for lstm in (self.ahead, self.back):
            states, places = [], []
            for group in groups:
                steps = torch.arange(int(lengths[group[0]]))[:, None]
                real = steps < lengths[group]
                offsets = steps if lstm is self.ahead else lengths[group] - 1 - steps
                rows = (starts[group] + offsets) * real
                read = lstm(nn.functional.embedding(rows, items))[0]
                states.append(read.flatten(0, 1))
                places.append(torch.where(real, rows, len(items)).flatten())
            directions.append(torch.cat(states).index_select(0, torch.cat(places).argsort()[: len(items)]))
        return torch.cat(directions, 1)


def _groups_of_like_length(lengths: Tensor) -> list[Tensor]:
    """Longest first. A group ends where padding would cost more than one more call."""
    order = lengths.argsort(descending=True, stable=True)
    ordered = lengths[order].tolist()
    cuts = [0]
    for index, length in enumerate(ordered):
        saved = (ordered[cuts[-1]] - length) * (len(ordered) - index)
        if 3 * length <= 2 * ordered[cuts[-1]] and saved > 150 + 6 * length:
            cuts.append(index)
    return list(order.tensor_split(cuts[1:]))


def owners_of(lengths: Tensor) -> Tensor:
    return torch.repeat_interleave(torch.arange(len(lengths)), lengths)


def max_pool(items: Tensor, lengths: Tensor) -> Tensor:
    pooled: Tensor = torch.segment_reduce(items, "max", lengths=lengths)
    return pooled


def weighted_pool(items: Tensor, scores: Tensor, lengths: Tensor) -> Tensor:
    """The sum of each sequence's items, weighted by the softmax of their scores."""
    owners = owners_of(lengths)
    weights = (scores - max_pool(scores.detach(), lengths)[owners]).exp()
    totals = weights.new_zeros(len(lengths), 1).index_add(0, owners, weights)
    return items.new_zeros(len(lengths), items.shape[1]).index_add(0, owners, items * weights) / totals
