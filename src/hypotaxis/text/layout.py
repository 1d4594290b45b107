"""What a text's line breaks say: its paragraphs, and the lines that stand on their own."""

import re
from dataclasses import dataclass

from hypotaxis.document.spans import Span, trim, trim_all

_BREAK = r"(?:\r\n|\r(?!\n)|[\n\x85\u2028])"
_PARAGRAPH_BREAK = re.compile(rf"{_BREAK}[^\S\r\n\x85\u2028]*{_BREAK}|\u2029")
LINE = re.compile(r"[^\r\n\x85\u2028]+")
HEADING = re.compile(r"#{1,6}[ \t]+(?=\S)")
_ITEM = re.compile(r"(?:> ?){0,9}(?:[-*+•◦▪‣]|\(?(?:\d{1,5}|[a-z])\)|\d{1,5}(?:\.\d{1,3})*\.)[ \t]+(?=\S)")
_TURN = re.compile(
    r"(?:\[?\d[\d:.]{2,11}\]? )?[^\W\d_a-z][\w.'’-]{0,30}(?: [^\Wa-z][\w.'’-]{0,30}){0,3}:[ \t]+(?=\S)"
)
_OWN_LINE = re.compile(r"\||```|~~~|[-=*_]{3,}$")
TABLE_RULE = re.compile(r"(?=.*\|)(?=.*--)[-|: ]++")
FENCES = ("```", "~~~")
_CLOSED = re.compile(r"[.!?:…。][\"'”’»)\]*_]*$")
# No editor wraps lines this long, so the break after one was typed.
_UNWRAPPED_LINE = 160


@dataclass(frozen=True, slots=True)
class Layout:
    paragraphs: tuple[Span, ...]
    block_starts: tuple[int, ...]
    """Where a paragraph, heading, list item, table row, line of code or speaker's turn starts."""
    marker_ends: tuple[int, ...]
    """Where the text starts after a bullet, a heading's hashes or a speaker's name."""


def find_paragraphs(text: str) -> tuple[Span, ...]:
    edges = [0, *(match.end() for match in _PARAGRAPH_BREAK.finditer(text)), len(text)]
    return trim_all(text, zip(edges, edges[1:], strict=False))


def find_layout(text: str) -> Layout:
    paragraphs = find_paragraphs(text)
    starts: list[int] = []
    marker_ends: list[int] = []
    for paragraph in paragraphs:
        spans = [trim(text, *match.span()) for match in LINE.finditer(text, *paragraph)]
        lines = [text[start:end] for start, end in spans]
        for (start, _), marker in zip(spans, _block_markers(lines), strict=True):
            if marker is not None:
                starts.append(start)
            if marker:
                marker_ends.append(start + marker)
    return Layout(paragraphs, tuple(starts), tuple(marker_ends))


def _block_markers(lines: list[str]) -> list[int | None]:
    """For each line of a paragraph that opens a block, the length of its marker; else None."""
    # A wrapped line may begin like an item or a turn by chance, but two seldom do.
    repeated = [kind for kind in (_ITEM, _TURN) if sum(bool(kind.match(x)) for x in lines) > 1]
    markers: list[int | None] = []
    previous, must_open, in_code = "", True, False
    is_table = any(TABLE_RULE.fullmatch(line) for line in lines[1:3])
    for line in lines:
        kinds = [HEADING, *repeated]
        if must_open or _CLOSED.search(previous[-8:]):
            kinds.append(_ITEM)
        marker = next((match.end() for kind in kinds if (match := kind.match(line))), 0)
        alone = in_code or (is_table and "|" in line) or bool(_OWN_LINE.match(line) or HEADING.match(line))
        markers.append(marker if marker or alone or must_open else None)
        in_code ^= line.startswith(FENCES)
        must_open = alone or (len(line) > _UNWRAPPED_LINE and bool(_CLOSED.search(line[-8:])))
        previous = line
    return markers
