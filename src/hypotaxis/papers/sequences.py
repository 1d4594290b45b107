"""Pooling many sequences that lie end to end in one tensor."""

import torch
from torch import Tensor

IMPOSSIBLE = -1e4
"""A score that a softmax turns into zero. Minus infinity would spoil the gradients."""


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
