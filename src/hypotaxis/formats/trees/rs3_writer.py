"""Writing rs3, and rs4 with its secondary edges and signals."""

from collections import defaultdict
from xml.sax.saxutils import escape, quoteattr

from hypotaxis.document import Document, Node, nodes
from hypotaxis.document.model import token_spans
from hypotaxis.document.schemes import GUM_LABELS, GUM_MULTINUCLEAR
from hypotaxis.document.spans import split_at_spaces
from hypotaxis.formats.tabular import Tokenized
from hypotaxis.markup import legal_xml

Attributes = dict[str, object]


class _Layout:
    """Gives each node an id and a link. A satellite's parent is its nucleus, not the span above."""

    def __init__(self, document: Document) -> None:
        count = len(document.edus or ())
        ordered = nodes.walk(nodes.from_arcs(document.edus or ()))
        self.multinuclear = {n.relation for n in ordered if n.nuclearity == "nucleus" and n.relation}
        self.satellite = {n.relation for n in ordered if n.nuclearity == "satellite" and n.relation}
        self.elements: list[Attributes] = [{"id": index + 1} for index in range(count)]
        ids = {node: self._group(node) if node.children else node.head + 1 for node in ordered}
        self.by_extent = {(node.first, node.last): ids[node] for node in ordered}
        for node in (node for node in ordered if node.children):
            self._link_children(node, ids)

    def _group(self, node: Node | None) -> int:
        kind = "multinuc" if node and node.is_multinuclear else "span"
        self.elements.append({"id": len(self.elements) + 1, "type": kind})
        return len(self.elements)

    def _link(self, child: int, parent: int, label: str | None) -> None:
        self.elements[child - 1] |= {"parent": parent, "relname": label or "span"}

    def _link_children(self, node: Node, ids: dict[Node, int]) -> None:
        core = next(child for child in node.children if child.head == node.head)
        satellites = [child for child in node.children if child.nuclearity == "satellite"]
        for child in node.children:
            self._link(ids[child], ids[node], child.relation)
        target = ids[core]
        if core.is_multinuclear and any(child.relation in self.multinuclear for child in satellites):
            # Under the group itself, such a satellite would be read as one more nucleus.
            target = self._group(None)
            self._link(ids[core], target, None)
            self._link(target, ids[node], None)
        for child in satellites:
            self._link(ids[child], target, child.relation)


def _element(tag: str, attributes: Attributes, text: str | None = None) -> str:
    pairs = " ".join(
        f"{key}={quoteattr(str(value))}" for key, value in attributes.items() if value is not None
    )
    return (
        f"<{tag} {pairs}/>" if text is None else f"<{tag} {pairs}>{escape(text, {chr(13): '&#13;'})}</{tag}>"
    )


def _section(tag: str, lines: list[str]) -> list[str]:
    return [f"<{tag}>", *(f"\t{line}" for line in lines), f"</{tag}>"]


def write(document: Document, *, erst: bool = False) -> str:
    edus, layout = document.edus or (), _Layout(document)
    header = _declarations(document, layout, erst)
    texts = [edu.text for edu in edus]
    extras: list[str] = []
    if erst and (document.signals is not None or document.secondary_edges is not None):
        # Signals count the tokens between spaces, so the text must be spaced at every one of them.
        tokens = Tokenized(document, _spaced_tokens(document))
        texts = [tokens.text_of([edu.span]) for edu in edus] if document.signals else texts
        header += _signal_types(document)
        extras = _erst(document, layout, tokens)
    body = [
        _element("segment", attributes, text)
        for attributes, text in zip(layout.elements, texts, strict=False)
    ]
    body += [_element("group", attributes) for attributes in layout.elements[len(edus) :]]
    lines = _section("rst", _section("header", header) + _section("body", body + extras))
    return legal_xml("\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""]), document.id)


def _declarations(document: Document, layout: _Layout, erst: bool) -> list[str]:
    """An editor offers only the labels that are declared, so all of GUM's are."""
    known = GUM_LABELS if document.scheme == "gum" else frozenset()
    multinuclear = layout.multinuclear | (known & GUM_MULTINUCLEAR) - layout.satellite
    others = known | {edge.relation for edge in document.secondary_edges or () if erst}
    satellite = layout.satellite | (others - multinuclear)
    # rstWeb fails on a header that lacks either kind of relation.
    declared = [(label, "rst") for label in satellite or {"elaboration"} - multinuclear or {"other"}]
    declared += [(label, "multinuc") for label in multinuclear or {"joint"} - satellite or {"other"}]
    return _section(
        "relations", [_element("rel", {"name": name, "type": kind}) for name, kind in sorted(declared)]
    )


def _spaced_tokens(document: Document) -> list[tuple[int, int]]:
    return [
        (start + low, start + high)
        for start, end in token_spans(document)
        for low, high in split_at_spaces(document.text[start:end])
    ]


def _signal_types(document: Document) -> list[str]:
    subtypes = defaultdict(set)
    for signal in document.signals or ():
        subtypes[signal.type].add(signal.subtype)
    rows = [
        _element("sig", {"type": kind, "subtypes": ";".join(sorted(subtypes[kind]))})
        for kind in sorted(subtypes)
    ]
    return _section("sigtypes", rows)


def _erst(document: Document, layout: _Layout, tokens: Tokenized) -> list[str]:
    def node(extent: tuple[int, int]) -> int:
        return layout.by_extent.get(extent, extent[0] + 1)

    edges: list[Attributes] = []
    for edge in document.secondary_edges or ():
        source, target = node(edge.source), node(edge.target)
        edges.append(
            {"id": f"{source}-{target}", "source": source, "target": target, "relname": edge.relation}
        )
    signals: list[Attributes] = [
        {
            "source": node(signal.source) if signal.source else edges[signal.secondary_edge or 0]["id"],
            "type": signal.type,
            "subtype": signal.subtype,
            "tokens": ",".join(str(index + 1) for index in tokens.touching_any(signal.spans)),
            "status": signal.status,
        }
        for signal in document.signals or ()
    ]
    edge_lines = _section("secedges", [_element("secedge", edge) for edge in edges])
    return edge_lines + _section("signals", [_element("signal", signal) for signal in signals])
