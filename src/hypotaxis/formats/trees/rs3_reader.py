"""Reading rs3 and rs4, as rstWeb and RSTTool write them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from hypotaxis.document import Document, Edu, Node, SecondaryEdge, Signal, nodes, spans
from hypotaxis.document.model import cycle_error, find_cycle
from hypotaxis.document.schemes import guess_scheme
from hypotaxis.errors import InputError, warn
from hypotaxis.formats.trees import rs3_xml
from hypotaxis.text.scripts import join_units


@dataclass
class _Item:
    """A segment or a group."""

    id: str
    kind: str
    parent: str | None
    label: str
    children: list["_Item"] = field(default_factory=list)
    core: Node | None = None
    """What it covers itself, before satellites join it."""
    whole: Node | None = None


def read(source: bytes | str, name: str) -> Iterator[Document]:
    root = rs3_xml.parse(source, name)
    body = root.find("body")
    if body is None or root.tag != "rst":
        raise InputError("it has no <rst> with a <body>. Check that this is an rs3 file.")
    types: dict[str, set[str]] = defaultdict(set)
    spelling = {"span": "span"}
    for declared in root.iter("rel"):
        label = spelling.setdefault(declared.get("name", "").lower(), declared.get("name", ""))
        types[label].add(declared.get("type", "schema").lower())
    items, texts = _items(body, spelling, name)
    for item in reversed(_parents_first(items)):
        _assemble(item, types, name)
    # Signals count the tokens between spaces.
    has_signals = body.find(".//signal") is not None
    text, places = spans.join(texts) if has_signals else join_units(texts)
    edus = nodes.to_arcs([i.whole for i in items.values() if i.parent is None and i.whole], places)
    if all(item.parent is None and item.kind == "segment" for item in items.values()) and len(edus) > 1:
        edus = tuple(Edu(*place) for place in places)
    labels = {edu.relation for edu in edus if edu.relation}
    document = Document(text, name, guess_scheme(labels), edus=edus)
    yield _with_erst(document, body, items)


def _items(body: Element, spelling: dict[str, str], name: str) -> tuple[dict[str, _Item], list[str]]:
    items: dict[str, _Item] = {}
    texts: list[str] = []
    for element in body.iter():
        if element.tag not in ("segment", "group"):
            continue
        label, key = element.get("relname", ""), element.get("id", "")
        kind = "segment" if element.tag == "segment" else element.get("type", "span").lower()
        if key in items or not key:
            raise InputError(
                f"a {element.tag} has the missing or repeated id {key!r}. Give each node its own."
            )
        items[key] = _Item(key, kind, element.get("parent") or None, spelling.get(label.lower(), label))
        if kind == "segment" and (text := "".join(element.itertext()).strip()):
            items[key].core = nodes.leaf(len(texts))
            texts.append(text)
        elif kind == "segment":
            warn(f"{name}: segment {key} has no text, and is left out.")
    return items, texts


def _parents_first(items: dict[str, _Item]) -> list[_Item]:
    for item in items.values():
        if item.parent == "0" and "0" not in items:
            item.parent = None
        if item.parent is not None and item.parent not in items:
            raise InputError(
                f"{'segment' if item.kind == 'segment' else 'group'} {item.id} has parent {item.parent}, "
                "which is not in the file. Attach it again in the editor, or remove its parent."
            )
        if item.parent is not None:
            items[item.parent].children.append(item)
    index_of = {key: index for index, key in enumerate(items)}
    if cycle := find_cycle([index_of.get(item.parent or "") for item in items.values()]):
        keys = list(items)
        raise cycle_error("nodes", [keys[index] for index in cycle])
    ordered = [item for item in items.values() if item.parent is None]
    for item in ordered:
        ordered.extend(item.children)
    return ordered


def _assemble(item: _Item, types: dict[str, set[str]], name: str) -> None:
    children = [child for child in item.children if child.whole]
    nuclei = [] if item.core else _nuclei(item, children, types, name)
    if len(nuclei) == 1:
        item.core = nuclei[0].whole
    elif nuclei:
        shared = next((child.label for child in nuclei if child.label not in ("span", "")), "joint")
        labels = (shared if child.label in ("span", "") else child.label for child in nuclei)
        item.core = nodes.parent_of(
            nodes.in_role(child.whole, "nucleus", label)
            for child, label in zip(nuclei, labels, strict=True)
            if child.whole
        )
    taken = {child.id for child in nuclei}
    satellites = [
        nodes.in_role(child.whole, "satellite", child.label or nodes.UNLABELLED)
        for child in children
        if child.whole and child.id not in taken
    ]
    item.whole = item.core
    if item.core and satellites:
        item.whole = nodes.parent_of([nodes.in_role(item.core, "nucleus", None), *satellites])


def _nuclei(group: _Item, children: list[_Item], types: dict[str, set[str]], name: str) -> list[_Item]:
    # RSTTool's schemas link their parts by relations that have no type.
    spanned = [c for c in children if c.label in ("span", "") or types[c.label] == {"schema"}]
    listed = [child for child in children if "multinuc" in types[child.label]]
    counts = Counter(child.label for child in children)
    if group.kind == "multinuc" and listed:
        # A name of both types that occurs once, beside a repeated one, is a satellite's.
        is_repeated = any(counts[child.label] > 1 for child in listed)
        return spanned + [
            c for c in listed if not is_repeated or counts[c.label] > 1 or "rst" not in types[c.label]
        ]
    found = spanned or listed or [child for child in children if counts[child.label] == max(counts.values())]
    if group.kind == "span" and len(found) > 1 and not any(types[c.label] == {"schema"} for c in found):
        warn(f"{name}: group {group.id} is a span without exactly one nucleus, and is read as multinuclear.")
    return found


def _with_erst(document: Document, body: Element, items: dict[str, _Item]) -> Document:
    def extent(key: str | None, owner: str) -> tuple[int, int]:
        if key not in items or (node := items[key].core) is None:
            raise InputError(f"{owner} names node {key}, which is not in the file. Mend it, or remove it.")
        return node.first, node.last

    edges: list[SecondaryEdge] = []
    edge_index = {}
    for edge in body.iter("secedge"):
        edge_index[edge.get("id")] = len(edges)
        source, target = (
            extent(edge.get(end), f"secondary edge {edge.get('id')}") for end in ("source", "target")
        )
        edges.append(SecondaryEdge(source, target, edge.get("relname") or nodes.UNLABELLED))
    tokens, signals = spans.split_at_spaces(document.text), []
    for element in body.iter("signal"):
        key = element.get("source")
        numbers = [number.strip() for number in element.get("tokens", "").split(",") if number.strip()]
        if not all(n.isdecimal() and len(n) < 10 and 1 <= int(n) <= len(tokens) for n in numbers):
            raise InputError(
                f"a signal of node {key} names tokens outside 1 to {len(tokens)}. Mend it, or remove it."
            )
        marked = tuple(tokens[index - 1] for index in sorted(set(map(int, numbers))))
        signal = Signal(
            element.get("type", ""), element.get("subtype", ""), marked, status=element.get("status")
        )
        if key in edge_index:
            signals.append(replace(signal, secondary_edge=edge_index[key]))
        else:
            own, item = extent(key, "a signal"), items[key or ""]
            # A node's relation is borne with its satellites, unless a span group stands for those.
            whole = None if item.label == "span" else item.whole
            signals.append(replace(signal, source=(whole.first, whole.last) if whole else own))
    if body.find(".//signals") is None and not edges and not signals:
        return document
    return replace(document, secondary_edges=tuple(edges), signals=tuple(signals))
