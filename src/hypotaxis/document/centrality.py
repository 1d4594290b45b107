"""How central each EDU is, and how much of the text hangs on it."""

from collections.abc import Sequence

from hypotaxis.document import nodes
from hypotaxis.document.layers import Edu


def depths(edus: Sequence[Edu]) -> list[int]:
    """The satellite arcs between each EDU and its root. Fellow nuclei are equally central."""
    found = [0] * len(edus)
    for index in nodes.heads_first(edus):
        if (head := edus[index].head) is not None:
            found[index] = found[head] + (edus[index].nuclearity != "nucleus")
    return found


def extents(edus: Sequence[Edu]) -> list[tuple[int, int]]:
    """The first and last EDU of the subtree that each one heads."""
    found = [(index, index) for index in range(len(edus))]
    for index in reversed(nodes.heads_first(edus)):
        if (head := edus[index].head) is not None:
            found[head] = (min(found[head][0], found[index][0]), max(found[head][1], found[index][1]))
    return found
