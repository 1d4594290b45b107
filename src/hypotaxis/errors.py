"""The errors and the warning that Hypotaxis raises. Each message names a cause and a remedy."""

import importlib.util
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collected: ContextVar[list[str] | None] = ContextVar("collected warnings", default=None)


class HypotaxisError(Exception):
    """The base of every error that Hypotaxis raises on purpose."""


class InputError(HypotaxisError, ValueError):
    """A file, text or document cannot be used as it is."""


class ModelError(HypotaxisError):
    """A model is missing, damaged or too new."""


class UsageError(HypotaxisError, ValueError):
    """An option or a recipe is wrong."""


class MissingExtraError(HypotaxisError, ImportError):
    """An optional dependency is not installed."""


class HypotaxisWarning(UserWarning):
    """Something was repaired, dropped or is outside what a model knows."""


def warn(message: str) -> None:
    if (messages := _collected.get()) is None:
        warnings.warn(message, HypotaxisWarning, stacklevel=2)
    else:
        messages.append(message)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Lists this thread's warnings instead of raising them. `catch_warnings` would take every thread's."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def require_extra(extra: str, *modules: str) -> None:
    """Fail with the install command unless every module can be imported."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingExtraError(
                f"this needs {module}, which is not installed. "
                f'In your clone of Hypotaxis, run: pip install ".[{extra}]"'
            )
