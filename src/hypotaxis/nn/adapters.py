"""Adapting a frozen encoder: low-rank changes to its upper layers (Hu et al. 2021)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn


class LowRankLinear(nn.Module):
    """A frozen layer plus a learnt change of low rank, which starts at zero."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.frozen(inputs) + self.up(self.down(inputs))
        return outputs


def add_adapters(encoder: Any, frozen_layers: int, last_layer: int, rank: int) -> nn.ModuleList:
    """Freeze the encoder, drop the layers above `last_layer`, and adapt those above `frozen_layers`."""
    depth = encoder.config.num_hidden_layers
    layers = next(m for m in encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth)
    del layers[last_layer:]
    encoder.config.num_hidden_layers = last_layer
    encoder.requires_grad_(False)
    for parent in list(layers[frozen_layers:].modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, LowRankLinear(child, rank))
    return layers


@torch.no_grad()
def merge_adapters(encoder: nn.Module) -> None:
    """Add each learnt change to its layer, so that parsing pays nothing for it."""
    for parent in list(encoder.modules()):
        for name, child in parent.named_children():
            if isinstance(child, LowRankLinear):
                child.frozen.weight.addmm_(child.up.weight, child.down.weight)
                setattr(parent, name, child.frozen)


class LowerLayerCache:
    """Remembers what the frozen layers make of each input, so that training runs them only once."""

    def __init__(self, encoder: Any, lower: nn.ModuleList) -> None:
        self._states: dict[tuple[object, ...], Tensor] = {}
        self._key: tuple[object, ...] = ()
        encoder.register_forward_pre_hook(self._note_input, with_kwargs=True)
        for layer in lower:
            layer.forward = partial(self._run, layer.forward, layer is lower[-1])

    def _note_input(self, encoder: nn.Module, arguments: object, keywords: dict[str, Tensor]) -> None:
        ids = keywords["input_ids"]
        self._key = (ids.shape, ids.cpu().numpy().tobytes())

    def _run(
        self, forward: Callable[..., Tensor], is_last: bool, states: Tensor, *rest: Any, **keywords: Any
    ) -> Tensor:
        if self._key not in self._states:
            states = forward(states, *rest, **keywords)
            if is_last:
                self._states[self._key] = states.to("cpu", torch.float16)
        return self._states[self._key].to(states) if is_last else states
