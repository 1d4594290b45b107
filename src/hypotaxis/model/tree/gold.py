"""A gold tree as the splits and labels that would build it."""

from collections.abc import Sequence
from dataclasses import dataclass

from hypotaxis.document import Edu, Node, nodes
from hypotaxis.document.conversions import binary_nodes, contiguous_nodes
from hypotaxis.model.tree.labels import TreeLabel

FOREST_LABEL = "unlinked"


@dataclass(frozen=True)
class GoldSplit:
    first: int
    middle: int
    last: int
    heads: tuple[int, int]
    label: TreeLabel
    continues: bool


def gold_splits(edus: Sequence[Edu]) -> list[GoldSplit]:
    """The nodes of the binarised tree, parents first. A forest's trees are joined as nuclei."""
    roots = contiguous_nodes(edus)
    root = roots[0]
    if len(roots) > 1:
        root = nodes.parent_of(nodes.in_role(tree, "nucleus", FOREST_LABEL) for tree in roots)
    whole = {(node.first, node.last) for node in root.walk()}
    return [_split(node, whole) for node in nodes.walk(binary_nodes([root])) if node.children]


def _split(node: Node, whole: set[tuple[int, int]]) -> GoldSplit:
    left, right = node.children
    label: TreeLabel = ("NN" if node.is_multinuclear else "NS", right.relation or "")
    if left.nuclearity == "satellite":
        label = ("SN", left.relation or "")
    continues = node.is_multinuclear and (right.first, right.last) not in whole
    return GoldSplit(node.first, left.last, node.last, (left.head, right.head), label, continues)
