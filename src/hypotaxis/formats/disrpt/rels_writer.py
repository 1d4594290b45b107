"""Writing `rels`: the input's own rows with their labels predicted, or else a row for each pair."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from hypotaxis.document import Document, Relation, Span, spans
from hypotaxis.document.given import TREE_PAIRS, holds_tree_pairs
from hypotaxis.document.ranges import format_ranges, runs
from hypotaxis.document.schemes import is_same_unit
from hypotaxis.errors import warn
from hypotaxis.formats.disrpt.directions import direction
from hypotaxis.formats.disrpt.labels import UNIFIED, coarse_label, unified_label
from hypotaxis.formats.disrpt.quotes import GAP
from hypotaxis.formats.disrpt.rels import Table, table_of
from hypotaxis.formats.disrpt.rows import (
    BLANK,
    COARSE_LABELS,
    COLUMNS,
    FINE_LABELS,
    UNIFIED_LABELS,
    Row,
    columns_of,
)
from hypotaxis.formats.tabular import tokenize

_LAYOUTS = {2025: COLUMNS, 2023: tuple(c for c in COLUMNS if c not in ("u1_raw", "u2_raw", "rel_type"))}


class RelsFile:
    """Without a year, the file has the layout of its first document's input, and else the latest."""

    def __init__(self, year: int | None = None) -> None:
        self._year, self._header = year, ""
        self._waiting: list[tuple[int, str]] = []

    def add(self, document: Document) -> str:
        table = table_of(document)
        opening = ""
        if not self._header:
            self._header = (
                table.header if table and not self._year else "\t".join(_LAYOUTS[self._year or 2025])
            )
            opening = f"{self._header}\n"
        columns = columns_of(self._header)
        given = document.original
        if table and given and (labels := row_labels(document, table, self._year)) is not None:
            is_tree = TREE_PAIRS in given.conventions
            is_same = columns_of(table.header) == columns and not self._year
            lines = [
                _relabelled(row, label)
                if is_same or not row.units
                else _line(_filled(row, label, is_tree), columns)
                for row, label in zip(table.rows, labels, strict=True)
            ]
            if len(given.positions) == len(lines):
                opening += self.finish() if 0 in given.positions else ""
                self._waiting += zip(given.positions, lines, strict=True)
                return opening
        else:
            label_set = UNIFIED_LABELS if "u1_raw" in columns else COARSE_LABELS
            lines = [_line(cells, columns) for cells in _new_rows(document, table, label_set)]
        return opening + self.finish() + "".join(lines)

    def finish(self) -> str:
        """The rows of documents that the input had mixed, in its order."""
        waiting, self._waiting = self._waiting, []
        return "".join(line for _, line in sorted(waiting))


def write(document: Document, *, year: int | None = None) -> str:
    file = RelsFile(year)
    return file.add(document) + file.finish()


def row_labels(document: Document, table: Table, year: int | None = None) -> list[str] | None:
    """The label of each of the input's rows, or None if the document's pairs are no longer those."""
    conventions = document.original.conventions if document.original else ()
    read, now = (
        {_key(r): r for r in side} for side in (table.relations(conventions), document.relations or ())
    )
    if document.relations is None or read.keys() != now.keys():
        return None
    label_set = label_set_of(document) if year is None else UNIFIED_LABELS if year > 2023 else COARSE_LABELS
    # A row that could not be read must not pass its gold label off as a prediction.
    is_parsed = any(relation.confidence is not None for relation in document.relations)
    labels = []
    for row in table.rows:
        if not row.units:
            labels.append(BLANK if is_parsed else row.label)
            continue
        key = _key(table.relation(row, conventions))
        if is_parsed or now[key].senses != read[key].senses:
            labels.append(label_in(label_set, senses_of(now[key])[0], document.scheme))
        elif year and (label_set == UNIFIED_LABELS) != (
            row.label in UNIFIED and UNIFIED_LABELS in conventions
        ):
            labels.append(label_in(label_set, (row.source_labels or [BLANK])[0], document.scheme))
        else:
            labels.append(row.label)
    return labels


def label_set_of(document: Document) -> str:
    conventions = document.original.conventions if document.original else ()
    return next((name for name in (FINE_LABELS, COARSE_LABELS) if name in conventions), UNIFIED_LABELS)


