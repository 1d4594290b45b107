"""Outlines, examples and counts, of raw texts or of annotated documents."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from hypotaxis.api.io import read_all
from hypotaxis.api.parser import Parser, default_parser
from hypotaxis.api.uses import ensure_tree
from hypotaxis.document import Document
from hypotaxis.document.label_names import Layer
from hypotaxis.errors import InputError, UsageError
from hypotaxis.progress import Report, ignore
from hypotaxis.uses.matches import make_query, search
from hypotaxis.uses.outline import Outline, find_outline
from hypotaxis.uses.statistics import count_labels
from hypotaxis.uses.tables import Row

Texts = str | Document | os.PathLike[str] | Iterable[str | Document]


def ensure_layer(
    document: Document, layer: Layer | None, parser: Callable[[], Parser], report: Report = ignore
) -> Document:
    """With no layer named, only a document that has neither is parsed, so that annotation stays pure."""
    if layer == "relations" and document.relations is None:
        parsed = parser().parse(document, only="relations", progress=report)
        return replace(document, relations=parsed.relations)
    if layer == "tree" or (layer is None and document.relations is None):
        return ensure_tree(document, parser, report)
    return document


def _prepared(texts: Texts, layer: Layer | None, parser: Parser | None) -> Iterator[Document]:
    if isinstance(texts, os.PathLike):
        texts = read_all(texts)
    for number, text in enumerate([texts] if isinstance(texts, str | Document) else texts):
        if not isinstance(text, str | Document):
            raise InputError(f"text {number} is a {type(text).__name__}. Give a str or a Document.")
        document = Document(text, str(number)) if isinstance(text, str) else text
        yield ensure_layer(document, layer, lambda: parser or default_parser())


def outline(text: str | Document, depth: int = 1, *, parser: Parser | None = None) -> Outline:
    """The central claim, and the main sentence of each part. A greater `depth` opens more."""
    if depth < 0:
        raise UsageError("the depth must be at least 0.")
    document = Document(text) if isinstance(text, str) else text
    return find_outline(ensure_tree(document, lambda: parser or default_parser()), depth)


def find(
    texts: Texts,
    label: str | Iterable[str] = (),
    *,
    layer: Layer | None = None,
    type: str | None = None,
    connective: str | None = None,
    min_confidence: float = 0,
    parser: Parser | None = None,
) -> Iterator[Row]:
    """A flat dict for each matching arc or relation, lazily. A `str` is a text, and a `Path` is read."""
    query = make_query(layer, [label] if isinstance(label, str) else label, type, connective, min_confidence)
    return search(_prepared(texts, query.layer, parser), query)


def stats(
    texts: Texts,
    by: str | None = None,
    *,
    layer: Layer | None = None,
    level: int = 3,
    parser: Parser | None = None,
) -> list[Row]:
    """A flat dict for each group and label, with its count and its rate. `by` is a key of `meta`."""
    return count_labels(_prepared(texts, layer, parser), by, layer, level)
