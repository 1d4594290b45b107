"""A text's headings, and the parts of Markdown that are not prose."""

import re
from dataclasses import dataclass, replace

from hypotaxis.document import Block, Document
from hypotaxis.document.spans import Span, trim
from hypotaxis.text.layout import FENCES, HEADING, LINE, TABLE_RULE, find_paragraphs
from hypotaxis.text.markdown import blocks_if_markdown, heading_words

_UNDERLINE = re.compile(r"={3,}|-{3,}")
_FRONT_MATTER = re.compile(r"---\r?\n\w[\w -]*:.{0,5000}?\n---(?=\r?\n)", re.DOTALL)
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


@dataclass(frozen=True)
class Sections:
    headings: list[Span]
    are_marked: bool
    """Whether Markdown marks the headings. If not, they are short paragraphs that end in no punctuation."""
    verbatim: list[Span]
    """Front matter, fenced code and tables."""


def find_sections(text: str) -> Sections:
    front = _FRONT_MATTER.match(text)
    headings: list[Span] = []
    verbatim = [front.span()] if front else []
    fence_start = None
    for paragraph in find_paragraphs(text):
        found = LINE.finditer(text, max(paragraph[0], front.end() if front else 0), paragraph[1])
        lines = [trim(text, *line.span()) for line in found]
        for row, (start, end) in enumerate(lines):
            if text.startswith(FENCES, start):
                verbatim += [] if fence_start is None else [(fence_start, end)]
                fence_start = start if fence_start is None else None
            elif fence_start is not None:
                continue
            elif HEADING.match(text, start, end):
                headings.append((start, end))
            elif row == 1 and _UNDERLINE.fullmatch(text, start, end) and not HEADING.match(text, lines[0][0]):
                headings.append((lines[0][0], end))
            elif row and TABLE_RULE.fullmatch(text, start, end):
                verbatim.append((lines[row - 1][0], paragraph[1]))
                break
    return Sections(headings or _unmarked_headings(text), bool(headings), verbatim)


def _unmarked_headings(text: str) -> list[Span]:
    return [
        (start, end)
        for start, end in find_paragraphs(text)[:-1]
        if end - start < _LONGEST_HEADING and LINE.fullmatch(text, start, end)
        if text[start].isalnum() and not text[start].islower() and text[end - 1].isalnum()
    ]
