"""Training on several windows at once, each on a core of its own."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from torch import Tensor


def side_by_side(
    read: Callable[[Tensor], Tensor], windows: Sequence[Tensor], weights: Sequence[Tensor]
) -> Any:
    """What `read` makes of each window, with gradients for `weights`. It must draw no random numbers."""
    function: Any = _SideBySide
    return function.apply(read, windows, *weights)


def _each(work: Callable[[int], Any], tensors: Sequence[Tensor]) -> list[Any]:
    """The largest go first, so that the cores finish together."""
    threads, order = torch.get_num_threads(), sorted(range(len(tensors)), key=lambda i: -tensors[i].numel())

    def alone(index: int) -> Any:
        # A new thread takes the process's setting at its first question, which must come before ours.
        torch.get_num_threads()
        torch.set_num_threads(1)
        return work(index)

    try:
        with ThreadPoolExecutor(threads) as pool:
            results = dict(zip(order, pool.map(alone, order), strict=True))
    finally:
        torch.set_num_threads(threads)
    return [results[index] for index in range(len(tensors))]


class _SideBySide(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, read: Any, windows: Sequence[Tensor], *weights: Tensor) -> tuple[Tensor, ...]:
        context.weights, context.states = weights, _each(lambda index: read(windows[index]), windows)
        return tuple(states.detach() for states in context.states)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        parts = _each(
            lambda index: torch.autograd.grad(context.states[index], context.weights, gradients[index]),
            gradients,
        )
        return None, None, *(torch.stack(own).sum(0) for own in zip(*parts, strict=True))
