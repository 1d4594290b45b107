"""Mapping over threads, lazily and in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Unlike an executor's `map`, this reads only a few items ahead."""
    if workers == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[Result]] = deque()
    remaining = iter(items)
    try:
        while True:
            try:
                pending.append(pool.submit(function, next(remaining)))
            except StopIteration:
                break
            except Exception:
                # What was read before the source failed is still owed.
                yield from (future.result() for future in pending)
                raise
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
