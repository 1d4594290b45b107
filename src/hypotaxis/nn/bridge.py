"""Lets the production decoders call a torch network that is still in training."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

_Array = NDArray[np.generic]


def tensors(arrays: Mapping[str, _Array]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(np.ascontiguousarray(array)) for name, array in arrays.items()}


class TorchScorer:
    """A stage is the network's child of that name."""

    def __init__(self, network: nn.Module) -> None:
        self.network = network.eval()

    def run(self, stage: str, /, **inputs: _Array) -> Sequence[_Array]:
        with torch.no_grad():
            outputs = self.network.get_submodule(stage)(**tensors(inputs))
        return [output.numpy() for output in outputs]

    def run_each(self, stage: str, batches: Iterable[dict[str, _Array]]) -> Iterator[Sequence[_Array]]:
        return (self.run(stage, **inputs) for inputs in batches)
