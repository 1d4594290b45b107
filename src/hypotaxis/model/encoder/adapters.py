"""Adapting a frozen encoder: low-rank changes to its upper layers (Hu et al. 2021)."""

from collections.abc import Callable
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


def _layers(encoder: Any) -> nn.ModuleList:
    depth = encoder.config.num_hidden_layers
    return next(m for m in encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth)


def drop_layers_above(encoder: Any, last_layer: int) -> None:
    if last_layer < encoder.config.num_hidden_layers:
        del _layers(encoder)[last_layer:]
        encoder.config.num_hidden_layers = last_layer


def add_adapters(encoder: Any, frozen_layers: int, rank: int) -> None:
    """Freeze the encoder, and adapt the layers above `frozen_layers`."""
    encoder.requires_grad_(False)
    for parent in list(_layers(encoder)[frozen_layers:].modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, LowRankLinear(child, rank))


@torch.no_grad()
def merge_adapters(encoder: nn.Module) -> None:
    """Add each learnt change to its layer, so that parsing pays nothing for it."""
    for parent in list(encoder.modules()):
        for name, child in parent.named_children():
            if isinstance(child, LowRankLinear):
                child.frozen.weight.addmm_(child.up.weight, child.down.weight)
                setattr(parent, name, child.frozen)


def remembering(read: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
    """Reads the same subwords only once. The states are kept at half precision, and have no gradient."""
    known: dict[tuple[object, ...], Tensor] = {}

    @torch.no_grad()
    def states(ids: Tensor) -> Tensor:
        if (key := (ids.shape, ids.cpu().numpy().tobytes())) not in known:
            known[key] = read(ids).to("cpu", torch.float16)
        return known[key].to(ids.device, torch.float32)

    return states


class LowerLayerCache:
    """Remembers what the frozen layers make of each input, so that training runs them only once."""

    def __init__(self, encoder: Any, frozen_layers: int) -> None:
        layers = _layers(encoder)
        self._lower = nn.Sequential(encoder.embeddings, *layers[:frozen_layers])
        self._upper, self._frozen_layers = layers[frozen_layers:], frozen_layers
        # Dropout would be remembered along with the states.
        self._lower_states = remembering(lambda ids: self._lower.eval()(ids))

    @staticmethod
    def suits(encoder: Any) -> bool:
        """The layers of these are a plain chain, and need nothing but the states below."""
        return encoder.config.model_type in ("bert", "roberta", "xlm-roberta", "camembert")

    def hidden_states(self, ids: Tensor) -> dict[int, Tensor]:
        """By layer, from the last frozen one up. No window may be padded."""
        states = {self._frozen_layers: self._lower_states(ids)}
        for below, layer in enumerate(self._upper, self._frozen_layers):
            states[below + 1] = layer(states[below])
        return states
