"""Small layers that several networks share, and the ways to call and load one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import normalize

from hypotaxis.model.folder import damaged
from hypotaxis.model.stage import Gives, Stage, Takes

_FEATURE_SPREAD, _SLOT_SPREAD = 0.15, 0.1
_MASKED = 1e4


def tensors(arrays: Mapping[str, NDArray[Any]], device: torch.device | str = "cpu") -> dict[str, Tensor]:
    return {name: torch.from_numpy(np.ascontiguousarray(array)).to(device) for name, array in arrays.items()}


def call_stage(modules: nn.ModuleDict, stage: Stage[Takes, Gives], inputs: Takes) -> Gives:
    """On the device of the stage's weights, whether the inputs are arrays or tensors."""
    module = modules[stage.name]
    device = next((weight.device for weight in module.parameters()), None)
    outputs: Gives = module(
        **{name: torch.as_tensor(own, device=device) for name, own in inputs._asdict().items()}
    )
    return outputs


def learnt_weights(network: nn.Module) -> dict[str, nn.Parameter]:
    return {name: weight for name, weight in network.named_parameters() if weight.requires_grad}


def load_strictly(module: nn.Module, weights: Mapping[str, NDArray[Any]], source: Path) -> None:
    """The weights must be the module's own, all and only, in their shapes."""
    check_weights(module.state_dict(), weights, source)
    module.load_state_dict(tensors(weights))


def check_weights(wanted: Mapping[str, Tensor], weights: Mapping[str, NDArray[Any]], source: Path) -> None:
    for name in sorted(wanted.keys() ^ weights.keys()):
        raise damaged(source, f"the weight {name} is {'missing' if name in wanted else 'not one of its own'}")
    for name, weight in weights.items():
        if weight.shape != (shape := tuple(wanted[name].shape)):
            raise damaged(source, f"the weight {name} has the shape {weight.shape}, and should have {shape}")


class FeatureEmbedding(nn.Module):
    """The sum of one embedding for each column of small integers."""

    def __init__(self, columns: int, values: int, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(columns * values, width)
        nn.init.normal_(self.table.weight, std=_FEATURE_SPREAD)
        self.offsets: Tensor
        self.register_buffer("offsets", torch.arange(columns) * values, persistent=False)

    def forward(self, features: Tensor) -> Tensor:  # (..., columns) -> (..., width)
        summed: Tensor = self.table(features + self.offsets).sum(-2)
        return summed


class CohesionMemory(nn.Module):
    """Slots that are meant to stand for a text's topic threads (Jia et al. 2018, equations 1 to 3)."""

    def __init__(self, slots: int, width: int, strength: float) -> None:
        super().__init__()
        self.slots = nn.Parameter(_SLOT_SPREAD * torch.randn(slots, width))
        self.strength = strength

    def weights(self, units: Tensor) -> Tensor:
        """Equations 1 and 2."""
        return (self.strength * normalize(units, dim=-1) @ normalize(self.slots, dim=-1).T).softmax(-1)

    def forward(self, units: Tensor) -> Tensor:  # (units, width) -> (units, 2 * width)
        """The refined representation: a unit beside its cohesion clue (equation 3)."""
        return torch.cat([units, self.weights(units) @ self.slots], -1)


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """A row that is masked everywhere comes out as zeros."""
    return (scores + (mask - 1) * _MASKED).softmax(-1) * mask


def output_layer(width: int, outputs: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.GELU(), nn.Dropout(dropout), nn.Linear(width, outputs))
