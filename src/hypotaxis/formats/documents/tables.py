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
        wordy = [column for index, column in enumerate(self.columns) if self._holds_sentences(index)]
        candidates = self.columns if len(self.columns) == 1 else wordy
        if reading.text_column:
            cause = f"it has no column {reading.text_column!r}"
        elif len(candidates) != 1:
            cause = "no column is plainly the text"
        elif _is_wordy(candidates[0]) and candidates[0].endswith("."):
            cause = "its first row seems to be a text, and not the columns' names"
        else:
            return candidates[0]
        raise InputError(f"{cause}. Give --text-column one of: {listed(self.columns)}.")

    def _holds_sentences(self, index: int) -> bool:
        cells = [row[index] for row in self.sample if _is_filled(row[index])]
        return sum(map(_is_wordy, cells)) * 4 > len(cells)

    def document(self, row: Row, text: str, default_id: str, reading: Reading) -> Document:
        if any(map(_is_filled, row[len(self.columns) :])):
            raise InputError("it has more cells than the header. Name each column, and quote each text.")
        values = dict(zip(self.columns, map(_plain, row), strict=False))
        if self.columns == _BATCH_COLUMNS and str(values["document"]).startswith('{"format"'):
            return from_dict(load_json(values["document"]))
        if isinstance(meta := values.get("meta"), str) and meta.startswith("{"):
            values["meta"] = load_json(meta)
        for column in (text, column_named(reading.id_column or "id", values)):
            if column and isinstance(number := values[column], int | float):
                values[column] = str(number).removesuffix(".0")
        return from_row(values, text, default_id, reading)


def _is_wordy(cell: Any) -> bool:
    return isinstance(cell, str) and (cell.strip().count(" ") > 2 or "。" in cell)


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
    for index, row in enumerate(rows[: full + 6]):
        is_named = column_named(reading.text_column or "text", map(str, row))
        is_data = index > full and any(_is_wordy(cell) and cell[-1] in ".!" for cell in row)
        if is_named and not is_data and (widths[index] > 1 or usual == 1):
            return index
    return full


def _under_header(rows: Iterable[Row], reading: Reading, sheet: str = "") -> Iterator[Table]:
    filled = (row for row in rows if any(map(_is_filled, row)))
    if not (first := list(islice(filled, _SAMPLE_ROWS))):
        return
    header, *sample = first[_header_index(first, reading) :]
    width = max(map(len, first)) if sheet else len(header)

    def cell(row: Row, place: int) -> Any:
        return row[place] if place < len(row) and row[place] is not None else ""

    places: dict[str, int] = {}
    for place in range(width):
        name = str(cell(header, place)).strip()
        # Spreadsheets keep empty columns beside a table.
        if name or any(_is_filled(cell(row, place)) for row in sample):
            places[name if name and name not in places else f"{name or 'column'} {place + 1}"] = place

    def narrowed(row: Row) -> Row:
        return [*(cell(row, place) for place in places.values()), *row[width:]]

    yield Table(list(places), list(map(narrowed, sample)), map(narrowed, chain(sample, filled)), sheet)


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
