"""The pieces that chunks are made of: EDUs, rows and code, or their parts where they are over the limit."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from hypotaxis.document import Block, Document, Span, spans
from hypotaxis.document.layers import VERBATIM_KINDS
from hypotaxis.errors import UsageError
from hypotaxis.text.layout import LINE
from hypotaxis.text.scripts import counted_words
from hypotaxis.uses.chunks.limit import Limit

# After a space, brackets are as likely to open the next sentence, so only these count.
_PLAIN_NOTE = r"\^\w{1,30}|\d[\d, –-]{0,30}|citation needed|note \d{1,3}"
_BRACKETS = rf"(?:\[[^\[\]\n]{{1,30}}\]| \[(?:{_PLAIN_NOTE})\])(?!\()"
_MARK = rf"{_BRACKETS}|\(\d{{1,3}}\)|[⁰¹²³⁴-⁹*†‡]{{1,9}}|\d{{1,3}}(?:[,–-]\d{{1,3}}){{0,9}}(?!\w)"
_NOTED = regex.compile(rf"\w?[.!?…。！？,;:][\"'”’»)」]{{0,3}}(?:{_MARK}){{1,9}}|\w(?:{_BRACKETS}){{1,9}}")
_GRAPHEME = regex.compile(r"\X")


class Atoms(spans.SpanIndex):
    def __init__(self, document: Document, blocks: Sequence[Block], limit: Limit) -> None:
        self._text, self._limit = document.text, limit
        self._notes = spans.SpanIndex(match.span() for match in _NOTED.finditer(self._text))
        self._graphemes = spans.SpanIndex(_long_graphemes(self._text))
        verbatim = spans.SpanIndex(block.span for block in blocks if block.kind in VERBATIM_KINDS)
        starts = [edu.start for edu in document.edus or ()]
        for whole, side in ((self._notes, 1), (self._graphemes, 1), (verbatim, 0)):
            starts = [(_around(whole, start) or (start, start))[side] for start in starts]
        edges = {0, *starts[1:], *verbatim.ends, *(block.start for block in blocks[1:]), len(self._text)}
        units = spans.trim_all(self._text, pairwise(sorted(edges)))
        super().__init__(atom for unit in units for atom in self._fitting(*unit))
        self.of_edu = [min(self.touching((start, start)).start, len(self.spans) - 1) for start in starts]
        """Each EDU's first atom."""

    def parts_a_note(self, offset: int) -> bool:
        return _around(self._notes, offset) is not None

    def _fitting(self, start: int, end: int) -> Iterator[Span]:
        """What is too long becomes its lines, then its words, then halves."""
        piece = self._text[start:end]
        if self._limit.holds(piece):
            yield start, end
            return
        parts = spans.trim_all(piece, (line.span() for line in LINE.finditer(piece)))
        if len(parts) == 1:
            words = counted_words(piece)
            free = [index for index, (low, _) in enumerate(words) if not self.parts_a_note(start + low)]
            parts = spans.group(words, free) if any(free) else words
        if len(parts) == 1:
            middle = self._middle(start, end) - start
            parts = ((0, middle), (middle, len(piece)))
        for low, high in parts:
            yield from self._fitting(start + low, start + high)

    def _middle(self, start: int, end: int) -> int:
        if end - start == 1:
            raise UsageError(
                f"the character {self._text[start]!r} alone is over the limit of {self._limit.size}. "
                "Raise the limit."
            )
        options = [(start + end) // 2]
        for whole in (self._notes, self._graphemes):
            moved = [edge for option in options for edge in _around(whole, option) or (option,)]
            options = [edge for edge in moved if start < edge < end] or options
        return options[0]


def _long_graphemes(text: str) -> Iterator[Span]:
    for match in () if text.isascii() else _GRAPHEME.finditer(text):
        if len(match[0]) > 1 and not match[0][0].isspace():
            yield match.span()


def _around(index: spans.SpanIndex, offset: int) -> Span | None:
    """The span that a cut at this offset would split."""
    return next((index.spans[found] for found in index.touching((offset, offset))), None)
