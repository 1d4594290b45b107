"""From paths to documents. One that fails to load does not stop the others."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from hypotaxis.document import MAX_CHARACTERS, Document
from hypotaxis.errors import InputError, warn
from hypotaxis.files import decode, naming, visible_files
from hypotaxis.formats import json_document
from hypotaxis.formats.documents import plain
from hypotaxis.formats.format import Format
from hypotaxis.formats.json_text import load_json
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.registry import FORMATS, format_named, format_of
from hypotaxis.formats.relations import standoff
from hypotaxis.formats.relations.standoff import Loader
from hypotaxis.formats.trees import rs3_reader

STDIN = "-"
MAX_FILE_BYTES = 500_000_000
_MAX_TEXT_BYTES = 4 * MAX_CHARACTERS + 4

OnError = Callable[[InputError], None]


def fail(error: InputError) -> None:
    raise error


def read_documents(
    paths: Iterable[Path],
    format_name: str | None = None,
    encoding: str | None = None,
    on_error: OnError = fail,
    *,
    annotated_only: bool = False,
) -> Iterator[Document]:
    for path in paths:
        yield from read_path(path, Reading(format_name, encoding), on_error, annotated_only=annotated_only)


def read_path(
    path: Path, reading: Reading, on_error: OnError = fail, *, annotated_only: bool = False
) -> Iterator[Document]:
    """`annotated_only` passes over a folder's plain texts, such as a treebank's README."""
    chosen = format_named(reading.format, reading=True) if reading.format else None
    if standoff_format := (chosen.is_folder and chosen.name) if chosen else standoff.detect(path):
        yield from load_each(standoff.loaders(path, standoff_format, reading.encoding), on_error)
        return
    is_folder = str(path) != STDIN and path.is_dir()
    files = readable_files(path, chosen, annotated_only) if is_folder else [path]
    for file, name in default_ids(files, path).items():
        for document in load_each(file_loaders(file, name, chosen, reading.encoding), on_error):
            yield document if str(file) == STDIN else replace(document, source=str(file))


def default_ids(files: list[Path], folder: Path) -> dict[Path, str]:
    """Each file's name without its extension; its path, if another subfolder has that name too."""
    places = Counter(stem for stem, _ in {(file.stem, file.parent) for file in files})
    return {
        file: file.relative_to(folder).with_suffix("").as_posix() if places[file.stem] > 1 else file.stem
        for file in files
    }


def load_each(loaders: Iterator[Loader], on_error: OnError) -> Iterator[Document]:
    """A loader is a part of a source that can fail alone, such as a line of JSON Lines."""
    while True:
        try:
            load = next(loaders, None)
            if load is None:
                return
            documents = load()
        except InputError as error:
            on_error(error)
        else:
            yield from documents


def readable_files(folder: Path, chosen: Format | None, annotated_only: bool = False) -> list[Path]:
    files = visible_files(folder)
    if chosen:
        return [path for path in files if path.suffix.lower() in chosen.extensions] or files
    formats = {path: found for path in files if (found := format_of(path)) and found.read}
    if annotated_only:
        return [path for path, found in formats.items() if found.name != "text"]
    if skipped := [path for path in files if path not in formats]:
        warn(
            f"{folder}: skipped {len(skipped)} files of no known format, such as {skipped[0].name}. "
            "Name their format with --from."
        )
    elif not files:
        warn(f"{folder}: the folder holds no files.")
    return list(formats)


def file_loaders(path: Path, name: str, chosen: Format | None, encoding: str | None) -> Iterator[Loader]:
    is_stdin = str(path) == STDIN
    label, name = ("standard input", "stdin") if is_stdin else (str(path), name)
    found = chosen or format_of(path) or FORMATS["text"]
    with naming(label), open(sys.stdin.fileno() if is_stdin else path, "rb", closefd=not is_stdin) as file:
        read = found.read
        if read is None:
            raise InputError(f"{found.name} is for output only. Give the file that it was made from.")
        if path.suffix.lower() == ".jsonl" and found.name == "json" and not encoding:
            yield from line_loaders(iter(partial(file.readline, MAX_FILE_BYTES), b""), label, name)
            return
        data = _read_bounded(file, found)
        if read is rs3_reader.read and not encoding:
            documents = rs3_reader.read(data, name)
        elif found.name == "json" and _is_json_lines(text := decode(data, encoding), path):
            yield from line_loaders(
                (line.encode("utf-8", "surrogatepass") for line in text.split("\n")), label, name
            )
            return
        else:
            read = (
                plain.read_markdown
                if found.name == "text" and path.suffix.lower() in plain.MARKDOWN
                else read
            )
            documents = read(decode(data, encoding), name)
    yield partial(_named, label, documents)


def _named(label: str, documents: Iterator[Document]) -> list[Document]:
    with naming(label):
        return list(documents)


def _read_bounded(file: BinaryIO, found: Format) -> bytes:
    is_text = found.name in ("text", "edus")
    data = file.read((limit := _MAX_TEXT_BYTES if is_text else MAX_FILE_BYTES) + 1)
    if len(data) > limit:
        size = f"{MAX_CHARACTERS:,} characters" if is_text else f"{MAX_FILE_BYTES:,} bytes"
        raise InputError(f"it is over the limit of {size}. Split it into several files.")
    return data


def _is_json_lines(text: str, path: Path) -> bool:
    first, _, rest = text.lstrip().partition("\n")
    if path.suffix.lower() == ".jsonl":
        return True
    try:
        return bool(rest.strip()) and isinstance(load_json(first), dict)
    except InputError:
        return False


def line_loaders(lines: Iterable[bytes], label: str, name: str, first: int = 1) -> Iterator[Loader]:
    def documents(line: bytes, number: int) -> Iterator[Document]:
        if (text := decode(line)).strip():
            yield from json_document.read(text, f"{name}-{number}")

    for number, line in enumerate(lines, first):
        yield partial(_named, f"{label}: line {number}", documents(line, number))
