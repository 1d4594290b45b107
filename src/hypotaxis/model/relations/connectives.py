"""From word tags to connectives, with the halves of a paired one joined."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.document import Span
from hypotaxis.document.language import PairedConnective
from hypotaxis.text.units import Units
from hypotaxis.text.words import Floats, Words

OUTSIDE, FIRST_WORD, LATER_WORD = range(CONNECTIVE_TAGS := 3)
_FARTHEST_HALF = 40


@dataclass(frozen=True)
class Connective:
    pieces: tuple[range, ...]
    """Runs of words."""
    cue: int
    """The word whose EDU holds Arg2."""
    chance: float

    def spans(self, words: Words) -> tuple[Span, ...]:
        return tuple(words.span(piece.start, piece.stop) for piece in self.pieces)


def find_connectives(probabilities: Floats, words: Words, units: Units) -> list[Connective]:
    """`probabilities` are those of each word's tags."""
    pieces: list[range] = []
    for word in np.flatnonzero(probabilities[:, OUTSIDE] < 0.5).tolist():
        continues = (
            probabilities[word, LATER_WORD] > probabilities[word, FIRST_WORD] and not words.opens_block[word]
        )
        if pieces and pieces[-1].stop == word and continues:
            pieces[-1] = range(pieces[-1].start, word + 1)
        else:
            pieces.append(range(word, word + 1))
    found: dict[int, Connective] = {}
    pairs = {pair.second: pair for pair in words.language.paired_connectives}
    for piece in pieces:
        pair = pairs.get(" ".join(words.forms[piece.start : piece.stop]).lower())
        half = _first_half(piece, pair, words, units) if pair else None
        chance = 1 - float(probabilities[piece, OUTSIDE].max())
        earlier = found.get(half.start) if half else None
        leads = pair is not None and pair.first_half_leads
        if half is None or (leads and not earlier) or (earlier and len(earlier.pieces) > 1):
            found[piece.start] = Connective((piece,), piece.start, chance)
        else:
            found[half.start] = Connective((half, piece), (half if leads else piece).start, chance)
    return list(found.values())


def _first_half(piece: range, pair: PairedConnective, words: Words, units: Units) -> range | None:
    sentence = units.sentence[units.of_words(np.array(piece.start))]
    opening = int(units.firsts[np.searchsorted(units.sentence, sentence)])
    for start in range(piece.start - 2, max(opening, piece.start - _FARTHEST_HALF) - 1, -1):
        if words.forms[start].lower() == pair.second.split()[0]:
            return None
        for half in pair.firsts:
            stop = start + len(half.split())
            if " ".join(words.forms[start:stop]).lower() == half:
                return range(start, stop)
    return None
