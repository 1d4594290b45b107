"""Decoding a linear-chain CRF."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.text.words import Floats


@dataclass(frozen=True)
class ChainScores:
    transitions: Floats
    """From the row's tag to the column's."""
    start: Floats
    stop: Floats

    def viterbi(self, emissions: Floats) -> list[int]:
        best, pointers = self.start + emissions[0], []
        for emission in emissions[1:]:
            reached = best[:, None] + self.transitions
            pointers.append(reached.argmax(0))
            best = reached.max(0) + emission
        path = [int((best + self.stop).argmax())]
        for pointer in reversed(pointers):
            path.append(int(pointer[path[-1]]))
        return path[::-1]

    def marginals(self, emissions: Floats) -> Floats:
        forward, backward = [self.start + emissions[0]], [self.stop]
        for ahead, behind in zip(emissions[1:], emissions[:0:-1], strict=True):
            forward.append(np.logaddexp.reduce(forward[-1][:, None] + self.transitions, 0) + ahead)
            backward.append(np.logaddexp.reduce(self.transitions + behind + backward[-1], 1))
        joint = np.array(forward) + np.array(backward[::-1])
        return np.asarray(np.exp(joint - np.logaddexp.reduce(joint, 1, keepdims=True)))
