"""What the viewer is told about a document. Offsets become pieces, so scripts never count characters."""

from dataclasses import dataclass
from typing import Any

from hypotaxis.document import Document, nodes
from hypotaxis.document.alignment import move_onto, require_same_text
from hypotaxis.document.centrality import depths
from hypotaxis.document.schemes import coarse_class
from hypotaxis.document.spans import Span, SpanIndex, one_line
from hypotaxis.files import naming
from hypotaxis.uses.glossary import arc_meaning, relation_meaning
from hypotaxis.views.diagram import DOUBTFUL, drawable_nodes

_QUOTED = 160


@dataclass(frozen=True)
class Piece:
    index: int
    text: str
    is_connective: bool


@dataclass(frozen=True)
class Run:
    """An EDU, or what lies between two."""

    edu: int | None
    pieces: list[Piece]


def pieces_of(document: Document) -> SpanIndex:
    marked = [edu.span for edu in document.edus or ()]
    marked += [span for r in document.relations or () for span in (*r.arg1, *r.arg2, *r.connective)]
    edges = sorted({0, len(document.text), *(edge for span in marked for edge in span)})
    return SpanIndex(zip(edges, edges[1:], strict=False))


def paragraphs_of(document: Document) -> list[list[Run]]:
    pieces, edus = pieces_of(document), SpanIndex(edu.span for edu in document.edus or ())
    connectives = set(pieces.touching_any(span for r in document.relations or () for span in r.connective))
    openings = {start for start, _ in document.paragraphs or ()}
    paragraphs: list[list[Run]] = [[]]
    for index, (start, end) in enumerate(pieces.spans):
        text, edu = document.text[start:end], next(iter(edus.touching((start, end))), None)
        if start in openings and paragraphs[-1] and paragraphs[-1][-1].edu != edu:
            paragraphs.append([])
        if not paragraphs[-1] or paragraphs[-1][-1].edu != edu:
            paragraphs[-1].append(Run(edu, []))
        paragraphs[-1][-1].pieces.append(Piece(index, text, index in connectives))
    return paragraphs


def data_of(document: Document, gold: Document | None) -> dict[str, Any]:
    pieces = pieces_of(document)

    def part(spans: tuple[Span, ...]) -> dict[str, Any]:
        words = " … ".join(one_line(document.text[start:end]) for start, end in spans)
        quoted = words if len(words) <= _QUOTED else f"{words[:_QUOTED]}…"
        return {"text": quoted, "pieces": [(run.start, run.stop) for run in map(pieces.touching, spans)]}

    edus = SpanIndex(edu.span for edu in document.edus or ())
    relations = [
        {
            "type": r.type,
            "senses": r.senses,
            "meaning": relation_meaning(r),
            "inserted": r.implicit_connective,
            "confidence": r.confidence,
            "units": edus.touching_any(r.arg2 + r.connective)[:1] + edus.touching_any(r.arg1)[-1:],
            "arg1": part(r.arg1),
            "arg2": part(r.arg2),
            "connective": part(r.connective),
        }
        for r in document.relations or ()
    ]
    trees = [_tree(document, edus, None)]
    if gold is not None:
        with naming(document.id):
            require_same_text(gold.text, document.text)
        gold = move_onto(gold, document.text)
        trees = [_tree(document, edus, gold), _tree(gold, edus, document)]
    return {"trees": trees, "relations": relations, "doubtful": DOUBTFUL}


def _arcs(document: Document) -> dict[Span, tuple[Span | None, str]]:
    edus = document.edus or ()
    return {
        edu.span: (None, "")
        if edu.head is None
        else (edus[edu.head].span, coarse_class(edu.relation or "", document.scheme))
        for edu in edus
    }


def _tree(document: Document, shown: SpanIndex, other: Document | None) -> dict[str, Any]:
    """`shown` holds the EDUs of the text view, to which this tree's units are linked."""
    edus, own = document.edus or (), _arcs(document)
    theirs = own if other is None else _arcs(other)

    def difference(span: Span) -> str | None:
        if span not in theirs:
            return "extent"
        return (
            "head" if theirs[span][0] != own[span][0] else "relation" if theirs[span] != own[span] else None
        )

    units = [
        {
            "text": one_line(edu.text),
            "head": edu.head,
            "relation": edu.relation,
            "nuclearity": edu.nuclearity,
            "meaning": None if edu.head is None else arc_meaning(edu, document.scheme),
            "confidence": edu.confidence,
            "thread": edu.thread,
            "depth": depth,
            "shown": list(shown.touching(edu.span)) or [shown.at(edu.start)],
            "difference": difference(edu.span),
        }
        for edu, depth in zip(edus, depths(edus), strict=True)
    ]
    roots = drawable_nodes(document)
    ordered = nodes.walk(roots)
    index_of = {node: index for index, node in enumerate(ordered)}
    rows = [
        (n.first, n.last, n.head, n.nuclearity, n.relation, [index_of[c] for c in n.children])
        for n in ordered
    ]
    return {"units": units, "nodes": rows, "roots": [index_of[root] for root in roots]}
