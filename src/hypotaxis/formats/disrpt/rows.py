"""The rows of a `rels` file, and the conventions that only all of them together show."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from hypotaxis.document import MAX_CHARACTERS
from hypotaxis.document.given import TREE_PAIRS
from hypotaxis.document.schemes import GUM_LABELS, normalize_sense, sense_at
from hypotaxis.errors import InputError
from hypotaxis.formats.disrpt.labels import UNIFIED, coarse_label, unified_label
from hypotaxis.formats.disrpt.quotes import Quote, quotes_of
from hypotaxis.formats.tabular import parse_runs

COLUMNS = (
    *("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "u1_raw", "u2_raw", "s1_toks", "s2_toks"),
    *("unit1_sent", "unit2_sent", "dir", "rel_type", "orig_label", "label"),
)
BLANK = "_"
UNIFIED_LABELS, COARSE_LABELS, FINE_LABELS = "unified labels", "coarse labels", "fine labels"
PREDICTED = "predicted labels"
"""A system changed `label`, and left the gold's `orig_label`."""

_ENOUGH_ROWS = 30
_REQUIRED = ("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "label")


@dataclass(frozen=True)
class Row:
    number: int
    line: str
    cells: dict[str, str]
    units: tuple[list[Quote], ...] = ()
    """Empty, if the row cannot be read."""
    sentences: tuple[Quote, ...] = ()
    problem: str | None = None

    @property
    def label(self) -> str:
        return self.cells.get("label", self.line.rpartition("\t")[2].strip()) or BLANK

    @property
    def source_labels(self) -> list[str]:
        own = self.cells.get("orig_label", "")
        labels = (self.label if own in ("", BLANK) else own).split(";")
        return [label.strip() for label in labels if label.strip() not in ("", BLANK)]

    @property
    def quotes(self) -> list[Quote]:
        return [*(quote for unit in self.units for quote in unit), *self.sentences]


def columns_of(header: str) -> tuple[str, ...]:
    columns = tuple(cell.strip().lower() for cell in header.split("\t"))
    if missing := [column for column in _REQUIRED if column not in columns]:
        raise InputError(f"its first line does not name the column {missing[0]}. Give it DISRPT's header.")
    return columns


def read_row(number: int, line: str, columns: tuple[str, ...]) -> Row:
    values = [cell.strip() for cell in line.split("\t")]
    # GUM's masked Reddit rows have all of 2025's columns, under a header that lacks two.
    is_wider = len(columns) < len(values) == len(COLUMNS) and values[-1]
    cells = dict(zip(COLUMNS if is_wider else columns, values, strict=False))

    def quotes(ranges: str, text: str) -> list[Quote] | None:
        return quotes_of(parse_runs(cells.get(ranges, ""), MAX_CHARACTERS, number), cells.get(text, ""))

    try:
        if len(values) < len(columns) or any(values[len(cells) :]):
            raise InputError(f"line {number} has {len(values)} columns, not {len(columns)}. Mend it.")
        first, second = (quotes(f"unit{n}_toks", f"unit{n}_txt") for n in "12")
        if not (first and second):
            raise InputError(f"line {number} has a unit whose text and token ranges don't agree. Mend it.")
        sentences = tuple(quote for n in "12" for quote in quotes(f"s{n}_toks", f"unit{n}_sent") or ())
    except InputError as error:
        return Row(number, line, cells, problem=str(error))
    return Row(number, line, cells, (first, second), sentences)


def label_conventions(rows: list[Row], columns: tuple[str, ...], name: str) -> list[str]:
    labelled = [row for row in rows if row.units and row.label != BLANK]
    is_tree = _is_tree([row for row in rows if row.units], name)
    if _share(row.label in UNIFIED for row in labelled) > 0.9 or (not labelled and "u1_raw" in columns):
        label_set = UNIFIED_LABELS
    elif (
        is_tree
        and _share(r.label in GUM_LABELS or r.label == r.cells.get("orig_label") for r in labelled) > 0.5
    ):
        label_set = FINE_LABELS
    else:
        label_set = COARSE_LABELS
    known = [row for row in labelled if any(_is_sense(s) or s in GUM_LABELS for s in row.source_labels)]
    is_predicted = _share(not _follows_source(row) for row in known) > 0.05
    return [label_set, *[TREE_PAIRS] * is_tree, *[PREDICTED] * is_predicted]


def _is_tree(rows: list[Row], name: str) -> bool:
    """The labels say so or, where they are hidden, the file's name, the relations' types or their units."""
    labels = [row.source_labels[0] for row in rows if row.source_labels]
    if _share(map(_is_sense, labels)) > 0.5 or ".pdtb." in name:
        return False
    return (
        bool(re.search(r"\.(e?rst|dep|sdrt)\.", name))
        or all(row.cells.get("rel_type", "none").lower() in ("none", "", BLANK) for row in rows)
        or any(label in GUM_LABELS or label == "attribution" for label in labels)
        or (len(rows) >= _ENOUGH_ROWS and _share(_overlaps(rows)) < 0.02)
    )


def _overlaps(rows: list[Row]) -> list[bool]:
    """Whether each unit reaches into the next. A tree's units don't, and the PDTB's arguments often do."""
    units = sorted({(row.cells["doc"], q.first, q.last) for row in rows for unit in row.units for q in unit})
    return [a[0] == b[0] and a[2] >= b[1] for a, b in pairwise(units)]


def _is_sense(label: str) -> bool:
    """In lower case and alone, `temporal` or `comparison` is a tree's label."""
    return label.lower() == "hypophora" or bool(
        sense_at(normalize_sense(label) if "." in label else label, 1)
    )


def _follows_source(row: Row) -> bool:
    forms = ((s.lower(), coarse_label(s, "gum"), unified_label(s)) for s in row.source_labels)
    return any(row.label.lower() in own for own in forms)


def _share(answers: Iterable[bool]) -> float:
    answers = list(answers)
    return sum(answers) / max(len(answers), 1)
