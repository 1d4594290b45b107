"""Flat rows as CSV, TSV or JSON Lines."""

import csv
import io
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hypotaxis.document.spans import one_line
from hypotaxis.formats.json_text import dump_json

Row = dict[str, Any]

_FORMULA_SIGNS = ("=", "+", "-", "@")


def table_text(rows: Iterable[Row], format: str, columns: Sequence[str] = ()) -> Iterator[str]:
    """`columns` come first, and make the header of a table without rows."""
    if format == "json":
        yield from (dump_json(row) + "\n" for row in rows)
        yield ""  # No match is a result too, and replaces an older file.
        return
    # The header needs every row's keys, so the rows wait on disk.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        header = dict.fromkeys(columns)
        for row in rows:
            header |= dict.fromkeys(row)
            waiting.write(dump_json(row) + "\n")
        waiting.seek(0)
        # Without a byte order mark, Excel does not read a CSV file as UTF-8.
        yield "\ufeff" * (format == "csv") + _line(header, format)
        for row in map(json.loads, waiting):
            yield _line(map(row.get, header), format)


def _line(values: Iterable[object], format: str) -> str:
    line = io.StringIO()
    writer = csv.writer(line) if format == "csv" else csv.writer(line, "excel-tab", lineterminator="\n")
    writer.writerow(_cell(value, format) if isinstance(value, str) else value for value in values)
    return line.getvalue()


def _cell(text: str, format: str) -> str:
    text = one_line(text) if format == "tsv" else text
    is_formula = text.lstrip().startswith(_FORMULA_SIGNS) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula else text
