"""A document's tree, seen a sentence at a time."""

import re
from dataclasses import dataclass

from hypotaxis.document import Block, Document, Span, nodes, spans
from hypotaxis.document.layers import VERBATIM_KINDS
from hypotaxis.text.sections import blocks_of, heading_text
from hypotaxis.text.units import document_units

_MARKERS = re.compile(r"(?:(?:[-*+•]|\d{1,3}[.)])[ \t]+|>[ \t]*)+(?=\S)")


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span
    """Without the marks that make it a heading, an item or a quotation."""
    edus: range
    head: int
    """The EDU that is nearest to the root."""
    parent: int | None
    """The sentence that this one attaches to."""
    block: Block

    @property
    def is_prose(self) -> bool:
        return self.block.kind not in (*VERBATIM_KINDS, "heading")

    def clipped(self, span: Span) -> Span:
        return max(span[0], self.span[0]), min(span[1], self.span[1])


def title_of(sentences: list[Sentence]) -> Block | None:
    """A heading that comes before all prose."""
    first = next((s.block for s in sentences if s.block.kind not in VERBATIM_KINDS), None)
    return first if first and first.kind == "heading" else None


def sentences_of(document: Document) -> list[Sentence]:
    edus = document.edus or ()
    if not edus:
        return []
    sentence_of: list[int] = document_units(document).sentence.tolist()
    heads = {sentence_of[index]: index for index in reversed(nodes.heads_first(edus))}
    firsts = [0, *(i for i in range(1, len(edus)) if sentence_of[i] != sentence_of[i - 1])]
    blocks = blocks_of(document) or (Block(0, len(document.text)),)
    places = spans.SpanIndex(block.span for block in blocks)
    found = []
    for number, (first, end) in enumerate(zip(firsts, [*firsts[1:], len(edus)], strict=True)):
        above = edus[heads[number]].head
        parent = None if above is None else sentence_of[above]
        span = edus[first].start, edus[end - 1].end
        block = blocks[places.at(span[1] - 1)]
        found.append(
            Sentence(_unmarked(document, span, block), range(first, end), heads[number], parent, block)
        )
    return found


def _unmarked(document: Document, span: Span, block: Block) -> Span:
    """It is empty for a sentence that is only a heading's marks."""
    text, (start, end) = document.text, span
    if block.kind == "heading" and block.level and start >= block.start:
        words = heading_text(document, block)
        if (low := text.find(words, block.start, block.end)) >= 0:
            return max(start, low), max(start, low, min(end, low + len(words)))
    if block.kind in ("item", "quote") and (marks := _MARKERS.match(text, start, end)):
        return marks.end(), end
    return span
