"""Relating texts that differ only in white space, such as a raw and a tokenised one."""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from hypotaxis.document.layers import Block
from hypotaxis.document.model import Document
from hypotaxis.document.spans import Span, SpanIndex, split_at_spaces
from hypotaxis.errors import InputError


class VisibleOffsets:
    """Converts between offsets in a text and counts of the characters that are not white space."""

    def __init__(self, text: str) -> None:
        self._runs = SpanIndex(split_at_spaces(text))
        self._before = [0, *accumulate(end - start for start, end in self._runs.spans)]

    def count(self, offset: int) -> int:
        if not self._runs.spans:
            return 0
        run = self._runs.at(offset)
        start, end = self._runs.spans[run]
        return self._before[run] + max(min(offset, end) - start, 0)

    def counts(self, span: Span) -> Span:
        return self.count(span[0]), self.count(span[1])

    def span(self, counts: Span) -> Span:
        return self._offset(counts[0]), self._offset(counts[1] - 1) + 1

    def _offset(self, count: int) -> int:
        run = min(bisect_right(self._before, count), len(self._runs.spans)) - 1
        return self._runs.starts[run] + count - self._before[run]


def require_same_text(first: str, second: str) -> None:
    first, second = "".join(first.split()), "".join(second.split())
    if first != second:
        pairs = enumerate(zip(first, second, strict=False))
        at = next((i for i, (a, b) in pairs if a != b), min(len(first), len(second)))
        raise InputError(
            f"the texts differ by more than white space: {first[at : at + 20]!r} against "
            f"{second[at : at + 20]!r}. Use annotations of one and the same text."
        )


def move_onto(document: Document, text: str) -> Document:
    """The same annotation over a text that is spaced differently, or has a letter corrected."""
    source, target = VisibleOffsets(document.text), VisibleOffsets(text)
    if source.count(len(document.text)) != target.count(len(text)):
        require_same_text(document.text, text)

    def move(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(target.span(source.counts(span)) for span in spans)

    edus = document.edus
    if edus:
        moved = zip(edus, move(tuple(edu.span for edu in edus)), strict=True)
        edus = tuple(replace(edu, start=start, end=end) for edu, (start, end) in moved)

    def move_block(block: Block) -> Block:
        start, end = target.span(source.counts(block.span))
        pages = move(tuple((page, block.end) for page in block.page_starts))
        return replace(block, start=start, end=end, page_starts=tuple(page for page, _ in pages))

    return replace(
        document,
        blocks=document.blocks and tuple(map(move_block, document.blocks)),
        text=text,
        edus=edus,
        paragraphs=document.paragraphs and move(document.paragraphs),
        sentences=document.sentences and move(document.sentences),
        tokens=document.tokens and move(document.tokens),
        relations=document.relations
        and tuple(
            replace(r, arg1=move(r.arg1), arg2=move(r.arg2), connective=move(r.connective))
            for r in document.relations
        ),
        signals=document.signals and tuple(replace(s, spans=move(s.spans)) for s in document.signals),
    )
