"""Scoring where a side is a `rels` file, which has only some sentences, and pairs in place of a tree."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from hypotaxis.document import Document, Relation, Span, spans
from hypotaxis.document.alignment import VisibleOffsets
from hypotaxis.document.given import holds_tree_pairs, is_from
from hypotaxis.errors import InputError
from hypotaxis.evaluation.counts import Counts, add
from hypotaxis.formats.disrpt.labels import unified_label
from hypotaxis.formats.disrpt.rels import Table, table_of
from hypotaxis.formats.disrpt.rels_writer import label_in, label_set_of, pairs_of, row_labels, senses_of
from hypotaxis.formats.disrpt.rows import BLANK
from hypotaxis.formats.relations.pdtb import merge_senses
from hypotaxis.formats.tabular import tokenize

Move = Callable[[tuple[Span, ...]], tuple[Span, ...]]
Labelled = list[tuple[frozenset[tuple[Span, ...]], str]]


def count_rows(counts: Counts, gold: Document, predicted: Document) -> tuple[Document, Document] | None:
    """Counts the right labels, and gives the two sides' pairs on one text. None, if neither has rows."""
    sides, tables = (gold, predicted), (table_of(gold), table_of(predicted))
    if not (table := tables[0] or tables[1]):
        return None
    leading = sides[tables[0] is None]
    of_tree = holds_tree_pairs(leading)
    text, moves = _on_one_text(sides, tables)
    if not all(_has_pairs(side, of_tree=of_tree) for side in sides):
        return Document(text), Document(text)
    pairs = [
        [
            replace(pair, arg1=move(pair.arg1), arg2=move(pair.arg2))
            for pair in pairs_of(side, of_tree=of_tree)
        ]
        for side, move in zip(sides, moves, strict=True)
    ]
    answers, guesses = (
        _labelled(*values, label_set_of(leading)) for values in zip(sides, tables, moves, pairs, strict=True)
    )
    _count_labels(counts, answers, guesses)
    if of_tree:
        return Document(text), Document(text)
    first, second = (_as_in_rows(own, has_types="rel_type" in table.header) for own in pairs)
    return Document(text, relations=first), Document(text, relations=second)


def has_no_row(document: Document, others: Iterable[Document]) -> bool:
    """Whether the others are a `rels` file that would not show this document."""
    other = next(iter(others), None)
    if other is None or not is_from(other, "rels"):
        return False
    return not any(pairs_of(document, of_tree=holds_tree_pairs(other)))


def _has_pairs(document: Document, *, of_tree: bool) -> bool:
    if holds_tree_pairs(document):
        return of_tree
    return document.has_tree if of_tree else document.relations is not None


def _count_labels(counts: Counts, answers: Labelled, guesses: Labelled) -> None:
    """Row by row, as DISRPT's scorer does, if the two sides have the same rows."""
    if [units for units, _ in answers] != [units for units, _ in guesses]:
        by_units = defaultdict(list)
        for units, label in guesses:
            by_units[units].append(label)
        guesses = [(units, (by_units[units] or [BLANK]).pop(0)) for units, _ in answers]
    for (_, answer), (_, guess) in zip(answers, guesses, strict=True):
        if answer != BLANK:
            add(counts, ("rels",), 1, guess != BLANK, guess == answer)
            add(counts, ("rels_unified",), 1, 0, _unified(guess) == _unified(answer))


def _unified(label: str) -> str:
    return unified_label(label) or label


def _as_in_rows(pairs: list[Relation], *, has_types: bool) -> tuple[Relation, ...]:
    """A `rels` file may not say which unit is Arg1, nor before 2025 what type a relation has."""
    return merge_senses(
        Relation(p.type if has_types else "implicit", min(p.arg1, p.arg2), max(p.arg1, p.arg2), p.senses)
        for p in pairs
    )


def _labelled(
    document: Document, table: Table | None, move: Move, pairs: list[Relation], label_set: str
) -> Labelled:
    """The units and label of each row that the document has, or would be written with."""
    if table and (labels := row_labels(document, table)) is not None:
        is_other = label_set_of(document) != label_set
        return [
            (
                frozenset(map(move, table.units(row))),
                label_in(label_set, label, document.scheme) if is_other else label,
            )
            for row, label in zip(table.rows, labels, strict=True)
        ]
    return [
        (frozenset((pair.arg1, pair.arg2)), label_in(label_set, sense, document.scheme))
        for pair in pairs
        for sense in senses_of(pair)
    ]


def _on_one_text(
    sides: tuple[Document, Document], tables: tuple[Table | None, Table | None]
) -> tuple[str, list[Move]]:
    """The text of the side that has the whole, or else all that the two quote."""
    if sides[0].text == sides[1].text:
        text, tokens = sides[0].text, {}
    elif tables[0] and tables[1]:
        quoted = Table("", tables[0].rows + tables[1].rows).quoted
        text, tokens = quoted.text, quoted.tokens
    else:
        whole = sides[tables[0] is not None]
        text, tokens = whole.text, dict(enumerate(tokenize(whole).spans))
    return text, [_move(side, table, text, tokens) for side, table in zip(sides, tables, strict=True)]


def _move(document: Document, table: Table | None, text: str, tokens: dict[int, Span]) -> Move:
    """Each stretch that the rows quote is sought at its token numbers, and else after the one before."""
    if table is None or document.text == text:
        return lambda part: spans.merge(text, part)
    source, target, visible = VisibleOffsets(document.text), VisibleOffsets(text), "".join(text.split())
    stretches, shifts, end = [], [], 0
    for first, span in table.quoted.stretches():
        own = "".join(document.text[slice(*span)].split())
        start = target.count(tokens[first][0]) if first in tokens else end
        if not visible.startswith(own, start) and (start := visible.find(own, end)) < 0:
            raise InputError(
                f"the texts differ: the other one lacks the quoted {document.text[slice(*span)][:40]!r}. "
                "Use annotations of one and the same text."
            )
        stretches.append(span)
        shifts.append(start - source.count(span[0]))
        end = start + len(own)
    index = spans.SpanIndex(stretches)

    def move(part: tuple[Span, ...]) -> tuple[Span, ...]:
        pieces = (
            (source.counts((max(start, index.starts[i]), min(end, index.ends[i]))), shifts[i])
            for start, end in part
            for i in index.touching((start, end))
        )
        return spans.merge(text, (target.span((a + shift, b + shift)) for (a, b), shift in pieces))

    return move
