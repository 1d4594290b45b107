"""Reshaping trees: binarisation, dependency schemes, and the removal of crossing arcs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from hypotaxis.document import nodes
from hypotaxis.document.layers import Edu
from hypotaxis.document.model import Document
from hypotaxis.document.nodes import Node
from hypotaxis.errors import UsageError

DependencyScheme = Literal["li", "chain", "hirao"]


def binary_nodes(roots: Iterable[Node]) -> tuple[Node, ...]:
    """Nuclei branch to the right. Satellites join their nucleus outward, the right side first."""
    roots = tuple(roots)
    done: dict[Node, Node] = {}
    for node in reversed(nodes.walk(roots)):
        children = [done.pop(child) for child in node.children]
        if not children:
            core = node
        elif node.is_multinuclear:
            core = children.pop()
            while children:
                core = nodes.parent_of([children.pop(), nodes.in_role(core, "nucleus", core.relation)])
                core = nodes.in_role(core, "nucleus", core.children[0].relation)
        else:
            position = next(i for i, child in enumerate(children) if child.nuclearity == "nucleus")
            core = children[position]
            for satellite in children[position + 1 :] + children[:position][::-1]:
                core = nodes.parent_of([nodes.in_role(core, "nucleus", None), satellite])
        done[node] = nodes.in_role(core, node.nuclearity, node.relation)
    return tuple(done[root] for root in roots)


def from_constituents(document: Document, roots: Iterable[Node]) -> Document:
    """The same document with the tree of these nodes, whose leaves are its EDUs."""
    return _with_arcs(document, nodes.to_arcs(roots, [edu.span for edu in document.edus or ()]))


def binarize(document: Document) -> Document:
    """The same document with a tree whose every node has two children."""
    if not document.edus or not document.has_tree:
        return document
    return from_constituents(document, binary_nodes(nodes.from_arcs(document.edus)))


def to_dependencies(document: Document, scheme: DependencyScheme) -> Document:
    """Attach a multinuclear relation's later members as a scheme does.

    `li` attaches them to the first, as documents do; `chain` attaches each to the one before; and
    `hirao` attaches all of them to the relation's own head, with its label.
    """
    if scheme not in ("li", "chain", "hirao"):
        raise UsageError(f"{scheme!r} is not a dependency scheme. Use li, chain or hirao.")
    if scheme == "li" or not document.edus or not document.has_tree:
        return document
    edus = list(document.edus)
    if scheme == "chain":
        return _with_arcs(document, _chained(edus))
    for index in nodes.heads_first(edus):
        edu = edus[index]
        if edu.head is not None and edu.nuclearity == "nucleus":
            edus[index] = replace(edus[edu.head], start=edu.start, end=edu.end)
    return _with_arcs(document, nodes.nearest_first(edus))


def _chained(edus: list[Edu]) -> list[Edu]:
    steps = [0] * len(edus)
    for node in reversed(nodes.walk(nodes.from_arcs(edus))):
        if node.is_multinuclear:
            members = [node.head] + [c.head for c in node.children if c.head != node.head]
            for before, member in zip(members, members[1:], strict=False):
                edus[member] = replace(edus[member], head=before, order=steps[before])
        steps[node.head] += bool(node.children)
    return edus


def from_chain(document: Document) -> Document:
    """Read arcs as the chain scheme: nuclei linked by one label become one multinuclear node."""
    if not document.edus or not document.has_tree:
        return document
    edus = list(document.edus)
    last_step = [max((edus[i].order or 0 for i in below), default=0) for below in nodes.dependents(edus)]
    for index in nodes.heads_first(edus):
        edu = edus[index]
        if edu.head is None or edu.nuclearity != "nucleus":
            continue
        before = edus[edu.head]
        same_kind = (before.nuclearity, before.relation) == ("nucleus", edu.relation)
        if same_kind and (edu.order or 0) == last_step[edu.head]:
            edus[index] = replace(edu, head=before.head, order=before.order)
    return _with_arcs(document, edus)


def _with_arcs(document: Document, arcs: Sequence[Edu]) -> Document:
    """A confidence belongs to an arc, so it stays only where the head does."""
    edus = tuple(
        replace(new, thread=old.thread, confidence=old.confidence if new.head == old.head else None)
        for old, new in zip(document.edus or (), arcs, strict=True)
    )
    return replace(document, edus=edus)


def lift_crossing(heads: Sequence[int | None]) -> list[int | None]:
    """Move arcs up towards the root until none crosses another or passes over a root."""
    lifted = list(heads)
    while crossing := _crossing_arcs(lifted):
        index = min(crossing, key=lambda i: abs(i - (lifted[i] or 0)))
        lifted[index] = lifted[lifted[index] or 0]
    return lifted


def _crossing_arcs(heads: Sequence[int | None]) -> list[int]:
    """The dependents whose arc passes over an EDU that is not below their head."""
    # Each set of descendants is the bits of one integer.
    below = [1 << index for index in range(len(heads))]
    for index in reversed(nodes.heads_first([Edu(0, 0, head) for head in heads])):
        if (head := heads[index]) is not None:
            below[head] |= below[index]
    return [
        index
        for index, head in enumerate(heads)
        if head is not None and ((1 << max(index, head)) - (1 << min(index, head))) & ~below[head]
    ]


def contiguous_nodes(edus: Sequence[Edu]) -> tuple[Node, ...]:
    """The constituents of a tree or, if its branches cross, of the nearest tree that has some."""
    roots = nodes.from_arcs(edus)
    if nodes.first_gap(roots) is None:
        return roots
    heads = lift_crossing([edu.head for edu in edus])
    lifted = [replace(edu, head=head) for edu, head in zip(edus, heads, strict=True)]
    return nodes.from_arcs(nodes.nearest_first(lifted))
