"""Errors and warnings: a line each, on standard error."""

import sys

import typer

from hypotaxis.errors import HypotaxisWarning, InputError
from hypotaxis.markup import printable

_MAX_REMEMBERED = 1000
_shown: set[str] = set()


def say(kind: str, message: object) -> None:
    print(f"{kind}: {printable(str(message))}", file=sys.stderr, flush=True)


def show_warning(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
    """Each of ours once. Other libraries' warnings are not for this program's users."""
    if issubclass(category, HypotaxisWarning) and str(message) not in _shown:
        if len(_shown) < _MAX_REMEMBERED:
            _shown.add(str(message))
        say("warning", message)


class Failures:
    """Reports each input that fails, so that the others can go on."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: InputError) -> None:
        self.count += 1
        say("error", error)

    def finish(self) -> None:
        if self.count:
            raise typer.Exit(1)
