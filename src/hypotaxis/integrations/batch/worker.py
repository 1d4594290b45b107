"""What one actor does: parse a shard, and publish its output file in one step."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hypotaxis.api.parser import Parser
from hypotaxis.document import Document
from hypotaxis.errors import HypotaxisWarning, InputError
from hypotaxis.files import replacing, write_text
from hypotaxis.formats import json_document
from hypotaxis.formats.json_text import dump_json, load_json
from hypotaxis.formats.reading import Reading
from hypotaxis.integrations.batch.shards import ERROR_PARTS, Piece, error_line, read_piece
from hypotaxis.model.system import Keep, Leaves, Only


@dataclass(frozen=True)
class BatchOptions:
    models: tuple[str, ...] = ("default",)
    to: str = "jsonl"
    keep: Keep | None = None
    units: Leaves = "edus"
    only: Only | None = None
    reading: Reading = field(default_factory=Reading)
    device: str | None = None
    scheme: str | None = None
    language: str | None = None

    def parser(self) -> Parser:
        return Parser(
            self.models, threads=1, device=self.device or "cpu", scheme=self.scheme, language=self.language
        )


def part_path(folder: Path, shard: int, options: BatchOptions) -> Path:
    return folder / f"part-{shard:07d}.{options.to}"


class Worker:
    """A shard's file is the same whoever writes it, so a shard that is done twice still counts once."""

    def __init__(self, folder: Path, options: BatchOptions) -> None:
        self.folder, self.options = folder, options
        self.parser = options.parser()
        warnings.simplefilter("ignore", HypotaxisWarning)

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        for shard, pieces in zip(batch["shard"], batch["pieces"], strict=True):
            self.run(int(shard), [Piece(*piece) for piece in load_json(pieces)])
        return {"shard": batch["shard"]}

    def run(self, shard: int, pieces: list[Piece]) -> None:
        options = self.options
        errors: list[str] = []
        parses = []
        for piece in pieces:

            def note(error: InputError, source: str = piece.path) -> None:
                errors.append(error_line(source, error))

            for document in read_piece(piece, options.reading, note):
                try:
                    parses.append(
                        self.parser.parse(document, keep=options.keep, units=options.units, only=options.only)
                    )
                except InputError as error:
                    note(error)
        if errors:
            write_text(self.folder / ERROR_PARTS / f"{shard:07d}", "".join(errors))
        if options.to == "parquet":
            _write_parquet(parses, part_path(self.folder, shard, options))
        else:
            write_text(part_path(self.folder, shard, options), "".join(map(json_document.write, parses)))


def _write_parquet(documents: list[Document], path: Path) -> None:
    """`meta` is free in form, so it is JSON, as is the whole parse."""
    import pyarrow
    from pyarrow import parquet

    columns = {
        "id": [document.id for document in documents],
        "text": [document.text for document in documents],
        "meta": [dump_json(document.meta) for document in documents],
        "document": [json_document.write(document) for document in documents],
    }
    arrays = {
        name: pyarrow.array([v.encode("utf-8", "replace") for v in values], "string")
        for name, values in columns.items()
    }
    with replacing(path) as scratch:
        parquet.write_table(pyarrow.table(arrays), scratch)
