"""Labelling a binary tree from its leaves upward, which turns it into arcs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from hypotaxis.model.tree.decode import Level
from hypotaxis.text.words import Flags, Floats, Ints

TreeLabel = tuple[Literal["NS", "SN", "NN"], str]
"""Which half is a nucleus, and the relation."""
EVIDENCE = ("label", "split", "parent", "ancestors", "headship", "own_headship", "size", "list")
"""The log-probabilities behind an arc, and the negative logarithm of its node's size."""
_LEANS = {"NS": -1, "NN": 0, "SN": 1}
_TIE, _TINY = 1e-6, 1e-12


@dataclass(frozen=True)
class Arcs:
    """An entry for each unit. The root's head and label are -1."""

    heads: Ints
    labels: Ints
    orders: Ints
    evidence: NDArray[np.void]

    @classmethod
    def unattached(cls, count: int) -> "Arcs":
        evidence = np.zeros(count, [(name, np.float32) for name in EVIDENCE])
        return cls(np.full(count, -1), np.full(count, -1), np.zeros(count, np.int64), evidence)


def same_classes(classes: Sequence[object]) -> Floats:
    return np.array([[a == b for a in classes] for b in classes], np.float32)


def best_labels(probabilities: Floats, same_class: Floats) -> tuple[Ints, Floats]:
    """The likeliest label of the likeliest class, and that class's probability."""
    by_class = probabilities @ same_class
    chosen = (probabilities * (by_class >= by_class.max(1, keepdims=True) - _TIE)).argmax(1)
    return chosen, by_class[np.arange(len(chosen)), chosen]


def restricted(probabilities: Floats, allowed: Flags) -> Floats:
    """A row in which no label is allowed stays as it is."""
    kept = (probabilities + _TINY) * (allowed | ~allowed.any(1, keepdims=True))
    return np.asarray(kept / kept.sum(1, keepdims=True))


def label_bottom_up(
    levels: Sequence[Level],
    nesting: Ints,
    ranks: Ints,
    labels: Sequence[tuple[str, str]],
    score: Callable[[Ints, Ints], tuple[Floats, Floats]],
) -> Arcs:
    """`labels` holds each label's direction (NS, SN or NN) and coarse class. `nesting.py` explains the rest.

    `score` takes splits and their halves' head units. It returns each label's probability, and
    the probability that the right half continues the same list of nuclei.
    """
    count, same_class = len(ranks), same_classes(labels)
    leans = np.array([_LEANS[direction] for direction, _ in labels])
    same_head = same_classes([direction == "SN" for direction, _ in labels])
    arcs = Arcs.unattached(count)
    # A subtree is known by its first unit.
    head_of, headship, steps = np.arange(count), np.zeros(count), np.zeros(count, np.int64)
    members_of: dict[tuple[int, int], list[int]] = {}
    for level, above in reversed(list(zip(levels, _ancestry(count, levels), strict=True))):
        lefts, rights = level.splits[:, 0], level.splits[:, 1] + 1
        heads = np.stack([head_of[lefts], head_of[rights]], 1)
        probabilities, continues = score(level.splits, heads)
        if (gaps := np.sign(np.diff(ranks[heads]))).any():
            probabilities = restricted(probabilities, (gaps == 0) | (gaps == leans))
        chosen, class_chances = best_labels(probabilities, same_class)
        split_logs = np.log(level.probabilities)
        for row, (left, right, label) in enumerate(zip(lefts, rights, chosen, strict=True)):
            direction = labels[label][0]
            kept, lost = (right, left) if direction == "SN" else (left, right)
            head, members = head_of[kept], [head_of[lost]]
            arcs.evidence[members[0]] = (
                np.log(class_chances[row]),
                split_logs[row],
                *above[row],
                headship[kept],
                headship[lost],
                -np.log(level.splits[row, 2] - left),
                0,
            )
            # A list stops at a subtree that the layout fixes.
            later = members_of.pop((right, nesting[right]), [])
            if direction == "NN" and later and continues[row] > 0.5 and arcs.labels[later[0]] == label:
                arcs.evidence["list"][later] += split_logs[row] + np.log(continues[row] * class_chances[row])
                members += later
            members_of[left, nesting[right]] = members if direction == "NN" else []
            arcs.heads[members], arcs.labels[members], arcs.orders[members] = head, label, steps[head]
            steps[head] += 1
            headship[left] = headship[kept] + split_logs[row] + np.log(probabilities[row] @ same_head[label])
            head_of[left] = head
    arcs.evidence["headship"][head_of[0]], arcs.evidence["size"][head_of[0]] = headship[0], -np.log(count)
    return arcs


def _ancestry(count: int, levels: Sequence[Level]) -> list[Floats]:
    """For each node, the log-probability of its parent's split, and of all the splits above it."""
    by_first = np.zeros((count, 2), np.float32)
    found = []
    for level in levels:
        found.append(by_first[level.splits[:, 0]])
        logs = np.log(level.probabilities)
        below = np.stack([logs, found[-1][:, 1] + logs], 1)
        by_first[level.splits[:, 0]] = by_first[level.splits[:, 1] + 1] = below
    return found


def between_sentences(arcs: Arcs, sentence: Ints) -> Arcs:
    """The arcs that join whole sentences, in a tree where each sentence is a constituent."""
    outward = np.flatnonzero((arcs.heads < 0) | (sentence[arcs.heads] != sentence))
    heads = np.where(arcs.heads[outward] < 0, -1, sentence[arcs.heads[outward]])
    orders = np.zeros(len(heads), np.int64)
    steps: dict[int, dict[int, int]] = {}
    for index in np.argsort(arcs.orders[outward], kind="stable").tolist():
        seen = steps.setdefault(int(heads[index]), {})
        orders[index] = seen.setdefault(int(arcs.orders[outward[index]]), len(seen))
    return Arcs(heads, arcs.labels[outward], orders, arcs.evidence[outward])
