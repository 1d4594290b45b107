"""rsd: one EDU a line, with its arc, in ten tab-separated columns."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hypotaxis.document import Document, Edu, Node, SecondaryEdge, Signal, nodes, spans
from hypotaxis.document.model import cycle_error, find_cycle
from hypotaxis.document.ranges import format_ranges
from hypotaxis.document.schemes import GUM_MULTINUCLEAR, guess_scheme
from hypotaxis.errors import InputError
from hypotaxis.formats.tabular import Tokenized, numbered_lines, parse_ranges, to_int
from hypotaxis.text.scripts import join_units

_SIGNAL = re.compile(r"([^-]+)-(.*?)-(_|\d[\d,-]*)(?:-([^\d-][^-]*))?", re.DOTALL)
_CONNECTIVE_SIGNALS = ("dm", "orphan")


def read(source: str, name: str) -> Iterator[Document]:
    rows = []
    for number, line in numbered_lines(source):
        row = [cell.strip() for cell in line.split("\t")]
        if len(row) < 8 or not row[1]:
            raise InputError(
                f"line {number} lacks its text, or has {len(row)} of the 10 tab-separated columns. "
                "Check that the file is whole."
            )
        rows.append((number, [*row, "_", "_"]))
    index_of = {row[0]: index for index, (_, row) in enumerate(rows)}
    if len(index_of) < len(rows):
        raise InputError("two lines have the same id. Number the units 1, 2, 3 and so on.")
    text, places = join_units(row[1] for _, row in rows)
    edus = [_edu(place, *row, index_of) for place, row in zip(places, rows, strict=True)]
    if cycle := find_cycle([edu.head for edu in edus]):
        raise cycle_error("units", [rows[index][1][0] for index in cycle])
    scheme = guess_scheme({edu.relation for edu in edus if edu.relation})
    document = Document(text, name, scheme, edus=tuple(edus))
    if any(cell not in ("", "_") for _, row in rows for cell in row[8:10]):
        document = _with_erst(document, rows, index_of)
    yield document


def _edu(place: spans.Span, number: int, row: list[str], index_of: dict[str, int]) -> Edu:
    if row[6] == "_":
        return Edu(*place)
    if row[6] == "0":
        return Edu(*place, order=0)
    if row[6] not in index_of:
        raise InputError(
            f"line {number} has head {row[6]}, which is not in the file. Attach it again, or make its head 0."
        )
    label = re.sub(r"_[rm]$", "", row[7], flags=re.IGNORECASE)
    order = None if row[2] in ("", "_") else to_int(row[2], number)
    is_nucleus = row[7].lower().endswith("_m") or row[7] in GUM_MULTINUCLEAR
    return Edu(*place, index_of[row[6]], label, "nucleus" if is_nucleus else "satellite", order)


def _spines(document: Document) -> list[list[Node]]:
    """For each EDU, the nodes that it heads, from its leaf upward."""
    spines: list[list[Node]] = [[] for _ in document.edus or ()]
    for node in reversed(nodes.walk(nodes.from_arcs(document.edus or ()))):
        spines[node.head].append(node)
    return spines


def _with_erst(document: Document, rows: list[tuple[int, list[str]]], index_of: dict[str, int]) -> Document:
    spines, tokens = _spines(document), Tokenized(document)
    edges: list[SecondaryEdge] = []
    signals: list[Signal] = []

    def extent(index: int, height: int) -> tuple[int, int]:
        node = spines[index][min(height, len(spines[index]) - 1)]
        return node.first, node.last

    for index, (number, row) in enumerate(rows):
        own = extent(index, len(rows))
        signals += [replace(s, source=own) for s in _read_signals(row[9], number, tokens)]
        for entry in row[8].split("|") if row[8] not in ("", "_") else ():
            target, label, *rest = [*entry.split(":", 4), ""]
            if target not in index_of or len(rest) < 3:
                raise InputError(f"line {number} has a broken secondary edge. Mend or remove it.")
            heights = [abs(to_int(height, number)) for height in rest[:2]]
            marks = _read_signals(rest[2], number, tokens)
            signals += [replace(s, secondary_edge=len(edges)) for s in marks]
            edges.append(
                SecondaryEdge(extent(index, heights[0]), extent(index_of[target], heights[1]), label)
            )
    return replace(document, secondary_edges=tuple(edges), signals=tuple(signals))


def _read_signals(cell: str, number: int, tokens: Tokenized) -> Iterator[Signal]:
    for entry in cell.split(";") if cell not in ("", "_") else ():
        match = _SIGNAL.fullmatch(entry)
        if match is None:
            raise InputError(f"line {number} has the broken signal {entry!r}. Mend or remove it.")
        kind, subtype, ranges, status = match.groups()
        marked = tuple(tokens.spans[i] for i in sorted(set(parse_ranges(ranges, len(tokens.spans), number))))
        subtype = kind if kind in _CONNECTIVE_SIGNALS else subtype
        yield Signal(kind, subtype, marked, status=None if status == "_" else status)


def write(document: Document) -> str:
    edus, tokens = document.edus or (), Tokenized(document)
    places = {
        (node.first, node.last): (head, height)
        for head, spine in enumerate(_spines(document))
        for height, node in enumerate(spine)
    }

    def place(extent: tuple[int, int]) -> tuple[int, int]:
        return places.get(extent, (extent[0], 0))

    of_edu: list[list[str]] = [[] for _ in edus]
    of_edge: list[list[str]] = [[] for _ in document.secondary_edges or ()]
    for signal in document.signals or ():
        owner = of_edu[place(signal.source)[0]] if signal.source else of_edge[signal.secondary_edge or 0]
        owner.append(_format_signal(signal, tokens))
    edges: list[list[str]] = [[] for _ in edus]
    for edge, marks in zip(document.secondary_edges or (), of_edge, strict=True):
        (source, source_height), (target, target_height) = place(edge.source), place(edge.target)
        fields = [target + 1, _plain(edge.relation), source_height, target_height, ";".join(marks) or "_"]
        edges[source].append(":".join(map(str, fields)))
    lines = []
    has_tree = document.has_tree
    for index, edu in enumerate(edus):
        head, label = ("0", "ROOT") if has_tree else ("_", "_")
        if edu.head is not None:
            suffix = "_m" if edu.nuclearity == "nucleus" else "_r"
            head, label = str(edu.head + 1), spans.one_line(edu.relation or nodes.UNLABELLED) + suffix
        text = tokens.text_of([edu.span]) if document.signals else spans.one_line(edu.text)
        order = "_" if edu.order is None else str(edu.order)
        erst = ["|".join(edges[index]) or "_", ";".join(of_edu[index]) or "_"]
        lines.append("\t".join([str(index + 1), text, order, "_", "_", "_", head, label, *erst]) + "\n")
    return "".join(lines)


def _format_signal(signal: Signal, tokens: Tokenized) -> str:
    is_connective = signal.type in _CONNECTIVE_SIGNALS
    subtype = tokens.text_of(signal.spans).lower() if is_connective else signal.subtype
    ranges = format_ranges(tokens.touching_any(signal.spans))
    return "-".join(map(_plain, [signal.type, subtype, ranges, signal.status or "_"]))


def _plain(field: str) -> str:
    """The format has no escapes for its own separators."""
    return re.sub(r"[;|:]", "_", spans.one_line(field))
