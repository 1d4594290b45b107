"""CSV, TSV, workbooks and Parquet: a document a row."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain, islice
from typing import Any, BinaryIO

from hypotaxis.document import MAX_CHARACTERS, Document
from hypotaxis.errors import InputError
from hypotaxis.formats.documents.archive import unpacking
from hypotaxis.formats.documents.records import column_named, from_row, listed
from hypotaxis.formats.json_document import from_dict
from hypotaxis.formats.json_text import load_json
from hypotaxis.formats.reading import Reading

MAX_UNPACKED_BYTES = 1_000_000_000
_SAMPLE_ROWS = 50
_BATCH_COLUMNS = ["id", "text", "meta", "document"]

Row = Sequence[Any]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    sample: list[Row]
    """The first rows."""
    rows: Iterator[Row]
    sheet: str = ""

    def text_column(self, reading: Reading) -> str:
        """The one that was asked for, or is called `text`, or stands alone, or alone holds sentences."""
        if found := column_named(reading.text_column or "text", self.columns):
            return found
        wordy = [column for index, column in enumerate(self.columns) if self._is_wordy(index)]
        for candidates in () if reading.text_column else (self.columns, wordy):
            if len(candidates) == 1:
                return candidates[0]
        cause = (
            f"it has no column {reading.text_column!r}"
            if reading.text_column
            else "no column is plainly the text"
        )
        raise InputError(f"{cause}. Give --text-column one of: {listed(self.columns)}.")

    def _is_wordy(self, index: int) -> bool:
        cells = [row[index] for row in self.sample if index < len(row) and isinstance(row[index], str)]
        return sum(len(cell.split()) > 3 or len(cell) > 100 for cell in cells) * 4 > len(cells)

    def document(self, row: Row, text: str, default_id: str, reading: Reading) -> Document:
        if any(map(_is_filled, row[len(self.columns) :])):
            raise InputError("it has more cells than the header. Quote the cells that hold the separator.")
        values = dict.fromkeys(self.columns) | dict(zip(self.columns, map(_plain, row), strict=False))
        if self.columns == _BATCH_COLUMNS and str(values["document"]).startswith('{"format"'):
            return from_dict(load_json(str(values["document"])))
        if isinstance(meta := values.get("meta"), str) and meta.startswith("{"):
            values["meta"] = load_json(meta)
        if key := column_named(reading.id_column or "id", values):
            values[key] = (
                None
                if values[key] is None
                else str(values[key]).strip().removesuffix(".0" * isinstance(values[key], float))
            )
        if isinstance(values[text], int | float):
            values[text] = str(values[text])
        return from_row(values, text, default_id, reading)


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else str(value)


def _is_filled(cell: Any) -> bool:
    return cell is not None and bool(str(cell).strip())


def _header_index(rows: list[Row], reading: Reading) -> int:
    """The first row that names the text's column, or else that is about as full as those below it."""
    widths = [sum(map(_is_filled, row)) for row in rows]
    usual = max(Counter(widths[1:] or widths).items(), key=lambda item: item[::-1])[0]
    full = next(n for n, width in enumerate(widths) if width >= usual - (usual > 3))
    named = (
        n
        for n, row in enumerate(rows[: full + 6])
        if column_named(reading.text_column or "text", map(str, row)) and (widths[n] > 1 or usual == 1)
    )
    return next(named, full)


