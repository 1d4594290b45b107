"""From paths to documents. One that fails to load does not stop the others."""

import io
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from hypotaxis.document import Document
from hypotaxis.document.ids import id_of
from hypotaxis.document.label_names import warn_of_unknown_labels
from hypotaxis.errors import InputError
from hypotaxis.files import naming_os_errors
from hypotaxis.formats.folders import default_ids, listed_files, skips
from hypotaxis.formats.loaders import loaders_of
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.registry import format_named
from hypotaxis.formats.relations import standoff
from hypotaxis.formats.relations.standoff import Loader

STDIN = "-"

OnError = Callable[[InputError], None]


def fail(error: InputError) -> None:
    raise error


def read_path(
    path: Path, reading: Reading, on_error: OnError = fail, *, annotated_only: bool = False
) -> Iterator[Document]:
    """`annotated_only` passes over a folder's plain texts, such as a treebank's README."""
    chosen = format_named(reading.format, reading=True) if reading.format else None
    if standoff_format := (chosen.is_folder and chosen.name) if chosen else standoff.detect(path):
        yield from load_each(standoff.loaders(path, standoff_format, reading.encoding), on_error, str(path))
    elif str(path) == STDIN:
        yield from load_each(file_loaders(path, "stdin", reading), on_error)
    elif not path.is_dir():
        yield from load_each(file_loaders(path, id_of(path.stem), reading), on_error, str(path))
    else:
        for file, name in default_ids(
            listed_files(path, reading, annotated_only=annotated_only), path
        ).items():
            if not skips(file, reading):
                yield from load_each(file_loaders(file, name, reading), on_error, str(file))


def read_bytes(data: bytes, file_name: str, reading: Reading | None = None) -> list[Document]:
    """The documents of a file that is not on the disk. Its name gives only their format, ids and source."""
    path, file = PurePath(file_name), io.BufferedReader(io.BytesIO(data))
    loaders = loaders_of(file, path, file_name, id_of(path.stem), reading or Reading())
    return list(load_each(loaders, fail, file_name))


def file_loaders(path: Path, name: str, reading: Reading) -> Iterator[Loader]:
    is_stdin = str(path) == STDIN
    label = "standard input" if is_stdin else str(path)
    with (
        naming_os_errors(label),
        open(sys.stdin.fileno() if is_stdin else path, "rb", closefd=not is_stdin) as file,
    ):
        yield from loaders_of(file, path, label, name, reading)


def load_each(loaders: Iterator[Loader], on_error: OnError, source: str | None = None) -> Iterator[Document]:
    while True:
        try:
            load = next(loaders, None)
            if load is None:
                return
            documents = load()
        except InputError as error:
            on_error(error)
        else:
            for document in (replace(found, source=source) for found in documents) if source else documents:
                warn_of_unknown_labels(document)
                yield document
