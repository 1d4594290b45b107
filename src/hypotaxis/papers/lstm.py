"""A bidirectional LSTM over many sequences that lie end to end in one tensor.

torch's own is slow on a CPU for sequences of mixed length: padding wastes its fused kernel, and
packing rules that kernel out. Here only the recurrence runs step by step, both directions at once, with
its backward pass written out. At the papers' sizes, a pass forward and back took at most half the CPU time
of the quicker of torch's two ways (`benchmarks/lstm.py`), and this layer is most of a training run.
"""

from typing import Any

import torch
from torch import Tensor, nn


class BiLstm(nn.Module):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        # A row for each direction. The gates are in torch's order: input, forget, cell, output.
        self.from_input, self.from_state, self.bias = (
            nn.Parameter(torch.empty(2, rows, 4 * hidden).uniform_(-(hidden**-0.5), hidden**-0.5))
            for rows in (inputs, hidden, 1)
        )

    def forward(self, items: Tensor, lengths: Tensor) -> Tensor:  # (items, inputs) -> (items, 2 * hidden)
        order = lengths.argsort(descending=True, stable=True)
        steps, ranks = torch.nonzero(
            torch.arange(int(lengths.max()))[:, None] < lengths[order], as_tuple=True
        )
        ends, owners = lengths.cumsum(0), order[ranks]
        rows = torch.stack([(ends - lengths)[owners] + steps, ends[owners] - 1 - steps])
        gates = torch.baddbmm(self.bias, nn.functional.embedding(rows, items), self.from_input)
        states = _Recurrence.apply(gates, self.from_state, steps.bincount().tolist())  # type: ignore[no-untyped-call]
        places = rows.argsort(1) + torch.tensor([[0], [len(items)]])
        return nn.functional.embedding(places.T, states.flatten(0, 1)).flatten(1)


class _Recurrence(torch.autograd.Function):
    """Rows are ordered by step, and `sizes` says how many sequences reach each step."""

    @staticmethod
    def forward(context: Any, gates: Tensor, weights: Tensor, sizes: list[int]) -> Tensor:
        gates = gates.clone()
        cells, states = (gates.new_empty(*gates.shape[:2], weights.shape[1]) for _ in range(2))
        last_cell = last_state = torch.zeros_like(cells[:, : sizes[0]])
        parts = (part.split_with_sizes(sizes, 1) for part in (gates, *gates.chunk(4, 2), cells, states))
        for size, step, enter, forget, new, leave, cell, state in zip(sizes, *parts, strict=True):
            step += last_state[:, :size] @ weights
            torch.mul(enter.sigmoid_(), new.tanh_(), out=cell).addcmul_(
                forget.sigmoid_(), last_cell[:, :size]
            )
            torch.mul(leave.sigmoid_(), cell.tanh(), out=state)
            last_cell, last_state = cell, state
        context.save_for_backward(gates, cells, states, weights)
        context.sizes = sizes
        return states

    @staticmethod
    def backward(context: Any, by_state: Tensor) -> tuple[Tensor, Tensor, None]:
        (gates, cells, states, weights), sizes = context.saved_tensors, context.sizes
        enter, forget, new, leave = gates.chunk(4, 2)
        counts, opening = torch.tensor(sizes), sizes[0]
        before = torch.arange(opening, gates.shape[1]) - counts[:-1].repeat_interleave(counts[1:])
        squashed, last_cells = (
            cells.tanh(),
            nn.functional.pad(cells.index_select(1, before), (0, 0, opening, 0)),
        )
        sigmoid_slope, tanh_slope = torch.ops.aten.sigmoid_backward, torch.ops.aten.tanh_backward
        # Each gate's gradient is one of these, times that of its cell or, for the last, of its state.
        slopes = [sigmoid_slope(new, enter), sigmoid_slope(last_cells, forget), tanh_slope(enter, new)]
        by_gate = torch.stack([*slopes, sigmoid_slope(squashed, leave)], 2)
        by_state, by_cell, back = by_state.clone(), torch.zeros_like(cells), weights.mT.contiguous()
        wholes = (by_state, by_cell, by_gate, tanh_slope(leave, squashed), forget)
        steps = list(zip(*(whole.split(sizes, 1) for whole in wholes), strict=True))
        for index in reversed(range(len(sizes))):
            state, cell, gate, through, kept = steps[index]
            gate[:, :, :3] *= cell.addcmul_(state, through)[:, :, None]
            gate[:, :, 3] *= state
            if index:
                steps[index - 1][0][:, : sizes[index]] += gate.flatten(2) @ back
                torch.mul(cell, kept, out=steps[index - 1][1][:, : sizes[index]])
        by_gate = by_gate.flatten(2)
        return by_gate, states.index_select(1, before).mT @ by_gate[:, opening:], None
