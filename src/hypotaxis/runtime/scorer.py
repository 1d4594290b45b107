"""The one call through which a system uses a network, whether torch or ONNX runs it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from numpy.typing import NDArray

Array = NDArray[Any]


class Scorer(Protocol):
    def run(self, stage: str, /, **inputs: Array) -> Sequence[Array]: ...

    def run_each(self, stage: str, batches: Iterable[dict[str, Array]]) -> Iterator[Sequence[Array]]:
        """The results of independent calls, in order. They may run side by side."""
        ...
