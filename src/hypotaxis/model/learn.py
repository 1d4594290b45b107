"""What the training loop asks of a system, and the part that all torch learners share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor, nn

from hypotaxis.document import Document
from hypotaxis.model.heads import learnt_weights
from hypotaxis.model.weights import Array


class Learner(ABC):
    notes: Sequence[str] = ()
    """Facts about the training data that belong in the log."""

    def start_epoch(self, epoch: int, scratch: Path) -> None:  # noqa: B027
        """`scratch` is a folder that lasts until the run is finished."""

    @abstractmethod
    def batches(self, random: np.random.Generator) -> Sequence[Any]:
        """One epoch's batches, in a new order."""

    @abstractmethod
    def update(self, batch: Any, done: float, random: np.random.Generator) -> float:
        """Learn from a batch and return its loss. `done` is the share of training that is over."""

    @abstractmethod
    def dev_score(self, documents: list[Document]) -> float:
        """The figure that chooses the best epoch, from the parser that users will run."""

    @abstractmethod
    def state(self) -> dict[str, Array]: ...

    @abstractmethod
    def restore(self, state: dict[str, Array]) -> None: ...

    def stages(self) -> list[str]:
        """Those that the manifest lists."""
        return []

    @abstractmethod
    def export(self, folder: Path, dev: list[Document]) -> BaseModel:
        """Write the files that parsing needs, and return the manifest's settings."""


class TorchLearner(Learner):
    network: nn.Module
    optimizer: torch.optim.Optimizer
    max_gradient_norm = 5.0

    @abstractmethod
    def loss(self, batch: Any, random: np.random.Generator) -> Tensor: ...

    def schedule(self, done: float) -> float:
        """The factor on every learning rate."""
        return 1.0

    def update(self, batch: Any, done: float, random: np.random.Generator) -> float:
        self.network.train()
        for group in self.optimizer.param_groups:
            group["lr"] = group.setdefault("full_lr", group["lr"]) * self.schedule(done)
        loss = self.loss(batch, random)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.network.parameters(), self.max_gradient_norm, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.item()

    def weights(self) -> dict[str, Array]:
        return {name: tensor.numpy() for name, tensor in self.network.state_dict().items()}

    def state(self) -> dict[str, Array]:
        state = {}
        for name, parameter in learnt_weights(self.network).items():
            state[name] = parameter.detach().cpu().numpy()
            for key, value in self.optimizer.state.get(parameter, {}).items():
                state[f"{name}/{key}"] = value.cpu().numpy()
        return state

    def restore(self, state: dict[str, Array]) -> None:
        parameters = learnt_weights(self.network)
        for entry, array in state.items():
            name, _, key = entry.partition("/")
            if key:
                self.optimizer.state[parameters[name]][key] = torch.tensor(
                    array, device=parameters[name].device
                )
            else:
                parameters[name].data.copy_(torch.tensor(array))


def shuffled_batches(sizes: Sequence[int], budget: int, random: np.random.Generator) -> list[list[int]]:
    """Indices in a random order, grouped until their sizes reach the budget."""
    batches: list[list[int]] = []
    filled = budget
    for index in random.permutation(len(sizes)).tolist():
        if filled >= budget:
            batches.append([])
            filled = 0
        batches[-1].append(index)
        filled += sizes[index]
    return batches
