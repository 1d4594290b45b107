"""From lines in reading order to blocks, each with its kind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hypotaxis.document.layers import BlockKind
from hypotaxis.formats.documents.pdf.breaks import BULLET, CLOSED, MARKER, Breaks
from hypotaxis.formats.documents.pdf.hyphens import Joiner
from hypotaxis.formats.documents.pdf.lines import Line
from hypotaxis.formats.documents.pieces import CELL_BREAK, Piece

_NOTE_MARK = re.compile(r"\d{1,3}(?![\d.,%])|[*∗†‡§¹²³]")
_CAPTION = re.compile(
    r"(?:Fig(?:ure|\.)|Table|Listing|Chart|Exhibit) ?[A-Z]?\d[\d.-]*(?:[:.]| [–—-]|$)", re.I
)
_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*(?=\.? )")
_LONGEST_HEADING = 200


@dataclass
class _Block:
    lines: list[Line]
    kind: BlockKind = "paragraph"

    @property
    def style(self) -> tuple[int, bool, int]:
        """Of a heading: the greater, the higher."""
        number = _SECTION_NUMBER.match(self.lines[0].text)
        return round(self.lines[0].size), self.lines[0].is_bold, -number[0].count(".") if number else 0


def find_pieces(pages: list[list[Line]], body_size: float) -> list[Piece]:
    everything = [line for page in pages for line in page]
    # In a typescript, type of even width is no sign of code; nor is bold a sign where all is bold.
    for feature in ("is_code", "is_bold"):
        if sum(len(line.text) * (1 if getattr(line, feature) else -3) for line in everything) > 0:
            for line in everything:
                setattr(line, feature, False)
    notes = [note for page in pages for note in _footnotes(page, body_size)]
    apart = {line for note in notes for line in note.lines}
    blocks = _rejoined(list(_blocks([line for line in everything if line not in apart], body_size)))
    joiner = Joiner([line.text for line in everything])
    pieces: list[Piece] = []
    above: list[tuple[int, bool, int]] = []
    for block in blocks + notes:
        level = 1 if block.kind == "item" else None
        if block.kind == "heading":
            above = [*(style for style in above if style > block.style), block.style]
            level = min(len(above), 6)
        elif block.kind == "row" and not (pieces and pieces[-1].kind == "row"):
            level = 1
        pieces.append(_piece(block, level, joiner))
    return [piece for piece in pieces if piece.text]


def _footnotes(page: list[Line], body_size: float) -> list[_Block]:
    """Small lines that open with a mark, at the foot of a column."""
    body = [line for line in page if line.size > 0.95 * body_size]
    notes: list[_Block] = []
    for before, line in zip([None, *page], page, strict=False):
        if line.size > 0.95 * body_size or not body:
            continue
        is_marked = _NOTE_MARK.match(line.text) and len(_cells(line)) < 3 and re.search(r"[^\W\d]", line.text)
        follows = bool(notes) and notes[-1].lines[-1] is before
        is_raised = line.words[0].size < line.size
        if follows and before and before.is_above(line):
            if is_marked and (
                is_raised or CLOSED.search(before.text) or len(before.text) < len(line.text) + 9
            ):
                notes.append(_Block([], "note"))
            notes[-1].lines.append(line)
        elif is_marked and not any(
            line.is_above(b) and b.left < line.right > line.left < b.right for b in body
        ):
            notes.append(_Block([line], "note"))
    return notes


def _cell_gaps(line: Line) -> list[tuple[float, float]]:
    """Wide gaps, but not the even ones of a justified line, nor that after an item's marker."""
    gaps = line.gaps[1:] if MARKER.fullmatch(line.words[0].text + " ") else line.gaps
    narrowest = min((end - start for start, end in gaps), default=0)
    is_even = len(gaps) > 2 and all(end - start < narrowest + 0.8 * line.size for start, end in gaps)
    return [] if is_even or line.is_code else [gap for gap in gaps if gap[1] - gap[0] > 1.15 * line.size]


