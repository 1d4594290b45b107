"""The RST diagram as a static SVG: a column for each EDU, and a bar for each constituent."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from xml.sax.saxutils import escape

from hypotaxis.document import Document, Node, nodes
from hypotaxis.document.conversions import contiguous_nodes
from hypotaxis.document.spans import one_line
from hypotaxis.errors import warn
from hypotaxis.markup import legal_xml
from hypotaxis.views.confidence import DOUBTFUL

_COLUMN, _GUTTER, _LEVEL, _LINE, _MARGIN, _FONT = 150, 14, 66, 15, 12, 12
_LONGEST_LABEL = 60
_STYLE = (
    "text{font:12px Helvetica,Arial,sans-serif;text-anchor:middle;unicode-bidi:plaintext}"
    "path{fill:none;stroke:#000}.tip{fill:#000}.doubtful{stroke-dasharray:4 3}"
    ".range{fill:#555;font-size:11px}.label{font-style:italic}"
)


def drawable_nodes(document: Document) -> tuple[Node, ...]:
    edus = document.edus or ()
    if nodes.first_gap(nodes.from_arcs(edus)):
        warn(f"{document.id}: the tree has crossing branches. The diagram lifts them; the arcs are as given.")
    return contiguous_nodes(edus)


def text_width(text: str) -> float:
    """No less than the width in any usual sans-serif font."""
    return _FONT * sum(map(_ems, text))


@cache
def _ems(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in ("W", "F"):
        return 1.25
    if character in " iljtfr.,;:'!|()-":
        return 0.42
    if character in "mwMW@%" or ord(character) > 0x2000:
        return 1.0
    return 0.8 if character.isupper() or not character.isascii() else 0.64


def _wrap(text: str, width: float) -> list[str]:
    lines, room = [""], width
    for word in text.split():
        needed = text_width(f" {word}")
        if lines[-1] and needed > room:
            lines, room = [*lines, ""], width
        for character in f" {word}":
            if (room := room - text_width(character)) < 0:
                lines.append("")
                room = width - text_width(character)
            lines[-1] += character
    return [line.strip() for line in lines]


def _label(node: Node) -> str:
    return one_line(node.relation or "")[:_LONGEST_LABEL]


@dataclass(frozen=True)
class _Canvas:
    document: Document
    column: float
    centres: dict[Node, float] = field(default_factory=dict)

    def left(self, node: Node) -> float:
        return _MARGIN + node.first * (self.column + _GUTTER)

    def right(self, node: Node) -> float:
        return _MARGIN + node.last * (self.column + _GUTTER) + self.column

    def place(self, node: Node) -> None:
        """A span stands right above its one nucleus, which must have its place already."""
        nucleus = next((child for child in node.children if not child.relation), None)
        self.centres[node] = (
            self.centres[nucleus] if nucleus else round((self.left(node) + self.right(node)) / 2, 1)
        )

    def lines_of(self, node: Node) -> list[str]:
        return [] if node.children else _wrap((self.document.edus or ())[node.first].text, self.column)

    def bar(self, node: Node, y: int) -> Iterator[str]:
        x, name = (
            self.centres[node],
            f"{node.first + 1}–{node.last + 1}" if node.children else str(node.first + 1),
        )
        yield f'<path d="M{self.left(node):.0f} {y}H{self.right(node):.0f}" stroke-width="1.6"/>'
        yield f'<text class="range" x="{x}" y="{y + 13}">{name}</text>'
        for row, line in enumerate(self.lines_of(node)):
            yield f'<text x="{x}" y="{y + 29 + row * _LINE}">{escape(line)}</text>'

    def links(self, node: Node, y: int) -> Iterator[str]:
        """A label stands under its own child's line end, where no other child's label can be."""
        low, x = y + _LEVEL, self.centres[node]
        nucleus = next(child for child in node.children if child.nuclearity == "nucleus")
        for child in node.children:
            confidence = (self.document.edus or ())[child.head].confidence
            is_doubtful = child.head != node.head and confidence is not None and confidence < DOUBTFUL
            style, own = ' class="doubtful"' * is_doubtful, self.centres[child]
            if child.nuclearity == "satellite":
                side = 1 if child.first > nucleus.first else -1
                end = self.centres[nucleus] + 12 * side
                curve = f"M{own} {low - 18}C{own} {low - 40} {end} {low - 44} {end} {low - 7}"
                yield f'<path{style} d="{curve}"/>'
                yield f'<path class="tip" d="M{end} {low - 2}l-3 -7h6z"/>'
            elif child.relation:
                yield f'<path{style} d="M{x} {y + 17}L{own} {low - 18}"/>'
            else:
                yield f'<path d="M{x} {y + 17}V{low}"/>'
            if child.relation:
                yield f'<text class="label" x="{own}" y="{low - 5}">{escape(_label(child))}</text>'


def svg_diagram(document: Document) -> str:
    roots = drawable_nodes(document)
    ordered = nodes.walk(roots)
    widest_word = min(max(map(text_width, document.text.split()), default=0) + _FONT, 1.5 * _COLUMN)
    canvas = _Canvas(document, round(max([_COLUMN, widest_word, *(text_width(_label(n)) for n in ordered)])))
    for node in reversed(ordered):
        canvas.place(node)
    top = dict.fromkeys(roots, _MARGIN)
    shapes: list[str] = []
    height = 2 * _MARGIN
    for node in ordered:
        top |= dict.fromkeys(node.children, top[node] + _LEVEL)
        shapes += canvas.bar(node, top[node])
        shapes += canvas.links(node, top[node]) if node.children else ()
        height = max(height, top[node] + 20 + _LINE * len(canvas.lines_of(node)) + _MARGIN)
    width = round(max([0, *map(canvas.right, roots)]) + _MARGIN)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img">',
        f"<title>{escape(document.id)}</title><style>{_STYLE}</style>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        *shapes,
        "</svg>\n",
    ]
    return legal_xml("\n".join(lines), document.id)
