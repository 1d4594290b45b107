"""Weights of a linear model, with their average over all updates so far."""

import numpy as np

from hypotaxis.model.weights import Array, dense, sparse
from hypotaxis.text.words import Floats, Ints


class AveragedWeights:
    def __init__(self, name: str, *shape: int) -> None:
        self.name = name
        self.current = np.zeros(shape, np.float32)
        # Each change times its moment, so that an update touches only its own features.
        self._timed = np.zeros(shape, np.float32)
        self.clock = 1

    def add(self, places: tuple[Ints, ...], amount: float) -> None:
        np.add.at(self.current, places, np.float32(amount))
        np.add.at(self._timed, places, np.float32(amount * self.clock))

    def average(self) -> Floats:
        return self.current - self._timed / np.float32(self.clock)

    def state(self) -> dict[str, Array]:
        clock = {f"{self.name}.clock": np.array([self.clock])}
        return sparse(self.name, self.current) | sparse(f"{self.name}.timed", self._timed) | clock

    def restore(self, state: dict[str, Array]) -> None:
        self.current[...] = dense(self.name, state)
        self._timed = dense(f"{self.name}.timed", state)
        self.clock = int(state[f"{self.name}.clock"][0])
