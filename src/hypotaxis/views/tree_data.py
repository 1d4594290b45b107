"""What the viewer is told about one tree: its units, constituents, secondary edges and signals."""

from typing import Any

from hypotaxis.document import Document, Edu, Node, nodes
from hypotaxis.document.layers import EduRange
from hypotaxis.document.spans import merge
from hypotaxis.uses.glossary import arc_meaning
from hypotaxis.views.comparison import differences
from hypotaxis.views.diagram import drawable_nodes
from hypotaxis.views.pieces import Pieces


def tree_data(document: Document, other: Document | None, pieces: Pieces) -> dict[str, Any]:
    """`other` is the tree that this one is compared with."""
    edus = document.edus or ()
    found = differences(document, other) if other else [[] for _ in edus]
    units = [
        {
            "run": pieces.run(edu.span),
            "head": edu.head,
            "relation": edu.relation,
            "nuclearity": edu.nuclearity,
            "meaning": None if edu.head is None else arc_meaning(edu, document.scheme),
            "confidence": edu.confidence,
            "thread": edu.thread,
            "differences": own,
        }
        for edu, own in zip(edus, found, strict=True)
    ]
    ordered = nodes.walk(drawable_nodes(document))
    index_of = {node: index for index, node in enumerate(ordered)}
    rows = [
        (n.first, n.last, n.head, n.nuclearity, n.relation, [index_of[c] for c in n.children])
        for n in ordered
    ]
    return {"isAnnotated": document.has_tree, "units": units, "nodes": rows} | _erst(
        document, ordered, pieces
    )


def _erst(document: Document, ordered: list[Node], pieces: Pieces) -> dict[str, Any]:
    edus = document.edus or ()
    by_extent = {(node.first, node.last): node for node in ordered}

    def part(extent: EduRange) -> dict[str, Any]:
        first, last = extent
        run = pieces.run((edus[first].start, edus[last].end))
        return {
            "extent": extent,
            "unit": by_extent[extent].head if extent in by_extent else first,
            "run": run,
        }

    edges: list[dict[str, Any]] = [
        {
            "source": part(edge.source),
            "target": part(edge.target),
            "relation": edge.relation,
            "meaning": arc_meaning(Edu(0, 0, relation=edge.relation), document.scheme),
        }
        for edge in document.secondary_edges or ()
    ]
    signals = []
    for signal in document.signals or ():
        if signal.source is None:
            edge = edges[signal.secondary_edge or 0]
            source, relation = edge["source"], edge["relation"]
        else:
            source, node = part(signal.source), by_extent.get(signal.source)
            relation = (node and node.relation) or edus[source["unit"]].relation
        signals.append(
            {
                "type": signal.type,
                "subtype": signal.subtype,
                "status": signal.status,
                "runs": pieces.runs(merge(document.text, signal.spans)),
                "source": source,
                "relation": relation,
                "isSecondary": signal.source is None,
            }
        )
    return {"edges": edges, "signals": signals}
