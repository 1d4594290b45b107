"""Sets of indices as runs, and as people write them: `3-5,9`, counting from 1."""

from collections.abc import Iterable
from itertools import groupby


def runs(indices: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers."""
    groups = groupby(enumerate(indices), key=lambda pair: pair[1] - pair[0])
    members = ([index for _, index in run] for _, run in groups)
    return [(run[0], run[-1]) for run in members]


def format_ranges(indices: Iterable[int]) -> str:
    return ",".join(f"{a + 1}-{b + 1}" if a < b else str(a + 1) for a, b in runs(indices)) or "_"
