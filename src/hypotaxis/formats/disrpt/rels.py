"""Reading DISRPT's `rels`: a pair of units a row, with the sentences around them but not the whole text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

from hypotaxis.document import Document, Relation, Span, spans
from hypotaxis.document.arguments import in_likely_order
from hypotaxis.document.given import TREE_PAIRS
from hypotaxis.document.layers import Original, RelationType
from hypotaxis.errors import InputError, warn
from hypotaxis.formats.disrpt import directions
from hypotaxis.formats.disrpt.labels import sense_of
from hypotaxis.formats.disrpt.quotes import QuotedText
from hypotaxis.formats.disrpt.rows import PREDICTED, Row, columns_of, label_conventions, read_row
from hypotaxis.formats.relations.pdtb import TYPE_NAMES, merge_senses, named_senses
from hypotaxis.formats.tabular import numbered_lines

_MOST_WARNINGS = 5


class Table:
    """One document's rows, and the text that they quote."""

    def __init__(self, header: str, rows: list[Row]) -> None:
        self.header, self.rows = header, rows
        self.quoted = QuotedText(quote for row in rows for quote in row.quotes)

    @cached_property
    def sentences(self) -> spans.SpanIndex:
        text = self.quoted.text
        edges = {edge for row in self.rows for quote in row.sentences for edge in self.quoted.places[quote]}
        cuts = sorted({0, len(text), *edges}) if edges else []
        return spans.SpanIndex(spans.trim_all(text, zip(cuts, cuts[1:], strict=False)))

    def units(self, row: Row) -> list[tuple[Span, ...]]:
        return [tuple(self.quoted.places[quote] for quote in unit) for unit in row.units]

    def likely(self, row: Row) -> Relation:
        """The row's pair, as far as its text and type show."""
        kind = row.cells.get("rel_type", "").lower()
        first, second = self.units(row)
        pair = Relation(cast(RelationType, kind if kind in TYPE_NAMES else "implicit"), first, second)
        return in_likely_order(pair, self.quoted.text, self.sentences)

    def relation(self, row: Row, conventions: Sequence[str]) -> Relation:
        pair, (first, second) = self.likely(row), self.units(row)
        if TREE_PAIRS in conventions:
            senses = (row.label,) if PREDICTED in conventions else tuple(row.source_labels)
            is_arg1_first: bool | None = row.cells.get("dir") != "1>2"
        else:
            labels = [sense_of(row.label)] if PREDICTED in conventions else map(sense_of, row.source_labels)
            senses = named_senses(labels, pair.type) if pair.type != "hypophora" else ()
            known = (name for name in (directions.BY_SENSE, directions.BY_ARGUMENT) if name in conventions)
            is_arg1_first = next((directions.is_arg1_first(row, name) for name in known), None)
        if is_arg1_first is not None:
            pair = replace(
                pair, arg1=first if is_arg1_first else second, arg2=second if is_arg1_first else first
            )
        return replace(pair, senses=senses)

    def relations(self, conventions: Sequence[str]) -> tuple[Relation, ...]:
        return merge_senses(self.relation(row, conventions) for row in self.rows if row.units)


def table_of(document: Document) -> Table | None:
    """The rows that the document was read from, if it was, and still has their text."""
    if not (document.original and document.original.format == "rels" and document.original.lines):
        return None
    header, *lines = document.original.lines
    columns = columns_of(header)
    table = Table(header, [read_row(number, line, columns) for number, line in enumerate(lines, 2)])
    return table if table.quoted.text == document.text else None


def read(source: str, name: str) -> Iterator[Document]:
    lines = numbered_lines(source)
    header = next(lines, (0, ""))[1]
    columns = columns_of(header)
    rows = [read_row(number, line, columns) for number, line in lines]
    _report_problems(rows, name)
    positions = _positions(rows, name)
    tables = {key: Table(header, [rows[index] for index in own]) for key, own in positions.items()}
    conventions = label_conventions(rows, columns, name)
    if TREE_PAIRS not in conventions:
        guesses = [(r, t.likely(r).arg1 == t.units(r)[0]) for t in tables.values() for r in t.rows if r.units]
        conventions += directions.conventions(guesses)
    is_mixed = any(own[-1] - own[0] >= len(own) for own in positions.values())
    if not rows:
        yield Document("", name, relations=())
    for key, table in tables.items():
        own = (header, *(row.line for row in table.rows))
        yield Document(
            table.quoted.text,
            key,
            sentences=tuple(table.sentences.spans) or None,
            tokens=tuple(table.quoted.tokens.values()) or None,
            relations=table.relations(conventions),
            original=Original("rels", own, tuple(conventions), tuple(positions[key]) if is_mixed else ()),
        )


def _positions(rows: list[Row], name: str) -> dict[str, list[int]]:
    """Those of each document's rows. A row that names no readable document stays with its neighbour."""
    names = dict.fromkeys(row.cells["doc"] for row in rows if row.units)
    positions, key = defaultdict(list), next(iter(names), name)
    for index, row in enumerate(rows):
        key = row.cells["doc"] if row.cells.get("doc") in names else key
        positions[key].append(index)
    return positions


def _report_problems(rows: list[Row], name: str) -> None:
    problems = [row.problem for row in rows if row.problem]
    if rows and len(problems) == len(rows):
        raise InputError(problems[0])
    for problem in problems[:_MOST_WARNINGS]:
        warn(f"{name}: {problem} Until then the row is copied, but gets no prediction.")
    if len(problems) > _MOST_WARNINGS:
        warn(f"{name}: {len(problems) - _MOST_WARNINGS} more rows cannot be read.")
    known = {*TYPE_NAMES, "none", "_", ""}
    if odd := next((r for r in rows if r.units and r.cells.get("rel_type", "").lower() not in known), None):
        kind = odd.cells["rel_type"][:30]
        warn(f"{name}: line {odd.number} has the unknown rel_type {kind!r}, which is read as implicit.")
    if uneven := [row.number for row in rows if not all(quote.is_counted for quote in row.quotes)]:
        others = f" (and {len(uneven) - 1} more)" if len(uneven) > 1 else ""
        warn(
            f"{name}: line {uneven[0]}{others} quotes more or fewer words than it numbers, so its units are "
            "found by their characters. Unless the text is unspaced, check its ranges."
        )
