"""What an annotated input gave, and a parse of its text must not lose."""

from dataclasses import replace

from hypotaxis.document import spans
from hypotaxis.document.arguments import in_likely_order, mirrored
from hypotaxis.document.layers import Edu, Relation
from hypotaxis.document.model import Document

TREE_PAIRS = "tree"
"""The convention of an RST-style `rels` file."""
TASK_ARGUMENTS = "exact arguments"
"""That of a CoNLL-2016 file, whose arguments are written back and scored with the edges that they have."""


def as_question(given: Document) -> Document:
    """What a model may see. A `rels` file's direction can give a sense away, so it orders no arguments."""
    if not is_from(given, "rels") or holds_tree_pairs(given) or not given.relations:
        return given
    sentences = spans.SpanIndex(given.sentences or ())
    return replace(given, relations=tuple(in_likely_order(r, given.text, sentences) for r in given.relations))


def carry_over(given: Document, parsed: Document, *, keeps_arguments: bool) -> Document:
    """The parse, with the input's tokens and lines, on which the writers put its predictions."""
    original, relations = given.original, parsed.relations
    if keeps_arguments and is_from(given, "rels") and relations:
        relations = tuple(map(_in_given_order, relations, given.relations or ()))
    elif original and not keeps_arguments:
        # These two describe the input's relations, which are gone.
        conventions = tuple(name for name in original.conventions if name not in (TREE_PAIRS, TASK_ARGUMENTS))
        original = replace(original, conventions=conventions)
    parsed = replace(parsed, tokens=given.tokens, syntax=given.syntax, language=given.language)
    return replace(parsed, relations=relations, original=original)


def _in_given_order(answer: Relation, given: Relation) -> Relation:
    if answer.arg1 == given.arg1:
        return answer
    return replace(answer, arg1=given.arg1, arg2=given.arg2, senses=tuple(map(mirrored, answer.senses)))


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
