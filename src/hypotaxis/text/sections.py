"""A document's blocks, whether a reader gave them or they are still to be found in its text."""

from dataclasses import replace

from hypotaxis.document import Block, Document
from hypotaxis.text.layout import LINE, find_paragraphs
from hypotaxis.text.markdown import blocks_if_markdown, heading_words

_LONGEST_HEADING = 120


def marked_blocks(document: Document) -> tuple[Block, ...] | None:
    """The document's own blocks, or else those of the Markdown in its text, if there is any."""
    return blocks_if_markdown(document.text) if document.blocks is None else document.blocks


def blocks_of(document: Document) -> tuple[Block, ...]:
    """The marked blocks, or else paragraphs. If none is a heading, some are guessed, with no level."""
    text, blocks = document.text, marked_blocks(document)
    if blocks is None:
        blocks = tuple(Block(*span) for span in find_paragraphs(text))
    if any(block.kind == "heading" for block in blocks):
        return blocks
    guessed = (replace(b, kind="heading") if _looks_like_heading(text, b) else b for b in blocks[:-1])
    return (*guessed, *blocks[-1:])


def heading_text(document: Document, heading: Block) -> str:
    return heading_words(document.text[heading.start : heading.end])


def _looks_like_heading(text: str, block: Block) -> bool:
    """A short paragraph that ends in no punctuation."""
    start, end = block.span
    is_short = end - start < _LONGEST_HEADING and LINE.fullmatch(text, start, end)
    opens = text[start].isalnum() and not text[start].islower()
    return bool(block.kind == "paragraph" and is_short and opens and text[end - 1].isalnum())