def _under_header(rows: Iterable[Row], reading: Reading, sheet: str | None = None) -> Iterator[Table]:
    filled = (row for row in rows if any(map(_is_filled, row)))
    if not (first := list(islice(filled, _SAMPLE_ROWS))):
        return
    index = _header_index(first, reading)
    header, sample = list(first[index]), first[index + 1 :]
    if sheet is not None:
        header += [None] * (max(map(len, first)) - len(header))
    columns: dict[str, None] = {}
    for place, cell in enumerate(header):
        name = str(cell).strip() if _is_filled(cell) else ""
        if name or any(_is_filled(row[place]) for row in sample if place < len(row)):
            name = f"{name or 'column'} {place + 1}" if not name or name in columns else name
        columns[name or f"\0{place}"] = None
    # Spreadsheets keep empty columns beside a table.
    used = [place for place, name in enumerate(columns) if name[0] != "\0"]
    names = [name for name in columns if name[0] != "\0"]

    def narrowed(row: Row) -> Row:
        return [*(row[place] for place in used if place < len(row)), *row[len(header) :]]

    yield Table(names, [narrowed(row) for row in sample], map(narrowed, chain(sample, filled)), sheet or "")


def csv_tables(source: str, reading: Reading, *, is_tsv: bool) -> Iterator[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    if source[:4].lower() == "sep=":
        delimiter, source = source[4:5] or ",", source[5:]
    else:
        delimiter = max(
            "\t,;|" if is_tsv else ",;\t|", key=lambda mark: _fit(source[:200_000], mark, reading)
        )
    yield from _under_header(_csv_rows(source, delimiter), reading)


def _fit(start: str, delimiter: str, reading: Reading) -> tuple[bool, bool, int]:
    """How well a delimiter cuts the first rows."""
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=delimiter)
    rows: list[Row] = list(islice((row for row in reader if any(map(_is_filled, row))), _SAMPLE_ROWS))
    header, *body = rows[_header_index(rows, reading) :] if rows else [[]]
    is_named = bool(column_named(reading.text_column or "text", header))
    return is_named, len(header) > 1, sum(len(row) == len(header) for row in body)


def _csv_rows(source: str, delimiter: str) -> Iterator[Row]:
    def rows(quoting: Any) -> Any:
        lines = io.StringIO(source, newline="")
        return csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True)

    reader, line = rows(csv.QUOTE_MINIMAL), 1
    try:
        if delimiter == "\t":
            # Many programs write TSV without quoting, so that a cell may open with a quotation mark.
            try:
                sum(1 for _ in rows(csv.QUOTE_MINIMAL))
            except csv.Error:
                reader = rows(csv.QUOTE_NONE)
        for row in reader:
            yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}. Check its quotation marks.") from None


def workbook_tables(data: bytes, reading: Reading) -> Iterator[Table]:
    """Those of the visible sheets."""
    import openpyxl

    def rows(sheet: Any) -> Iterator[Row]:
        sheet.reset_dimensions()
        with unpacking(data, ".xlsx", MAX_UNPACKED_BYTES):
            yield from sheet.iter_rows(values_only=True)

    with unpacking(data, ".xlsx", MAX_UNPACKED_BYTES):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield from _under_header(rows(sheet), reading, sheet.title)


def parquet_table(file: BinaryIO, part: tuple[int, int, int] | None = None) -> Table:
    """`part` is a row group, and the start and length of a run of its rows."""
    from pyarrow import ArrowException, parquet

    def rows(size: int, groups: list[int] | None, batches: slice) -> Iterator[Row]:
        try:
            found = source.iter_batches(size, groups, use_threads=False)
            for batch in islice(found, batches.start, batches.stop):
                yield from (list(row.values()) for row in batch.to_pylist(maps_as_pydicts="lossy"))
        except (ArrowException, OSError, ValueError):
            raise damaged from None

    damaged = InputError("this is not a whole Parquet file. Write it again.")
    try:
        source = parquet.ParquetFile(file)
    except (ArrowException, OSError):
        raise damaged from None
    if part:
        group, start, size = part
        wanted = rows(size, [group], slice(start // size, start // size + 1))
    else:
        wanted = rows(_SAMPLE_ROWS, None, slice(None))
    columns = list(dict.fromkeys(source.schema_arrow.names))
    return Table(columns, [] if "text" in columns else list(rows(_SAMPLE_ROWS, None, slice(1))), wanted)