def label_in(label_set: str, label: str, scheme: str) -> str:
    if label_set == FINE_LABELS or label == BLANK:
        return label
    if label_set == COARSE_LABELS:
        return coarse_label(label, scheme)
    if (unified := unified_label(label)) is None:
        warn(f"the label {label!r} has no known place among DISRPT's 17, and is written as it is.")
    return unified or label


def senses_of(relation: Relation) -> tuple[str, ...]:
    return relation.senses or ("hypophora" if relation.type == "hypophora" else BLANK,)


def _key(relation: Relation) -> Hashable:
    return relation.type, relation.arg1, relation.arg2


def _relabelled(row: Row, label: str) -> str:
    cells = row.line.split("\t")
    if label != row.label:
        cells[list(row.cells).index("label") if "label" in row.cells else -1] = spans.one_line(label)
    return "\t".join(cells) + "\n"


def _filled(row: Row, label: str, is_tree: bool) -> dict[str, str]:
    cells = row.cells
    missing = {"u1_raw": cells["unit1_txt"], "u2_raw": cells["unit2_txt"], "orig_label": row.label}
    return missing | {"rel_type": "none" if is_tree else "implicit"} | cells | {"label": label}


def _line(cells: dict[str, str], columns: tuple[str, ...]) -> str:
    return "\t".join(spans.one_line(cells.get(column, BLANK)) for column in columns) + "\n"


def pairs_of(document: Document, *, of_tree: bool) -> Iterator[Relation]:
    """The relations or arcs that get a row, with the connective inside its unit."""
    for relation in (
        _arcs(document) if of_tree and not holds_tree_pairs(document) else document.relations or ()
    ):
        if relation.type not in ("entrel", "norel") and relation.arg1 and relation.arg2:
            arg1, arg2 = (
                spans.merge(document.text, p) for p in (relation.arg1, relation.arg2 + relation.connective)
            )
            yield Relation(relation.type, arg1, arg2, relation.senses)


def _new_rows(document: Document, table: Table | None, label_set: str) -> Iterator[dict[str, str]]:
    """From the PDTB-style relations or, in a document without that layer, from the tree's arcs."""
    tokens, sentences = tokenize(document), spans.SpanIndex(document.sentences or ())
    numbers: Sequence[int] = range(len(tokens.spans))
    if table and list(table.quoted.tokens.values()) == tokens.spans:
        numbers = list(table.quoted.tokens)
    forms = dict(zip(numbers, tokens.forms, strict=True))

    def quote(parts: Sequence[Span]) -> tuple[str, str]:
        own = [numbers[index] for index in tokens.touching_any(parts)]
        pieces = (" ".join(forms[number] for number in range(a, b + 1)) for a, b in runs(own))
        return format_ranges(own), f" {GAP} ".join(pieces)

    is_tree = document.relations is None or holds_tree_pairs(document)
    for pair in pairs_of(document, of_tree=is_tree):
        row = {"doc": document.id, "rel_type": "none" if is_tree else pair.type}
        for number, unit in enumerate(sorted((pair.arg1, pair.arg2)), 1):
            around = [sentences.spans[index] for index in sentences.touching_any(unit)] or list(unit)
            row[f"unit{number}_toks"], row[f"unit{number}_txt"] = quote(unit)
            row[f"s{number}_toks"], row[f"unit{number}_sent"] = quote(around)
            row[f"u{number}_raw"] = f" {GAP} ".join(document.text[start:end] for start, end in unit)
        for sense in senses_of(pair):
            yield row | {
                "dir": direction("" if is_tree else sense, pair.arg1 <= pair.arg2),
                "orig_label": sense,
                "label": label_in(label_set, sense, document.scheme),
            }


def _arcs(document: Document) -> Iterator[Relation]:
    """Each arc as a pair whose Arg1 is the head. The pieces of one unit are put together."""
    edus = document.edus or ()
    owner = list(range(len(edus)))
    pieces = defaultdict(list)
    for index, edu in enumerate(edus):
        if edu.head is not None and is_same_unit(edu.relation):
            owner[index] = owner[edu.head]
        pieces[owner[index]].append(edu.span)
    for index, edu in enumerate(edus):
        if edu.head is not None and owner[index] == index:
            yield Relation(
                "implicit", tuple(pieces[owner[edu.head]]), tuple(pieces[index]), (edu.relation or "_",)
            )
