"""What an annotated input gave, and a parse of its text must not lose."""

from dataclasses import replace

from hypotaxis.document import spans
from hypotaxis.document.layers import Edu
from hypotaxis.document.model import Document

TREE_PAIRS = "tree"
"""The convention of an RST-style `rels` file."""


def carry_over(given: Document, parsed: Document, *, keeps_arguments: bool) -> Document:
    """The parse, with the input's tokens and lines, on which the writers put its predictions."""
    original = given.original
    if is_from(given, "conll16") and not keeps_arguments:
        # All that it says is that the arguments are the task's own.
        original = None
    return replace(parsed, tokens=given.tokens, syntax=given.syntax, original=original)


def is_from(document: Document, *formats: str) -> bool:
    return document.original is not None and document.original.format in formats


def holds_tree_pairs(document: Document) -> bool:
    """Whether its relations are arcs: Arg1 is the head, Arg2 the dependent, and the sense a tree's label."""
    return document.original is not None and TREE_PAIRS in document.original.conventions


def units_of_pairs(document: Document) -> tuple[Edu, ...]:
    """The text, cut wherever a sentence or a piece of an argument has an edge."""
    pieces = [span for relation in document.relations or () for span in relation.arg1 + relation.arg2]
    edges = {edge for span in (*pieces, *(document.sentences or ())) for edge in span}
    cuts = sorted({0, len(document.text), *edges})
    return tuple(Edu(*span) for span in spans.trim_all(document.text, zip(cuts, cuts[1:], strict=False)))
