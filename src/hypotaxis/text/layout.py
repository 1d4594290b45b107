"""What a text's blocks and line breaks say: its paragraphs, and the lines that stand on their own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from hypotaxis.document.layers import VERBATIM_KINDS, Block
from hypotaxis.document.spans import Span, SpanIndex, trim, trim_all

_BREAK = r"(?:\r\n|\r(?!\n)|[\n\x85\u2028])"
_PARAGRAPH_BREAK = re.compile(rf"{_BREAK}[^\S\r\n\x85\u2028]*{_BREAK}|\u2029")
LINE = re.compile(r"[^\r\n\x85\u2028]+")
_HASHES = re.compile(r"#{1,6}[ \t]+(?=\S)")
_ITEM = re.compile(r"(?:> ?){0,9}(?:[-*+•◦▪‣]|\(?(?:\d{1,5}|[a-z])\)|\d{1,5}(?:\.\d{1,3})*\.)[ \t]+(?=\S)")
_TURN = re.compile(
    r"(?:\[?\d[\d:.]{2,11}\]? )?[^\W\d_a-z][\w.'’-]{0,30}(?: [^\Wa-z][\w.'’-]{0,30}){0,3}:[ \t]+(?=\S)"
)
_OWN_LINE = re.compile(r"\||[-=*_~]{3,}$")
_CLOSED = re.compile(r"[.!?:…。][\"'”’»)\]*_]*$")
_CLOSING_MARKS = 8
# No editor wraps lines this long, so the break after one was typed.
_UNWRAPPED_LINE = 160


@dataclass(frozen=True, slots=True)
class Layout:
    block_starts: tuple[int, ...]
    """Where a paragraph, a marked block, a list item or a speaker's turn starts."""
    marker_ends: tuple[int, ...]
    """Where the text starts after a bullet, a heading's hashes or a speaker's name."""


def find_paragraphs(text: str) -> tuple[Span, ...]:
    edges = [0, *(match.end() for match in _PARAGRAPH_BREAK.finditer(text)), len(text)]
    return trim_all(text, pairwise(edges))


def verbatim_spans(blocks: Sequence[Block] | None) -> list[Span]:
    return [block.span for block in blocks or () if block.kind in VERBATIM_KINDS]


def find_layout(text: str, blocks: Sequence[Block] = ()) -> Layout:
    edges = {edge for span in (*find_paragraphs(text), *(block.span for block in blocks)) for edge in span}
    whole = SpanIndex(block.span for block in blocks if block.kind in ("heading", *VERBATIM_KINDS))
    starts: list[int] = []
    marker_ends: list[int] = []
    for piece in trim_all(text, pairwise(sorted(edges))):
        found = (trim(text, *match.span()) for match in LINE.finditer(text, *piece))
        lines = [piece] if whole.touching(piece) else list(found)
        for (start, _), marker in zip(lines, _block_markers([text[a:b] for a, b in lines]), strict=True):
            if marker is not None:
                starts.append(start)
            if marker:
                marker_ends.append(start + marker)
    return Layout(tuple(starts), tuple(marker_ends))


def _block_markers(lines: list[str]) -> list[int | None]:
    """For each line of a paragraph that opens a block, the length of its marker; else None."""
    # A wrapped line may begin like an item or a turn by chance, but two seldom do.
    repeated = [kind for kind in (_ITEM, _TURN) if sum(bool(kind.match(x)) for x in lines) > 1]
    markers: list[int | None] = []
    must_open, is_closed = True, False
    for line in lines:
        kinds = [_HASHES, *repeated, *([_ITEM] if must_open or is_closed else [])]
        marker = next((match.end() for kind in kinds if (match := kind.match(line))), 0)
        alone, is_closed = bool(_OWN_LINE.match(line)), bool(_CLOSED.search(line[-_CLOSING_MARKS:]))
        markers.append(marker if marker or alone or must_open else None)
        must_open = alone or (len(line) > _UNWRAPPED_LINE and is_closed)
    return markers
