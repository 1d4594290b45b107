"""Preparing data in other processes, so that a GPU need not wait for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from torch.utils.data import DataLoader

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Prepared(Generic[Item, Result]):
    """A function's result for each item, in order. With no workers, this process does the work."""

    function: Callable[[Item], Result]
    items: Sequence[Item]
    workers: int

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Result]:
        if not self.workers:
            return map(self.function, self.items)
        loader: Any = DataLoader
        results: Iterator[Result] = iter(
            loader(self.items, batch_size=None, collate_fn=self.function, num_workers=self.workers)
        )
        return results
