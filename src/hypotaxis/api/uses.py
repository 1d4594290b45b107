"""Chunks and summaries, of raw text or of an annotated document."""

from collections.abc import Callable
from dataclasses import replace

from hypotaxis.api.parser import Parser, default_parser
from hypotaxis.document import Document
from hypotaxis.errors import UsageError
from hypotaxis.progress import Report, ignore
from hypotaxis.uses.chunks import find_chunks
from hypotaxis.uses.excerpt import Excerpt
from hypotaxis.uses.summary import find_summary


def ensure_tree(document: Document, parser: Callable[[], Parser], report: Report = ignore) -> Document:
    """A document that has a tree needs no model. Any other keeps the EDUs and relations that it has."""
    if document.has_tree:
        return document
    parsed = parser().parse(document, keep="edus" if document.edus else None, progress=report)
    return replace(parsed, relations=document.relations) if document.relations else parsed


def _prepared(text: str | Document, max_words: int, parser: Parser | None) -> Document:
    if max_words < 1:
        raise UsageError("the limit must be at least 1.")
    return ensure_tree(Document(text) if isinstance(text, str) else text, lambda: parser or default_parser())


def chunk(
    text: str | Document,
    max_words: int,
    *,
    length: Callable[[str], int] | None = None,
    context: bool = False,
    parser: Parser | None = None,
) -> list[Excerpt]:
    """Cut a text where its discourse is loosest. With `length`, the limit is in that function's units."""
    return find_chunks(_prepared(text, max_words, parser), max_words, length, context=context)


def summarize(text: str | Document, max_words: int, *, parser: Parser | None = None) -> Excerpt | None:
    """The most central sentences that fit the limit, or None for an empty text."""
    return find_summary(_prepared(text, max_words, parser), max_words)
