"""From word tags to connectives, with the halves of a paired one joined."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.text.units import Units
from hypotaxis.text.words import Floats, Words

# Paired connectives are too rare in GDTB to learn, so the first half is looked for from the second.
_FIRST_HALVES = {
    "or": ("either",),
    "nor": ("neither",),
    "then": ("if",),
    "but": ("not only", "not just", "not simply", "not merely"),
    "but also": ("not only", "not just", "not simply", "not merely"),
}
_FARTHEST_HALF = 40


@dataclass(frozen=True)
class Connective:
    pieces: tuple[range, ...]
    """Runs of words."""
    cue: int
    """The word whose EDU holds Arg2."""


def find_connectives(probabilities: Floats, words: Words, units: Units) -> list[Connective]:
    """`probabilities` are those of each word's tags: outside, first word, later word."""
    pieces: list[range] = []
    for word in np.flatnonzero(probabilities[:, 0] < 0.5).tolist():
        continues = probabilities[word, 2] > probabilities[word, 1] and not words.opens_block[word]
        if pieces and pieces[-1].stop == word and continues:
            pieces[-1] = range(pieces[-1].start, word + 1)
        else:
            pieces.append(range(word, word + 1))
    found: dict[int, Connective] = {}
    for piece in pieces:
        half = _first_half(piece, words, units)
        earlier = found.get(half.start) if half else None
        is_conditional = half is not None and words.forms[half.start].lower() == "if"
        if half is None or (is_conditional and not earlier) or (earlier and len(earlier.pieces) > 1):
            found[piece.start] = Connective((piece,), piece.start)
        else:
            found[half.start] = Connective((half, piece), (half if is_conditional else piece).start)
    return list(found.values())


def _first_half(piece: range, words: Words, units: Units) -> range | None:
    second = " ".join(words.forms[piece.start : piece.stop]).lower()
    if second not in _FIRST_HALVES:
        return None
    sentence = units.sentence[units.of_words(np.array(piece.start))]
    opening = int(units.firsts[np.searchsorted(units.sentence, sentence)])
    for start in range(piece.start - 2, max(opening, piece.start - _FARTHEST_HALF) - 1, -1):
        if words.forms[start].lower() == second.split()[0]:
            return None
        for half in _FIRST_HALVES[second]:
            stop = start + len(half.split())
            if " ".join(words.forms[start:stop]).lower() == half:
                return range(start, stop)
    return None
