"""Lets the production decoders call a torch network."""

import threading
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from hypotaxis.model.heads import tensors
from hypotaxis.parallel import ordered_map

_Array = NDArray[np.generic]


class TorchScorer:
    """A stage is the network's child of that name, on whichever device it is."""

    def __init__(self, network: nn.Module) -> None:
        self.network = network.eval()

    def run(self, stage: str, /, **inputs: _Array) -> Sequence[_Array]:
        module = self.network.get_submodule(stage)
        device = next((weight.device for weight in module.parameters()), "cpu")
        with torch.no_grad():
            outputs = module(**tensors(inputs, device))
        return [output.cpu().numpy() for output in outputs]

    def run_each(self, stage: str, batches: Iterable[dict[str, _Array]]) -> Iterator[Sequence[_Array]]:
        return (self.run(stage, **inputs) for inputs in batches)


class SideBySideScorer(TorchScorer):
    """Each call runs on one thread and calls run side by side, so no result depends on their number."""

    def __init__(self, network: nn.Module, threads: int) -> None:
        super().__init__(network)
        self._threads, self._cores = threads, threading.Semaphore(threads)
        self._programs_threads = torch.get_num_threads()

    def run(self, stage: str, /, **inputs: _Array) -> Sequence[_Array]:
        with self._cores:
            # A new thread takes the process's setting at its first question, which must come before ours.
            torch.get_num_threads()
            torch.set_num_threads(1)
            try:
                return super().run(stage, **inputs)
            finally:
                torch.set_num_threads(self._programs_threads)

    def run_each(self, stage: str, batches: Iterable[dict[str, _Array]]) -> Iterator[Sequence[_Array]]:
        return ordered_map(lambda inputs: self.run(stage, **inputs), batches, self._threads)
