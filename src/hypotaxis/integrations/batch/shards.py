"""Cutting a corpus into shards that any worker can read again by itself."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hypotaxis.document import Document
from hypotaxis.errors import InputError, UsageError
from hypotaxis.files import naming, replacing, write_text
from hypotaxis.formats import json_document, loaders
from hypotaxis.formats.documents.tables import parquet_table
from hypotaxis.formats.folders import default_ids, listed_files, skips
from hypotaxis.formats.json_text import dump_json
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.registry import format_named
from hypotaxis.formats.relations.standoff import Loader
from hypotaxis.formats.sources import OnError, file_loaders, load_each

SHARD_BYTES = 100_000
COPIES = "_tables"
ERROR_PARTS = "_errors"


@dataclass(frozen=True)
class Piece:
    """A whole file; or `size` bytes of JSON Lines from `start`; or `size` rows of a Parquet row group."""

    path: str
    name: str
    """The id of a document that has none."""
    kind: str = "file"
    start: int = 0
    size: int = 0
    first_record: int = 1
    group: int = 0


def error_line(source: object, error: InputError) -> str:
    return dump_json({"source": str(source), "error": str(error)}) + "\n"


def input_files(source: Path, reading: Reading) -> dict[Path, str]:
    """With the ids of their documents."""
    if reading.format and (chosen := format_named(reading.format, reading=True)).is_folder:
        raise UsageError(f"{chosen.name} keeps a document in several files. Convert it to .jsonl first.")
    if not source.is_dir():
        with naming(source):
            source.stat()
        return default_ids([source], source)
    names = default_ids(listed_files(source, reading), source)
    return {path: name for path, name in names.items() if not skips(path, reading)}


def plan(names: dict[Path, str], reading: Reading, folder: Path) -> list[list[Piece]]:
    shards: list[list[Piece]] = []
    filled = SHARD_BYTES
    for index, (path, name) in enumerate(names.items()):
        for piece, size in _pieces(path, name, reading, folder, index):
            if filled >= SHARD_BYTES:
                shards.append([])
                filled = 0
            shards[-1].append(piece)
            filled += size
    return shards


def _pieces(path: Path, name: str, reading: Reading, folder: Path, index: int) -> Iterator[tuple[Piece, int]]:
    with path.open("rb") as file:
        head, size = loaders.head_of(file), path.stat().st_size
    if path.suffix.lower() == ".parquet":
        yield from _parquet_pieces(path, name, reading)
    elif loaders.is_json_lines(path, head, reading):
        yield from _line_pieces(path, name, "lines")
    elif size > SHARD_BYTES and loaders.format_for(path, head, reading).is_table:
        # No worker could start in the middle of a CSV file or a workbook, so the rows are copied out.
        copy, errors = folder / COPIES / f"{index}.jsonl", list[InputError]()
        with replacing(copy) as scratch, scratch.open("wb") as lines:
            for document in load_each(file_loaders(path, name, reading), errors.append):
                lines.write(json_document.write(document).encode())
        if errors:
            write_text(folder / ERROR_PARTS / f"table-{index}", "".join(error_line(path, e) for e in errors))
        yield from _line_pieces(copy, name, "copied")
    else:
        yield Piece(str(path), name), size


def _line_pieces(path: Path, name: str, kind: str) -> Iterator[tuple[Piece, int]]:
    with path.open("rb") as file:
        start, number = 0, 1
        while block := file.read(SHARD_BYTES) + file.readline():
            yield Piece(str(path), name, kind, start, len(block), number), len(block)
            start, number = start + len(block), number + block.count(b"\n")


def _parquet_pieces(path: Path, name: str, reading: Reading) -> Iterator[tuple[Piece, int]]:
    from pyarrow import parquet

    try:
        with path.open("rb") as file:
            parquet_table(file).text_column(reading)
    except InputError:
        # The worker that meets this file reports it.
        yield Piece(str(path), name), 0
        return
    metadata, number = parquet.read_metadata(path), 1
    for group in range(metadata.num_row_groups):
        rows, size = metadata.row_group(group).num_rows, metadata.row_group(group).total_byte_size
        step = max(min(rows * SHARD_BYTES // max(size, 1), 1000), 1)
        for start in range(0, rows, step):
            yield Piece(str(path), name, "rows", start, step, number + start, group), SHARD_BYTES
        number += rows


def read_piece(piece: Piece, reading: Reading, on_error: OnError) -> Iterator[Document]:
    return load_each(_loaders(piece, Reading() if piece.kind == "copied" else reading), on_error)


def _loaders(piece: Piece, reading: Reading) -> Iterator[Loader]:
    if piece.kind == "file":
        yield from file_loaders(Path(piece.path), piece.name, reading)
        return
    with naming(piece.path), open(piece.path, "rb") as file:
        if piece.kind == "rows":
            table = parquet_table(file, (piece.group, piece.start, piece.size))
            yield from loaders.table_loaders([table], piece.path, piece.name, reading, piece.first_record)
        else:
            file.seek(piece.start)
            lines = io.BytesIO(file.read(piece.size))
            yield from loaders.line_loaders(lines, piece.path, piece.name, reading, piece.first_record)
