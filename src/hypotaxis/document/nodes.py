"""The constituent view of a tree of arcs, and the way back. Nothing here recurses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from hypotaxis.document.layers import Edu, Nuclearity
from hypotaxis.document.spans import Span
from hypotaxis.errors import InputError

UNLABELLED = "unlabelled"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Node:
    """A constituent over EDUs `first` to `last`, whose most central EDU is `head`.

    `nuclearity` and `relation` give its role in its parent. The lone nucleus of a
    nucleus-satellite relation has no `relation`, and a root has neither.
    """

    first: int
    last: int
    head: int
    children: tuple["Node", ...] = ()
    nuclearity: Nuclearity | None = None
    relation: str | None = None

    def walk(self) -> Iterator["Node"]:
        """This node and all below it: parents first, then left to right."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    @property
    def is_multinuclear(self) -> bool:
        return sum(child.nuclearity == "nucleus" for child in self.children) > 1

    def __repr__(self) -> str:
        return f"Node({self.first}-{self.last}, {self.nuclearity}, {self.relation})"


def walk(roots: Iterable[Node]) -> list[Node]:
    return [node for root in roots for node in root.walk()]


def leaf(index: int) -> Node:
    return Node(index, index, index)


def in_role(node: Node, nuclearity: Nuclearity | None, relation: str | None) -> Node:
    return Node(node.first, node.last, node.head, node.children, nuclearity, relation)


def parent_of(children: Iterable[Node], head: int | None = None) -> Node:
    """The parent of nodes that have their roles. Its head is the first nucleus's, unless given."""
    ordered = tuple(sorted(children, key=lambda child: child.first))
    if head is None:
        head = next(child.head for child in ordered if child.nuclearity == "nucleus")
    return Node(ordered[0].first, max(child.last for child in ordered), head, ordered)


def dependents(edus: Sequence[Edu]) -> list[list[int]]:
    below: list[list[int]] = [[] for _ in edus]
    for index, edu in enumerate(edus):
        if edu.head is not None:
            below[edu.head].append(index)
    return below


def heads_first(edus: Sequence[Edu]) -> list[int]:
    """Every EDU, each after its head."""
    below = dependents(edus)
    ordered = [index for index, edu in enumerate(edus) if edu.head is None]
    for index in ordered:
        ordered.extend(below[index])
    return ordered


def nearest_first(edus: Sequence[Edu]) -> list[Edu]:
    """Give arcs an attachment order: outward on the right side, then outward on the left.

    Neighbouring nuclei with one label share an order, and so form one node.
    """
    orders = [0] * len(edus)
    for head, below in enumerate(dependents(edus)):
        order, previous = -1, None
        for index in [i for i in below if i > head] + [i for i in reversed(below) if i < head]:
            kind = (edus[index].nuclearity, edus[index].relation)
            order += kind != previous or kind[0] != "nucleus"
            orders[index], previous = order, kind
    return [replace(edu, order=order) for edu, order in zip(edus, orders, strict=True)]


def from_arcs(edus: Sequence[Edu]) -> tuple[Node, ...]:
    """Attach each head's dependents in their order. Where arcs cross, nodes have gaps."""
    if any(edu.order is None and edu.head is not None for edu in edus):
        edus = nearest_first(edus)
    below = dependents(edus)
    subtrees = [leaf(index) for index in range(len(edus))]

    def step(index: int) -> tuple[int, bool]:
        return edus[index].order or 0, edus[index].nuclearity != "nucleus"

    for head in reversed(heads_first(edus)):
        for (_, are_satellites), members in groupby(sorted(below[head], key=step), key=step):
            role: Nuclearity = "satellite" if are_satellites else "nucleus"
            joined = [in_role(subtrees[i], role, edus[i].relation or UNLABELLED) for i in members]
            core = in_role(subtrees[head], "nucleus", None if are_satellites else joined[0].relation)
            subtrees[head] = parent_of([core, *joined], head)
    return tuple(subtrees[index] for index, edu in enumerate(edus) if edu.head is None)


def to_arcs(roots: Iterable[Node], spans: Sequence[Span]) -> tuple[Edu, ...]:
    """Li et al.'s (2014) arcs, with the attachment order that makes them reversible."""
    edus = [Edu(start, end, order=0) for start, end in spans]
    steps = [0] * len(spans)
    for node in reversed(walk(roots)):
        for role in ("nucleus", "satellite"):
            joined = [c for c in node.children if c.head != node.head and c.nuclearity == role]
            for child in joined:
                start, end = spans[child.head]
                edus[child.head] = Edu(
                    start, end, node.head, child.relation, child.nuclearity, steps[node.head]
                )
            steps[node.head] += bool(joined)
    return tuple(edus)


def first_gap(roots: Iterable[Node]) -> Node | None:
    """A node whose children are not side by side, if there is one."""
    for node in reversed(walk(roots)):
        pairs = zip(node.children, node.children[1:], strict=False)
        if any(left.last + 1 != right.first for left, right in pairs):
            return node
    return None


def require_contiguous(roots: Iterable[Node]) -> None:
    if node := first_gap(roots):
        raise InputError(
            f"the tree has crossing branches between units {node.first + 1} and {node.last + 1}, "
            "so it has no constituents. Use a format of arcs, such as rsd or json."
        )
