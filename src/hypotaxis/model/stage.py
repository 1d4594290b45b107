"""A stage is one call of a network. It says once what it takes and gives, for every caller."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

import numpy as np

from hypotaxis.parallel import ordered_map
from hypotaxis.text.words import Floats

Values = Any
"""What a network computed: a NumPy array when parsing, and a tensor in training."""

Takes = TypeVar("Takes", bound=NamedTuple)
Gives = TypeVar("Gives", bound=NamedTuple)


class Wide(NamedTuple):
    """A size that follows from the width of the model's heads."""

    times: int = 1
    plus: int = 0


WIDTH = Wide()
Axis = str | int | Wide | None
"""A name, for a size that varies between calls; or a fixed size. None is one that the labels fix."""


class Shape(NamedTuple):
    dtype: type
    axes: tuple[Axis, ...]


def floats(*axes: Axis) -> Shape:
    return Shape(np.float32, axes)


def ints(*axes: Axis) -> Shape:
    return Shape(np.int64, axes)


def shapes_of(fields: type[NamedTuple]) -> dict[str, Shape]:
    """Each field is annotated with its shape."""
    return {name: hint.__metadata__[0] for name, hint in get_type_hints(fields, include_extras=True).items()}


@dataclass(frozen=True)
class Stage(Generic[Takes, Gives]):
    """Its torch module has the fields of `takes` as arguments, and returns a `gives`."""

    name: str
    takes: type[Takes]
    gives: type[Gives]
    is_encoder: bool = False
    """The one large stage: it is stored in int8, and its calls are all of about one size."""


class Runner(ABC):
    """Runs stages on arrays. Each call has one thread, and calls run side by side.

    That is faster than sharing out a small matrix product, and it makes every result independent
    of the number of threads.
    """

    def __init__(self, threads: int) -> None:
        self._threads, self._cores = threads, threading.Semaphore(threads)

    @abstractmethod
    def _call(self, stage: Stage[Takes, Gives], inputs: Takes) -> Gives: ...

    def run(self, stage: Stage[Takes, Gives], inputs: Takes) -> Gives:
        with self._cores:
            return self._call(stage, inputs)

    def run_each(self, stage: Stage[Takes, Gives], calls: Iterable[Takes]) -> Iterator[Gives]:
        return ordered_map(lambda inputs: self.run(stage, inputs), calls, self._threads)


def blocks(count: int, size: int) -> list[slice]:
    """Many questions as several calls, so that none needs much memory."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def softmax(logits: Floats) -> Floats:
    shifted = np.exp(logits - logits.max(-1, keepdims=True))
    probabilities: Floats = shifted / shifted.sum(-1, keepdims=True)
    return probabilities


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-logits)))
