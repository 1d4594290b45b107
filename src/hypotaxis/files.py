"""Reading text exactly as it was saved, and writing files whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hypotaxis.errors import InputError, UsageError


def decode(data: bytes, encoding: str | None = None, *, keep_bom: bool = False) -> str:
    """Line endings are kept, because offsets count them."""
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError:
        raise UsageError(f"{encoding!r} is not a text encoding. Try utf-8 or latin-1.") from None
    except UnicodeError:
        raise InputError(
            f"this is not {encoding or 'UTF-8'} text. Name its encoding with --encoding, "
            "such as latin-1, cp1252 or utf-16."
        ) from None
    return text if keep_bom else text.removeprefix("\ufeff")


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(path.read_bytes(), encoding)


def visible_files(folder: Path) -> list[Path]:
    """The files under a folder, sorted, without those whose names start with `.` or `_`."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] not in "._"]
        found += [Path(parent, name) for name in names if name[0] not in "._"]
    return sorted(found)


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the name of a file, line or document in front of any error about it."""
    with naming_os_errors(source):
        try:
            yield
        except InputError as error:
            raise InputError(f"{source}: {error}") from None


@contextmanager
def naming_os_errors(source: object) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{source}: {cause}. Check the path and its permissions.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block ends without an error."""
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"_{uuid.uuid4().hex}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode(encoding, "replace"))
