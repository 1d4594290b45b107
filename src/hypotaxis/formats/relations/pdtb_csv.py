"""Potts's CSV of PDTB 2. It quotes each relation's words, but holds no whole text."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator

from hypotaxis.document import MAX_CHARACTERS, Document
from hypotaxis.errors import InputError, warn
from hypotaxis.formats.relations.pdtb import make_relation, merge_senses, parse_spans

_PARTS = ("arg1", "arg2", "connective")
_SENSES = ("connheadsemclass1", "connheadsemclass2", "conn2semclass1", "conn2semclass2")
_REQUIRED = (
    "relation",
    "section",
    "filenumber",
    *(f"{part}_{kind}" for part in _PARTS for kind in ("spanlist", "rawtext")),
)


def read(source: str, name: str) -> Iterator[Document]:
    first_line = source.lstrip().partition("\n")[0]
    table = csv.reader(io.StringIO(source, newline=""), delimiter=max(",;\t", key=first_line.count))
    rows = defaultdict(list)
    try:
        filled = (cells for cells in table if "".join(cells).strip())
        header = [cell.strip().lower() for cell in next(filled, [])]
        if missing := [column for column in _REQUIRED if column not in header]:
            raise InputError(
                f"its first line does not name the column {missing[0]}. Check that this is pdtb2.csv."
            )
        for cells in filled:
            if len(cells) < len(header):
                raise InputError(f"line {table.line_num} has too few fields. Check that the file is whole.")
            row = dict(zip(header, cells, strict=False))
            rows[f"wsj_{row['section'].strip():0>2}{row['filenumber'].strip():0>2}"].append(
                (table.line_num, row)
            )
    except csv.Error as error:
        raise InputError(f"line {table.line_num}: {error}. Check its quotes.") from None
    for key, own in rows.items():
        yield _document(key, own)


def _document(name: str, rows: list[tuple[int, dict[str, str]]]) -> Document:
    """Each quoted piece is put at its offsets, and spaces fill what no relation quotes."""
    characters: list[str] = []
    for number, row in rows:
        for part in _PARTS:
            quoted = row[f"{part}_rawtext"].replace("\r\n", "\n")
            for start, end in parse_spans(row[f"{part}_spanlist"], number):
                if not start <= end <= MAX_CHARACTERS:
                    raise InputError(f"line {number} has the impossible span {start}..{end}. Mend it.")
                characters += " " * (end - len(characters))
                quoted = quoted.lstrip()
                characters[start:end], quoted = (
                    quoted[: end - start].ljust(end - start),
                    quoted[end - start :],
                )
            if quoted.strip():
                warn(f"{name}: an argument's text is longer than its spans, and is cut to them.")
    text = "".join(characters)
    relations = [
        make_relation(
            text,
            number,
            row["relation"],
            [parse_spans(row[f"{part}_spanlist"], number) for part in _PARTS],
            [row.get(column, "") for column in _SENSES],
            row.get("conn1", ""),
        )
        for number, row in rows
    ]
    return Document(text, name, relations=merge_senses(relations))
