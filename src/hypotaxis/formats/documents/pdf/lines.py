"""The lines of each page, in the order in which the file draws them."""

import ctypes
import math
import re
import threading
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from hypotaxis.document import MAX_CHARACTERS
from hypotaxis.errors import InputError

MAX_PAGES = 5000
_MOST_OBJECTS = 20_000
# PDFium must never be in use on two threads, even for different files.
_PDFIUM = threading.Lock()
# PDFium writes U+0002 for a hyphen that ends a line, and no line break after it.
_WORD = re.compile(r"[^\s\x00-\x1f\ufffe]+[\x02\ufffe]?")
_SPELLINGS = {2: "-", 0xFFFE: "-"} | {n: unicodedata.normalize("NFKC", chr(n)) for n in range(0xFB00, 0xFB07)}
_BOLD = re.compile(rb"bold|black|demi|-medi|cmbx|sfbx", re.IGNORECASE)
_MONOSPACED = re.compile(rb"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon", re.IGNORECASE)


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """Of the baseline, in points from the top."""
    size: float
    font: bytes
    turn: int
    """The quarter turns by which it is rotated."""


def _is_spaced(a: Word, b: Word) -> bool:
    """PDFium breaks the line at a raised or lowered character, where the page has no space."""
    touch = a.y != b.y and abs(b.left - a.right) < 0.15 * max(a.size, b.size)
    return not touch or (a.text[-1] + b.text[0]).isdigit() or (a.size < b.size and b.text[0].isalpha())


class Line:
    def __init__(self, words: list[Word], page: int) -> None:
        self.words, self.page = words, page
        self.left, self.right = min(word.left for word in words), max(word.right for word in words)
        usual = sorted(words, key=lambda word: word.size)[len(words) // 2]
        self.y, self.size = usual.y, usual.size
        fonts = {word.font for word in words if any(map(str.isalpha, word.text))} or {usual.font}
        self.is_bold, self.is_code = (all(map(kind.search, fonts)) for kind in (_BOLD, _MONOSPACED))
        self.gaps = [(a.right, b.left) for a, b in zip(words, words[1:], strict=False)]
        self.text = words[0].text + "".join(
            " " * _is_spaced(a, b) + b.text for a, b in zip(words, words[1:], strict=False)
        )

    def is_above(self, other: "Line") -> bool:
        """Whether the other is lower in the same column."""
        overlaps = self.left - 3 * self.size < other.right and other.left < self.right + 3 * self.size
        return self.page == other.page and self.y < other.y - 0.5 * self.size and overlaps


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    height: float
    is_picture: bool


def body_size(lines: Iterable[Line]) -> float:
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def read_pages(data: bytes) -> list[Page]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as file:
            if len(file) > MAX_PAGES:
                raise InputError(f"it has {len(file):,} pages, and the limit is {MAX_PAGES:,}. Split it.")
            pages, characters = [], 0
            for number in range(1, len(file) + 1):
                with closing(file[number - 1]) as page, closing(page.get_textpage()) as text:
                    if (characters := characters + text.count_chars()) > MAX_CHARACTERS:
                        raise InputError(f"it is over the limit of {MAX_CHARACTERS:,} characters. Split it.")
                    pages.append(_page(page, text, number))
            return pages
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("it is locked with a password. Save a copy without one.") from None
        raise InputError("this is not a whole PDF file. Save or download it again.") from None


def _page(page: Any, text: Any, number: int) -> Page:
    words = list(_words(text, page.get_bbox()))
    # Text across the page's own direction is a stamp in the margin, or the label of an axis.
    turn = max(range(4), key=[word.turn for word in words].count)
    if page.get_rotation() != 90 * turn:
        # PDFium finds the lines of upright text only.
        page.set_rotation(90 * turn)
        with closing(page.get_textpage()) as upright:
            words = list(_words(upright, page.get_bbox()))
    rows: list[list[Word]] = []
    for word in (word for word in words if word.turn == turn):
        last = rows[-1][-1] if rows else None
        if last and abs(word.y - last.y) < 0.6 * max(word.size, last.size):
            rows[-1].append(word)
        else:
            rows.append([word])
    left, bottom, right, top = page.get_bbox()
    dots = [] if turn else _dots(page, top)
    for row in rows:
        first = row[0]
        for _, x in dots[bisect(dots, (first.y - 0.7 * first.size,)) : bisect(dots, (first.y,))]:
            if 0 < first.left - x < 2 * first.size:
                row.insert(0, first._replace(text="•", left=x, right=x))
                break
    is_picture = not words and any(item.type == raw.FPDF_PAGEOBJ_IMAGE for item in page.get_objects())
    return Page([Line(row, number) for row in rows], right - left if turn % 2 else top - bottom, is_picture)


def _dots(page: Any, top: float) -> list[tuple[float, float]]:
    """The depth and place of each small round or square shape, which is how browsers draw a bullet."""
    dots = []
    for index in range(min(raw.FPDFPage_CountObjects(page.raw), _MOST_OBJECTS)):
        if raw.FPDFPageObj_GetType(item := raw.FPDFPage_GetObject(page.raw, index)) == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(item, *(edges := [ctypes.c_float() for _ in range(4)]))
            x, low, right, high = (edge.value for edge in edges)
            if 2 < right - x < 6 and abs(right - x - (high - low)) < 0.5:
                dots.append((top - (low + high) / 2, x))
    return sorted(dots)


def _words(text: Any, bounds: tuple[float, float, float, float]) -> Iterator[Word]:
    handle, (left, bottom, right, top) = text.raw, bounds
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text.count_chars()))
    characters = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    box, matrix, font = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.create_string_buffer(200)
    x, y = ctypes.c_double(), ctypes.c_double()
    for match in _WORD.finditer(characters):
        first, last = match.start(), match.end() - 1
        raw.FPDFText_GetMatrix(handle, first, matrix)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        size = abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(quarters + size) or abs(quarters - round(quarters)) > 0.2:
            continue  # A slanting watermark.
        turn = round(quarters) % 4
        edges = []
        for index in (first, last):
            raw.FPDFText_GetLooseCharBox(handle, index, box)
            edges += [box.bottom, box.top] if turn % 2 else [box.left, box.right]
        start, end = (-max(edges), -min(edges)) if turn > 1 else (min(edges), max(edges))
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        depth = (top - y.value, x.value - left, y.value - bottom, right - x.value)[turn]
        raw.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        spelled = match[0].translate(_SPELLINGS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield Word(spelled, start, end, depth, max(round(size, 1), 1), font.value, turn)
