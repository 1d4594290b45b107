"""A document's tree, seen a sentence at a time."""

from dataclasses import dataclass

from hypotaxis.document import Block, Document, Span, nodes, spans
from hypotaxis.text.layout import find_paragraphs
from hypotaxis.text.sections import find_sections
from hypotaxis.text.units import document_units


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span
    edus: range
    head: int
    """The EDU that is nearest to the root."""
    parent: int | None
    """The sentence that this one attaches to."""
    block: Block


def blocks_of(document: Document) -> list[Block]:
    sections = find_sections(document.text)
    headings, verbatim = spans.SpanIndex(sections.headings), spans.SpanIndex(sections.verbatim)
    return [
        Block(
            *span,
            "code" if verbatim.touching(span) else "heading" if headings.touching(span) else "paragraph",
        )
        for span in document.paragraphs or find_paragraphs(document.text)
    ]


def sentences_of(document: Document) -> list[Sentence]:
    edus = document.edus or ()
    if not edus:
        return []
    sentence_of: list[int] = document_units(document).sentence.tolist()
    heads = {sentence_of[index]: index for index in reversed(nodes.heads_first(edus))}
    firsts = [0, *(i for i in range(1, len(edus)) if sentence_of[i] != sentence_of[i - 1])]
    blocks = blocks_of(document) or [Block(0, len(document.text))]
    places = spans.SpanIndex(block.span for block in blocks)
    found = []
    for number, (first, end) in enumerate(zip(firsts, [*firsts[1:], len(edus)], strict=True)):
        above = edus[heads[number]].head
        parent = None if above is None else sentence_of[above]
        span = edus[first].start, edus[end - 1].end
        found.append(Sentence(span, range(first, end), heads[number], parent, blocks[places.at(span[1] - 1)]))
    return found
