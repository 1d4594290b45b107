"""From one file to its loaders. A loader is a part that can fail alone, such as a row or a line."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import PurePath
from typing import Any, TypeAlias

from hypotaxis.document import MAX_CHARACTERS, Document
from hypotaxis.errors import InputError, MissingExtraError, require_extra, warn
from hypotaxis.files import decode, naming
from hypotaxis.formats.documents import LIBRARIES, plain, tables
from hypotaxis.formats.documents.archive import OLD_OFFICE
from hypotaxis.formats.documents.records import from_object
from hypotaxis.formats.format import Format
from hypotaxis.formats.json_text import load_json
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.registry import FORMATS, format_named, format_of
from hypotaxis.formats.relations.standoff import Loader
from hypotaxis.formats.trees import rs3_reader

MAX_FILE_BYTES = 500_000_000
HEAD_BYTES = 4096
_MAX_TEXT_BYTES = 4 * MAX_CHARACTERS + 4
_MAX_PAGE_BYTES = 100_000_000
_ZIP = b"PK\x03\x04"
_BINARY_STARTS = (
    b"%PDF-",
    _ZIP,
    OLD_OFFICE,
    b"PAR1\x15",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"\x1f\x8b",
    b"{\\rtf",
)
_OUR_PAGE = re.compile('<meta name="generator" content="Hypotaxis|· Hypotaxis</title>'.encode())
_PDTB2_COLUMN = re.compile(rb"(?i)arg1_spanlist")
# A first line that opens a value without closing it.
_SPREAD_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:\{[ \t\r]*\n|\[(?![^\n]*\][ \t\r]*(?:\n|\Z)))")

File: TypeAlias = "io.BufferedReader[Any]"


class _MissingReaderError(InputError, MissingExtraError):
    """Fails one input, so that the others are still read."""


def head_of(file: File) -> bytes:
    return file.peek(HEAD_BYTES)[:HEAD_BYTES]


def is_our_page(head: bytes) -> bool:
    return bool(_OUR_PAGE.search(head))


def is_json_lines(path: PurePath, head: bytes, reading: Reading) -> bool:
    """Whether the file can be read a line at a time."""
    is_named = path.suffix.lower() == ".jsonl" and (reading.format or "json").lower() == "json"
    return is_named and not reading.encoding and not _SPREAD_JSON.match(head)


def format_for(path: PurePath, head: bytes, reading: Reading) -> Format:
    found = format_named(reading.format, reading=True) if reading.format else format_of(path)
    if found and found.is_table and _PDTB2_COLUMN.search(head.replace(b"\0", b"")):
        return FORMATS["pdtb2-csv"]
    return found or FORMATS["text"]


def require_reader(kind: str, label: str) -> None:
    try:
        require_extra("documents", *LIBRARIES.get(kind, ()))
    except MissingExtraError as error:
        raise _MissingReaderError(f"{label}: {error}") from None


def loaders_of(file: File, path: PurePath, label: str, name: str, reading: Reading) -> Iterator[Loader]:
    """`path` only hints at the format. `label` goes into errors, and `name` into ids."""
    head = head_of(file)
    found = format_for(path, head, reading)
    require_reader(table_kind(path, head) if found.is_table else found.name, label)
    with naming(label):
        if found.is_table:
            yield from table_loaders(tables_in(file, path, reading), label, name, reading)
        elif is_json_lines(path, head, reading):
            yield from line_loaders(iter(partial(file.readline, MAX_FILE_BYTES), b""), label, name, reading)
        elif found.name == "html" and is_our_page(head):
            raise InputError("this is a page that Hypotaxis wrote. Give the file that it was made from.")
        elif found.extract:
            document = found.extract(_read_bounded(file, found), name, reading.encoding)
            yield lambda: [document]
        elif found.read is None:
            cause = "is a folder of files" if found.is_folder else "is for output only"
            raise InputError(f"{found.name} {cause}. Give a file in another format.")
        else:
            _refuse_binary(path, head, reading.encoding)
            data = _read_bounded(file, found)
            if found.name == "json":
                yield from _json_loaders(decode(data, reading.encoding), path, label, name, reading)
            elif found.read is rs3_reader.read and not reading.encoding:
                yield partial(_named, label, rs3_reader.read(data, name))
            else:
                is_markdown = found.name == "text" and path.suffix.lower() in plain.MARKDOWN
                read = plain.read_markdown if is_markdown else found.read
                yield partial(_named, label, read(decode(data, reading.encoding), name))


def _named(label: str, documents: Iterator[Document]) -> list[Document]:
    with naming(label):
        return list(documents)


def _refuse_binary(path: PurePath, head: bytes, encoding: str | None) -> None:
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or re.search(
        "16|32", encoding or ""
    )
    # A text may have a stray NUL, but not among bytes that spell nothing.
    is_noise = head.count(0) > len(head) / 4 or (
        0 in head and head.decode(errors="replace").count("\ufffd") > 3
    )
    if head.startswith(_BINARY_STARTS) or (is_noise and not is_wide and not format_of(path)):
        kind = f"binary {path.suffix} file" if path.suffix and not format_of(path) else "binary file"
        raise InputError(
            f"this is a {kind}, not text. Save it as .txt, .html, .docx or .pdf; "
            "or, if it is one of those, name its format with --from."
        )


def _read_bounded(file: File, found: Format) -> bytes:
    is_text = found.name in ("text", "edus")
    limit = _MAX_TEXT_BYTES if is_text else _MAX_PAGE_BYTES if found.name == "html" else MAX_FILE_BYTES
    data = file.read(limit + 1)
    if len(data) > limit:
        size = f"{MAX_CHARACTERS:,} characters" if is_text else f"{limit:,} bytes"
        raise InputError(f"it is over the limit of {size}. Split it into several files.")
    return data


def _json_loaders(text: str, path: PurePath, label: str, name: str, reading: Reading) -> Iterator[Loader]:
    first, _, rest = text.lstrip().partition("\n")
    if path.suffix.lower() == ".jsonl":
        has_lines = not _SPREAD_JSON.match(text[:HEAD_BYTES].encode(errors="replace"))
    else:
        try:
            has_lines = bool(rest.strip()) and isinstance(load_json(first), dict)
        except InputError:
            has_lines = False
    if has_lines:
        lines = (line.encode("utf-8", "surrogatepass") for line in text.split("\n"))
        yield from line_loaders(lines, label, name, reading)
    else:
        yield from _value_loaders(load_json(text), label, name, reading)


def _value_loaders(value: object, label: str, name: str, reading: Reading) -> Iterator[Loader]:
    def load(item: object, label: str, name: str) -> list[Document]:
        with naming(label):
            return [from_object(item, name, reading)]

    if not isinstance(value, list):
        yield partial(load, value, label, name)
        return
    for number, item in enumerate(value, 1):
        yield partial(load, item, f"{label}: item {number}", f"{name}-{number}")


def line_loaders(
    lines: Iterable[bytes], label: str, name: str, reading: Reading, first: int = 1
) -> Iterator[Loader]:
    def documents(line: bytes, number: int) -> Iterator[Document]:
        if (text := decode(line)).strip():
            value = load_json(text)
            if not isinstance(value, list):
                yield from_object(value, f"{name}-{number}", reading)
                return
            yield from (from_object(item, f"{name}-{number}-{n}", reading) for n, item in enumerate(value, 1))

    for number, line in enumerate(lines, first):
        yield partial(_named, f"{label}: line {number}", documents(line, number))


def table_kind(path: PurePath, head: bytes) -> str:
    if path.suffix.lower() == ".parquet" or head.startswith(b"PAR1\x15"):
        return "parquet"
    return "xlsx" if path.suffix.lower() == ".xlsx" or head.startswith(_ZIP) else "csv"


def tables_in(file: File, path: PurePath, reading: Reading) -> list[tables.Table]:
    kind = table_kind(path, head := head_of(file))
    if kind == "parquet" and file.seekable():
        return [tables.parquet_table(file)]
    data = _read_bounded(file, FORMATS["table"])
    if kind == "parquet":
        return [tables.parquet_table(io.BytesIO(data))]
    if kind == "xlsx":
        return list(tables.workbook_tables(data, reading))
    _refuse_binary(path, head, reading.encoding)
    is_tsv = path.suffix.lower() == ".tsv"
    return list(tables.csv_tables(decode(data, reading.encoding), reading, is_tsv=is_tsv))


def table_loaders(
    found: list[tables.Table], label: str, name: str, reading: Reading, first: int = 1
) -> Iterator[Loader]:
    usable, problems = [], []
    for table in found:
        try:
            usable.append((table, table.text_column(reading)))
        except InputError as error:
            problems.append((table, error))
    if problems and not usable:
        raise problems[0][1]
    for table, problem in problems:
        warn(f"{label}: skipped the sheet {table.sheet}: {problem}")

    def load(table: tables.Table, text: str, row: tables.Row, number: int) -> list[Document]:
        sheet = table.sheet if len(usable) > 1 else ""
        with naming(f"{label}: {sheet and f'{sheet}: '}row {number}"):
            return [table.document(row, text, f"{name}-{sheet and f'{sheet}-'}{number}", reading)]

    for table, text in usable:
        yield from (partial(load, table, text, row, number) for number, row in enumerate(table.rows, first))
