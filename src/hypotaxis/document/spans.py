"""Arithmetic on half-open ranges of code points."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

Span = tuple[int, int]

EDGE_PUNCTUATION = ".,;:!?…-–—'\"`‘’“”„«»‹›()[]{}¡¿，。、；：！？（）「」『』"
"""What the PDTB leaves out at the edges of an argument."""

_RUN = re.compile(r"\S+")


def trim(text: str, start: int, end: int) -> Span:
    """Drop outer white space. A blank span comes back empty."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def trim_all(text: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    trimmed = (trim(text, start, end) for start, end in spans)
    return tuple(span for span in trimmed if span[0] < span[1])


def split_at_spaces(text: str) -> tuple[Span, ...]:
    return tuple(match.span() for match in _RUN.finditer(text))


def join(pieces: Iterable[str], separator: str = " ") -> tuple[str, list[Span]]:
    """Make one text of the pieces, and say where each lies in it."""
    pieces = list(pieces)
    spans, start = [], 0
    for piece in pieces:
        spans.append((start, start + len(piece)))
        start += len(piece) + len(separator)
    return separator.join(pieces), spans


def group(spans: Sequence[Span], firsts: Iterable[int]) -> tuple[Span, ...]:
    """Merge consecutive spans into groups that open at the given indices, and at 0."""
    edges = sorted({0, *firsts, len(spans)})
    return tuple((spans[a][0], spans[b - 1][1]) for a, b in zip(edges, edges[1:], strict=False))


def merge(text: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Sort spans, and join those that overlap or have only white space between them."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and not text[merged[-1][1] : start].strip():
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)


def subtract(text: str, spans: Iterable[Span], holes: Iterable[Span]) -> tuple[Span, ...]:
    pieces = list(spans)
    for low, high in holes:
        cut = (((start, min(end, low)), (max(start, high), end)) for start, end in pieces)
        pieces = [piece for pair in cut for piece in pair if piece[0] < piece[1]]
    return trim_all(text, pieces)


def one_line(text: str) -> str:
    return " ".join(text.split())


class SpanIndex:
    """Looks up ordered, disjoint spans by offset."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = list(spans)
        self.starts = [start for start, _ in self.spans]
        self.ends = [end for _, end in self.spans]

    def at(self, offset: int) -> int:
        """The last span that starts at or before the offset, or else the first."""
        return max(bisect_right(self.starts, offset) - 1, 0)

    def touching(self, span: Span) -> range:
        return range(bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1]))

    def touching_any(self, spans: Iterable[Span]) -> list[int]:
        return sorted({index for span in spans for index in self.touching(span)})
