"""A document's tree, seen a sentence at a time."""

import re
from dataclasses import dataclass
from itertools import accumulate, groupby

from hypotaxis.document import Block, Document, Span, nodes, spans
from hypotaxis.document.centrality import extents
from hypotaxis.document.layers import VERBATIM_KINDS
from hypotaxis.text.sections import blocks_of, heading_text
from hypotaxis.text.units import document_units

_MARKERS = re.compile(r"(?:(?:[-*+•]|\d{1,3}[.)])[ \t]+|>[ \t]*)+(?=\S)")
_MOST_HEADING_UNITS = 4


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


def sentences_of(document: Document) -> list[Sentence]:
    edus = document.edus or ()
    if not edus:
        return []
    blocks = _tree_blocks(document) or blocks_of(document) or (Block(0, len(document.text)),)
    places = spans.SpanIndex(block.span for block in blocks)
    keys = list(zip(document_units(document).sentence, (places.at(edu.start) for edu in edus), strict=True))
    opens = [index == 0 or key != keys[index - 1] for index, key in enumerate(keys)]
    sentence_of = [count - 1 for count in accumulate(opens)]
    heads = {sentence_of[index]: index for index in reversed(nodes.heads_first(edus))}
    firsts = [index for index in range(len(edus)) if opens[index]]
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


def _tree_blocks(document: Document) -> tuple[Block, ...]:
    """A tree's file has no layout. Its headings are the units so labelled, and those left unattached."""
    edus = document.edus or ()
    if document.paragraphs or document.sentences or document.blocks or "\n" in document.text:
        return ()
    headings: set[int] = set()
    for edu, (first, last) in zip(edus, extents(edus), strict=True):
        is_marked = edu.relation == "organization-heading" or (edu.head is None and first == last)
        if is_marked and last - first < _MOST_HEADING_UNITS and len(edus) > 1:
            headings.update(range(first, last + 1))
    runs = ((is_heading, list(run)) for is_heading, run in groupby(range(len(edus)), headings.__contains__))
    return tuple(
        Block(edus[run[0]].start, edus[run[-1]].end, "heading" if is_heading else "paragraph")
        for is_heading, run in runs
    )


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