def _cells(line: Line) -> list[str]:
    gaps = set(_cell_gaps(line))
    cuts = [0, *(n for n, gap in enumerate(line.gaps, 1) if gap in gaps), len(line.words)]
    return [Line(line.words[a:b], line.page).text for a, b in zip(cuts, cuts[1:], strict=False)]


def _rows(lines: list[Line]) -> set[Line]:
    """Neighbours whose wide gaps line up."""
    gaps = [_cell_gaps(line) for line in lines]
    rows = set[Line]()
    for index, (upper, lower) in enumerate(zip(gaps, gaps[1:], strict=False)):
        shared = sum(any(a < d and c < b for c, d in lower[:50]) for a, b in upper[:50])
        if shared and shared >= min(len(upper), len(lower), 50) and lines[index].is_above(lines[index + 1]):
            rows.update(lines[index : index + 2])
    return rows


def _blocks(lines: list[Line], body_size: float) -> Iterator[_Block]:
    breaks, rows = Breaks(lines), _rows(lines)
    groups: list[list[Line]] = []
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        if not groups or line in rows or groups[-1][-1] in rows or breaks.opens(groups[-1], line, after):
            groups.append([])
        groups[-1].append(line)
    has_bold_headings = any(group[0].is_bold and group[0].size > 1.12 * body_size for group in groups)
    is_byline = False
    for index, group in enumerate(groups):
        kind = "row" if group[0] in rows else _kind(group, body_size)
        # Under a title, the authors and the date are set large too.
        is_byline = kind == "heading" and not group[0].is_bold and (is_byline or index == 0)
        yield _Block(group, "paragraph" if is_byline and index and has_bold_headings else kind)


def _kind(lines: list[Line], body_size: float) -> BlockKind:
    first, text = lines[0], " ".join(line.text for line in lines)
    if all(line.is_code for line in lines) and not BULLET.match(text):
        return "code"
    if _CAPTION.match(text):
        return "caption"
    is_bold = all(line.is_bold for line in lines) and first.size > 0.95 * body_size and len(lines) < 3
    is_large = first.size > 1.12 * body_size
    is_heading = (is_large or is_bold) and (text[-1] not in ".,;" or (is_large and first.is_bold))
    if is_heading and len(text) < _LONGEST_HEADING and any(map(str.isalpha, text)) and not BULLET.match(text):
        return "heading"
    return "item" if MARKER.match(text) else "paragraph"


def _rejoined(blocks: list[_Block]) -> list[_Block]:
    """Mends the paragraphs that a figure or a table interrupts."""
    result: list[_Block] = []
    unfinished = None
    for block in blocks:
        is_paragraph = block.kind == "paragraph"
        if unfinished and unfinished is not result[-1] and is_paragraph and block.lines[0].text[0].islower():
            unfinished.lines += block.lines
            block = unfinished
        else:
            result.append(block)
        if block.kind not in ("caption", "row"):
            is_open = is_paragraph and len(block.lines) > 1 and not CLOSED.search(block.lines[-1].text)
            unfinished = block if is_open else None
    return result


def _piece(block: _Block, level: int | None, joiner: Joiner) -> Piece:
    lines = block.lines
    texts = [line.text for line in lines]
    if block.kind == "row":
        texts = [CELL_BREAK.join(_cells(lines[0]))]
    elif block.kind == "code":
        left = min(line.left for line in lines)
        indents = (min(round((line.left - left) / (0.6 * line.size)), 80) for line in lines)
        texts = ["\n" * bool(n) + " " * indent * bool(n) + texts[n] for n, indent in enumerate(indents)]
    else:
        texts[:-1] = map(joiner.ending, texts, texts[1:])
        if bullet := BULLET.match(texts[0]):
            texts[0] = texts[0][bullet.end() :]
    page_starts, offset = list[int](), 0
    for line, text in zip(lines, texts, strict=True):
        page_starts += [offset] * (line.page - lines[0].page - len(page_starts))
        offset += len(text)
    return Piece("".join(texts), block.kind, level, lines[0].page, tuple(page_starts))
