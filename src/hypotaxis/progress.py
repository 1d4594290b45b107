"""Progress bars. They appear only on a terminal, and only once the work has taken a while."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

Report = Callable[[float, float], None]
"""Takes the work done and the work in all."""

_PATIENCE_SECONDS = 0.7
_shown: list["Progress"] = []
_terminal = threading.RLock()


def ignore(done: float, total: float) -> None:
    """The report that nobody watches."""


@contextmanager
def progress_bar(description: str) -> Iterator[Report]:
    if not sys.stderr.isatty():
        yield ignore
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (description, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, due = bar.add_task(description), time.monotonic() + _PATIENCE_SECONDS

    def report(done: float, total: float) -> None:
        bar.update(task, completed=done, total=total)
        with _terminal:
            if not _shown and time.monotonic() > due:
                _shown.append(bar)
                bar.start()

    try:
        yield report
    finally:
        due = float("inf")
        clear_progress()


def clear_progress() -> None:
    """Take the bar off the screen until its next report."""
    with _terminal:
        while _shown:
            _shown.pop().stop()


@contextmanager
def paused_progress() -> Iterator[None]:
    """For writing results to the terminal that shows the bar."""
    with _terminal:
        if sys.stdout.isatty():
            clear_progress()
        yield


class WordCounter:
    """Sums the reports of the documents that have been started."""

    def __init__(self, report: Report) -> None:
        self._report, self._done, self._total = report, 0.0, 0.0
        self._lock = threading.Lock()

    def part(self) -> Report:
        last = [0.0, 0.0]

        def report(done: float, total: float) -> None:
            with self._lock:
                self._done, self._total = self._done + done - last[0], self._total + total - last[1]
                last[:] = done, total
            self._report(self._done, self._total)

        return report
