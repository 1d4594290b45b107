"""Cutting a corpus into shards that any worker can read again by itself."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from hypotaxis.document import Document
from hypotaxis.errors import InputError, UsageError
from hypotaxis.files import naming, visible_files
from hypotaxis.formats.json_document import from_dict
from hypotaxis.formats.json_text import dump_json, load_json
from hypotaxis.formats.registry import format_named, format_of
from hypotaxis.formats.relations.standoff import Loader
from hypotaxis.formats.sources import OnError, file_loaders, line_loaders, load_each, readable_files

SHARD_BYTES = 100_000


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


def input_files(source: Path, format_name: str | None) -> list[Path]:
    chosen = format_named(format_name, reading=True) if format_name else None
    if chosen and chosen.is_folder:
        raise UsageError(f"{chosen.name} keeps a document in several files. Convert it to .jsonl first.")
    if not source.is_dir():
        with naming(source):
            source.stat()
        return [source]
    if chosen:
        return readable_files(source, chosen)
    return [
        p for p in visible_files(source) if p.suffix.lower() == ".parquet" or ((f := format_of(p)) and f.read)
    ]


def plan(names: dict[Path, str], encoding: str | None) -> list[list[Piece]]:
    shards: list[list[Piece]] = []
    filled = SHARD_BYTES
    for path, name in names.items():
        for piece, size in _pieces(path, name, encoding):
            if filled >= SHARD_BYTES:
                shards.append([])
                filled = 0
            shards[-1].append(piece)
            filled += size
    return shards


def _pieces(path: Path, name: str, encoding: str | None) -> Iterator[tuple[Piece, int]]:
    if path.suffix.lower() == ".parquet":
        yield from _parquet_pieces(path, name)
    elif path.suffix.lower() == ".jsonl" and not encoding:
        with path.open("rb") as file:
            start, number = 0, 1
            while block := file.read(SHARD_BYTES) + file.readline():
                yield Piece(str(path), name, "lines", start, len(block), number), len(block)
                start, number = start + len(block), number + block.count(b"\n")
    else:
        yield Piece(str(path), name), path.stat().st_size


def _parquet_pieces(path: Path, name: str) -> Iterator[tuple[Piece, int]]:
    from pyarrow import ArrowException, parquet

    try:
        metadata = parquet.read_metadata(path)
    except (ArrowException, OSError):
        # The worker that meets this file reports it.
        yield Piece(str(path), name, "rows"), 0
        return
    number = 1
    for group in range(metadata.num_row_groups):
        rows, size = metadata.row_group(group).num_rows, metadata.row_group(group).total_byte_size
        step = max(min(rows * SHARD_BYTES // max(size, 1), 1000), 1)
        for start in range(0, rows, step):
            yield Piece(str(path), name, "rows", start, step, number + start, group), SHARD_BYTES
        number += rows


def read_piece(
    piece: Piece, format_name: str | None, encoding: str | None, on_error: OnError
) -> Iterator[Document]:
    path = Path(piece.path)
    if piece.kind == "file":
        chosen = format_named(format_name, reading=True) if format_name else None
        yield from load_each(file_loaders(path, piece.name, chosen, encoding), on_error)
    elif piece.kind == "lines":
        with path.open("rb") as file:
            file.seek(piece.start)
            lines = io.BytesIO(file.read(piece.size))
        yield from load_each(line_loaders(lines, piece.path, piece.name, piece.first_record), on_error)
    else:
        yield from load_each(_row_loaders(piece), on_error)


def _row_loaders(piece: Piece) -> Iterator[Loader]:
    from pyarrow import ArrowException, parquet

    def load(row: dict[str, Any], number: int) -> list[Document]:
        with naming(f"{piece.path}: row {number}"):
            meta = load_json(row["meta"]) if isinstance(row.get("meta"), str) else row.get("meta")
            return [from_dict(row | {"meta": load_json(dump_json(meta))}, f"{piece.name}-{number}")]

    try:
        file = parquet.ParquetFile(piece.path)
        columns = [name for name in ("id", "text", "meta") if name in file.schema_arrow.names]
        batches = file.iter_batches(piece.size, [piece.group], columns, use_threads=False)
        rows = next(islice(batches, piece.start // piece.size, None)).to_pylist(maps_as_pydicts="lossy")
    except (ArrowException, OSError, StopIteration):
        raise InputError(
            f"{piece.path}: this is not a whole Parquet file with a `text` column. Write it again."
        ) from None
    yield from (partial(load, row, number) for number, row in enumerate(rows, piece.first_record))
