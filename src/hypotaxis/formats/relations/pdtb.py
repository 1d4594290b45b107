"""The pipe-separated formats of PDTB 3 (34 columns) and PDTB 2 (48), over a separate raw text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import cast, get_args

from hypotaxis.document import Document, Relation, Span, spans
from hypotaxis.document.layers import RelationType
from hypotaxis.document.schemes import normalize_sense
from hypotaxis.errors import InputError
from hypotaxis.formats.tabular import numbered_lines

TYPE_NAMES = {
    name.lower(): name
    for name in ("Explicit", "Implicit", "AltLex", "AltLexC", "EntRel", "Hypophora", "NoRel")
}


@dataclass(frozen=True)
class _Columns:
    count: int
    connective: int
    inserted: int
    senses: tuple[int, ...]
    arg1: int
    arg2: int


_PDTB3 = _Columns(34, 1, 7, (8, 9, 11, 12), 14, 20)
_PDTB2 = _Columns(48, 3, 9, (11, 12, 13, 14), 22, 32)


def read(source: str, raw: str, name: str) -> Document:
    """The number of columns tells the two versions apart."""
    relations = []
    for number, line in numbered_lines(source):
        row = [cell.strip() for cell in line.split("|")]
        if len(row) < _PDTB3.count - 2:
            raise InputError(
                f"line {number} has {len(row)} fields, and PDTB has 34 or 48. Check that the file is whole."
            )
        columns = _PDTB2 if len(row) >= _PDTB2.count else _PDTB3
        parts = [parse_spans(row[i], number) for i in (columns.arg1, columns.arg2, columns.connective)]
        senses = [row[index] for index in columns.senses]
        relations.append(make_relation(raw, number, row[0], parts, senses, row[columns.inserted]))
    return Document(raw, name, relations=merge_senses(relations))


def parse_spans(cell: str, line: int) -> list[Span]:
    pieces = [re.fullmatch(r"\s*(\d{1,12})\.\.(\d{1,12})\s*", p) for p in cell.split(";") if p.strip()]
    if not all(pieces):
        raise InputError(f"line {line} has {cell[:40]!r} where spans like 10..25 belong. Mend it.")
    return [(int(piece[1]), int(piece[2])) for piece in pieces if piece]


def make_relation(
    text: str, line: int, kind: str, parts: list[list[Span]], senses: Iterable[str], inserted: str
) -> Relation:
    """`parts` holds the spans of Arg1, Arg2 and the connective."""
    kind = kind.strip().lower()
    if kind not in get_args(RelationType):
        choices = ", ".join(TYPE_NAMES.values())
        raise InputError(f"line {line} has the type {kind[:30]!r}. Use one of: {choices}.")
    for start, end in (span for part in parts for span in part):
        if not 0 <= start <= end <= len(text):
            raise InputError(
                f"line {line} has the span {start}..{end}, but the raw text has {len(text)} "
                "characters. Check that it is the right text, and its --encoding."
            )
    arg1, arg2, connective = (spans.trim_all(text, part) for part in parts)
    is_inserted = kind == "implicit" and inserted.strip() not in ("", "_")
    return Relation(
        cast(RelationType, kind),
        arg1,
        arg2,
        named_senses(senses, kind),
        connective,
        inserted.strip() if is_inserted else None,
    )


def named_senses(cells: Iterable[str], kind: str) -> tuple[str, ...]:
    """Some corpora repeat the type where a relation has no sense."""
    named = (normalize_sense(cell) for cell in cells if cell.strip().lower() not in ("", "_", kind, "norel"))
    return tuple(dict.fromkeys(named))


def merge_senses(relations: Iterable[Relation]) -> tuple[Relation, ...]:
    """GDTB and DISRPT repeat a relation for its second sense; it is still one relation."""
    merged: dict[object, Relation] = {}
    for relation in relations:
        key = (relation.type, relation.arg1, relation.arg2, relation.connective)
        first = merged.setdefault(key, relation)
        merged[key] = replace(first, senses=tuple(dict.fromkeys(first.senses + relation.senses)))
    return tuple(merged.values())


def write(document: Document, *, version: int = 3) -> str:
    columns = _PDTB3 if version == 3 else _PDTB2
    lines = []
    for relation in document.relations or ():
        row = [""] * columns.count
        row[0] = TYPE_NAMES[relation.type]
        row[columns.inserted] = relation.implicit_connective or ""
        for index, sense in zip(columns.senses, relation.senses, strict=False):
            row[index] = sense
        parts = (relation.connective, relation.arg1, relation.arg2)
        for index, part in zip((columns.connective, columns.arg1, columns.arg2), parts, strict=True):
            row[index] = ";".join(f"{start}..{end}" for start, end in part)
            if version == 2:
                row[index + 2] = " ".join(document.text[start:end] for start, end in part)
        position = str(relation.arg2[0][0]) if relation.arg2 else ""
        if relation.type == "explicit":
            words = " ".join(document.text[start:end] for start, end in relation.connective)
            row[7 if version == 3 else 8] = words.lower()
        if version == 3:
            row[31] = row[columns.connective] or position
        elif not relation.connective:
            row[6] = position
        lines.append("|".join(spans.one_line(cell).replace("|", "¦") for cell in row) + "\n")
    return "".join(lines)
