"""The arc-eager transition system (Nivre 2003) and its static oracle.

ROOT waits at the end of the buffer. The last EDU may enter the stack only if that leaves one EDU
without a head, so the moves after it are forced, and every parse is one tree. For a greedy parser, that
often makes the last EDU the root. With `open_end` it may leave a forest, for `join_forest` to mend.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hypotaxis.text.words import Flags, Ints

KINDS = 4
SHIFT, REDUCE, LEFT_ARC, RIGHT_ARC = range(KINDS)
NONE = -1


class Item(NamedTuple):
    """An EDU on the stack, with the action that put it there."""

    edu: int
    action: int
    below: "Item | None"


class State:
    """States share their past, so a beam copies nothing and each step takes constant time."""

    __slots__ = ("action", "front", "headless", "previous", "stack")

    def __init__(
        self,
        stack: Item | None = None,
        front: int = 0,
        headless: int = 0,
        action: int = NONE,
        previous: "State | None" = None,
    ) -> None:
        self.stack, self.front, self.headless = stack, front, headless
        self.action, self.previous = action, previous

    @property
    def top(self) -> int:
        return self.stack.edu if self.stack else NONE

    def steps(self, since: "State | None" = None) -> Iterator[tuple["State", int]]:
        """Each earlier state with the action taken in it, the latest first."""
        state = self
        while state is not since and state.previous:
            yield state.previous, state.action
            state = state.previous

    def history(self) -> tuple[int, int, int, int]:
        """The last three actions, then the one that put the top EDU on the stack."""
        second = self.previous
        third = second and second.previous
        return (
            self.action,
            second.action if second else NONE,
            third.action if third else NONE,
            self.stack.action if self.stack else NONE,
        )


class ArcEager:
    """Action 0 shifts and 1 reduces. Then each label has a left arc and a right arc."""

    def __init__(self, labels: int, *, open_end: bool = False) -> None:
        self.open_end = open_end
        self.kinds: Ints = np.array([SHIFT, REDUCE] + [LEFT_ARC, RIGHT_ARC] * labels)
        self._masks = {
            (shift, reduce, left, right): np.array([shift, reduce, left, right], np.bool_)[self.kinds]
            for shift, reduce, left, right in np.ndindex(2, 2, 2, 2)
        }

    def __len__(self) -> int:
        return len(self.kinds)

    def legal(self, state: State, count: int) -> Flags:
        stack, is_last = state.stack, state.front == count - 1
        if stack is None:
            return self._masks[1, 0, 0, 0]
        attached = stack.action != SHIFT
        may_attach = self.open_end or not is_last or state.headless == 1
        return self._masks[not is_last, attached, not attached, may_attach]

    def apply(self, state: State, action: int) -> State:
        if action == SHIFT or self.kinds[action] == RIGHT_ARC:
            pushed = Item(state.front, action, state.stack)
            return State(pushed, state.front + 1, state.headless + (action == SHIFT), action, state)
        assert state.stack
        return State(state.stack.below, state.front, state.headless - (action != REDUCE), action, state)

    def arcs(self, final: State) -> tuple[list[int], list[int]]:
        """Each EDU's head and label; the root has NONE for both."""
        heads, labels = [NONE] * final.front, [NONE] * final.front
        for state, action in final.steps():
            if self.kinds[action] == LEFT_ARC:
                heads[state.top], labels[state.top] = state.front, action // 2 - 1
            elif self.kinds[action] == RIGHT_ARC:
                heads[state.front], labels[state.front] = state.top, action // 2 - 1
        return heads, labels

    def oracle(self, heads: Sequence[int], labels: Sequence[int]) -> list[State]:
        """The states on the way to a projective tree. It reduces only when an arc needs it to."""
        leftmost_link = [min(edu, head) if head != NONE else edu for edu, head in enumerate(heads)]
        for edu, head in enumerate(heads):
            if head != NONE:
                leftmost_link[head] = min(leftmost_link[head], edu)
        states = [State()]
        while (state := states[-1]).front < len(heads):
            top, front = state.top, state.front
            action = SHIFT
            if top != NONE and heads[front] == top:
                action = RIGHT_ARC + 2 * labels[front]
            elif top != NONE and heads[top] == front:
                action = LEFT_ARC + 2 * labels[top]
            elif leftmost_link[front] < top:
                action = REDUCE
            states.append(self.apply(state, action))
        return states


def join_forest(heads: Sequence[int]) -> list[int]:
    """The largest tree's root becomes the head of the other roots."""
    roots = np.array([edu if head == NONE else head for edu, head in enumerate(heads)])
    for _ in range(len(heads).bit_length()):
        roots = roots[roots]
    main = int(np.bincount(roots).argmax())
    return [main if head == NONE and edu != main else head for edu, head in enumerate(heads)]
