"""From HTML elements to blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from hypotaxis.document.layers import BlockKind
from hypotaxis.document.spans import one_line
from hypotaxis.errors import InputError
from hypotaxis.formats.documents.pieces import CELL_BREAK, Piece

MAX_DEPTH = 1000
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(HEADINGS, "heading"),
    **dict.fromkeys(("li", "dt", "dd"), "item"),
    **dict.fromkeys(("caption", "figcaption"), "caption"),
    "pre": "code",
    "blockquote": "quote",
}
BLOCK_TAGS = frozenset(_KINDS).union(
    ("address", "article", "aside", "body", "center", "details", "div", "dl", "fieldset", "figure", "footer"),
    ("form", "header", "hr", "legend", "main", "nav", "ol", "p", "section", "summary", "table", "td", "th"),
    ("tr", "ul"),
)
_NOTE = re.compile(r"(?:^| )(?:(?:doc-)?(?:foot|end)notes?(?:-\d+|-list)?|fn:?\d+|cite_note\S*)(?: |$)")
_CAPTION = re.compile(r"caption\b")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_UNUSABLE = re.compile(
    r"[\0-\x08\x0b\x0e-\x1f\ufffe\uffff]|&#(?:[1-8]|1[124-9]|2\d|3[01]);|</(?:body|html)\s*>", re.I
)
_LONGEST_CELL = 1500


@dataclass(frozen=True)
class Found:
    piece: Piece
    element: HtmlElement
    linked: float
    """The share of its text that is in links."""


def parse_html(source: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # lxml refuses control characters in a text that is moved, and drops what follows the page's end.
    source = _UNUSABLE.sub("", source).replace("\f", " ")
    # An empty page would be an error without the last element.
    root = document_fromstring(source.encode("utf-8", "replace") + b"<p></p>", parser)
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_DEPTH:
            raise InputError(f"its elements are nested over {MAX_DEPTH:,} deep. Close the open tags.")
    return root


def names(element: HtmlElement) -> str:
    return " ".join(element.get(key, "") for key in ("class", "id", "role")).lower()


def find_blocks(root: HtmlElement) -> list[Found]:
    walk = _Walk([(root, "paragraph", None)])
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            walk.enter(element)
        else:
            walk.leave(element)
    return walk.found


@dataclass
class _Walk:
    around: list[tuple[HtmlElement, BlockKind, int | None]]
    found: list[Found] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    open_links: int = 0
    linked: int = 0
    rows: dict[HtmlElement, int | None] = field(default_factory=dict)
    """The rows of the present table of data, with their levels."""

    def enter(self, element: HtmlElement) -> None:
        kind = self.around[-1][1]
        if element.tag == "br":
            self.parts.append(" " if kind in ("row", "heading") else "\n")
        elif element.tag == "a" and element.get("href"):
            self.open_links += 1
        elif kind == "row" and element.tag in BLOCK_TAGS:
            is_later_cell = element.tag in ("td", "th") and element.getprevious() is not None
            self.parts.append(CELL_BREAK if is_later_cell else " ")
        elif element.tag in BLOCK_TAGS and kind != "code":
            self.flush()
            if element.tag == "table":
                self.rows = {row: None if n else 1 for n, row in enumerate(_data_rows(element))}
            self.around.append((element, *self.kind_of(element)))
        self.add(element.text)

    def leave(self, element: HtmlElement) -> None:
        if element is self.around[-1][0] and len(self.around) > 1:
            self.flush()
            self.around.pop()
        elif element.tag == "a" and element.get("href"):
            self.open_links -= 1
        elif element.tag in BLOCK_TAGS:
            self.parts.append("\n" if self.around[-1][1] == "code" else " ")
        self.add(element.tail)

    def kind_of(self, element: HtmlElement) -> tuple[BlockKind, int | None]:
        _, outer, level = self.around[-1]
        kind = _KINDS.get(element.tag)
        if element in self.rows:
            return "row", self.rows[element]
        if kind == "heading" and outer != "item":
            return kind, int(element.tag[1])
        if outer == "note" or _NOTE.search(names(element)):
            return "note", None
        if kind == "item":
            return kind, (level or 0) + 1 if outer == "item" else 1
        if kind in ("code", "caption") or (kind == "quote" and outer != "item"):
            return kind, None
        return ("caption", None) if _CAPTION.search(element.get("class", "")) else (outer, level)

    def add(self, text: str | None) -> None:
        if text:
            self.parts.append(text if self.around[-1][1] == "code" else _SPACES.sub(" ", text))
            self.linked += len(text.strip()) * bool(self.open_links)

    def flush(self) -> None:
        element, kind, level = self.around[-1]
        whole = "".join(self.parts).replace("\xad", "")
        for text in _tidied(whole, kind):
            self.found.append(Found(Piece(text, kind, level), element, self.linked / len(whole.strip())))
        self.parts, self.linked = [], 0


def _tidied(whole: str, kind: BlockKind) -> Iterator[str]:
    if kind == "code":
        texts = [whole.strip()]
    elif kind == "row":
        texts = [one_line(whole)] if whole.replace("|", "").strip() else []
    else:
        lines = (re.sub(" +", " ", line).strip() for line in whole.split("\n"))
        texts = [text.strip() for text in "\n".join(lines).split("\n\n")]
    return (text for text in texts if text.strip("\u200b\ufeff"))


def _data_rows(table: HtmlElement) -> list[HtmlElement]:
    """No rows, if the table only lays the page out."""
    if (
        table.get("role") == "presentation"
        or next(table.iterdescendants("table", "h1", "h2"), None) is not None
    ):
        return []
    rows = [row for row in table.iter("tr") if row.text_content().strip()]
    has_header = table.find(".//th") is not None
    is_small = all(len(cell.text_content()) < _LONGEST_CELL for row in rows for cell in row)
    has_columns = any(sum(bool(cell.text_content().strip()) for cell in row) > 1 for row in rows)
    return rows if has_header or (has_columns and is_small and table.find(".//pre") is None) else []
