"""Chunks and summaries, of raw text or of an annotated document."""

from collections.abc import Callable
from dataclasses import replace

from hypotaxis.api.parser import Parser, default_parser
from hypotaxis.document import Document
from hypotaxis.model.system import Keep
from hypotaxis.progress import Report, ignore
from hypotaxis.uses.chunks import Limit, find_chunks
from hypotaxis.uses.chunks.limit import TokenizerSource
from hypotaxis.uses.excerpt import Excerpt
from hypotaxis.uses.summary import find_summary


def ensure_tree(
    document: Document,
    parser: Callable[[], Parser],
    report: Report = ignore,
    *,
    scheme: str | None = None,
    language: str | None = None,
) -> Document:
    """A document that has a tree needs no model. Any other keeps the EDUs and relations that it has."""
    if document.has_tree:
        return document
    keep: Keep | None = "edus" if document.edus else None
    result = parser().parse(document, keep=keep, scheme=scheme, language=language, progress=report)
    return replace(result, relations=document.relations) if document.relations else result


def parsed(text: str | Document, parser: Parser | None) -> Document:
    return ensure_tree(Document(text) if isinstance(text, str) else text, lambda: parser or default_parser())


def chunk(
    text: str | Document,
    max_words: int | None = None,
    *,
    max_chars: int | None = None,
    max_tokens: int | None = None,
    tokenizer: TokenizerSource | None = None,
    overlap: int = 0,
    length: Callable[[str], int] | None = None,
    context: bool = False,
    parser: Parser | None = None,
) -> list[Excerpt]:
    """Cut a text where its discourse is loosest, within one of the three limits.

    The limit holds for each chunk's `text_with_context`, and `overlap` is in its units. `tokenizer` is a
    name on the Hugging Face hub, a tokenizer.json or a tokenizer. With `length`, that function counts.
    """
    limit = Limit.from_options(max_words, max_chars, max_tokens, tokenizer, overlap, length)
    return find_chunks(parsed(text, parser), limit, context=context)


def summarize(text: str | Document, max_words: int, *, parser: Parser | None = None) -> Excerpt | None:
    """The most central sentences that fit the limit, or None for an empty text."""
    limit = Limit(max_words)
    return find_summary(parsed(text, parser), limit.size)
