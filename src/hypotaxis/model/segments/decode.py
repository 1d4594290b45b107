"""From each word's boundary probabilities to units."""

import numpy as np

from hypotaxis.text.units import Units
from hypotaxis.text.words import BLOCK_START, EDU_START, INSIDE, SENTENCE_START, Flags, Floats, Ints, Words

LONGEST_EDU = 80
_SHORTEST_PART = 4
_LEAST_CHANCE = 1e-6


def start_probabilities(probabilities: Floats, words: Words) -> Floats:
    """The chance that a unit starts at each word, once the layout has had its say."""
    starts = np.where(
        words.opens_block | words.opens_sentence, 1, (1 - probabilities[:, INSIDE]) * words.may_open
    )
    return starts.astype(np.float32)


def find_boundaries(probabilities: Floats, words: Words) -> Ints:
    """Each word's boundary type. A stretch with no likely boundary is cut at its likeliest."""
    starts = start_probabilities(probabilities, words)
    opens = starts > 0.5
    firsts = np.flatnonzero(opens)
    ends = np.append(firsts[1:], len(words))
    for index in np.flatnonzero(ends - firsts > LONGEST_EDU):
        first = firsts[index]
        while ends[index] - first > LONGEST_EDU:
            first += (
                _SHORTEST_PART
                + starts[first + _SHORTEST_PART : first + LONGEST_EDU - _SHORTEST_PART].argmax()
            )
            opens[first] = words.may_open[first]
    kinds = np.where(opens_sentence(probabilities, words), SENTENCE_START, EDU_START)
    return np.where(words.opens_block, BLOCK_START, kinds) * opens


def with_quoted_sentences(units: Units, words: Words) -> Units:
    """GUM often makes one sentence of a quotation that has several, and the model learns that."""

    def follows_full_stop(word: int) -> bool:
        stop, before = words.forms[word - 1], words.forms[word - 2]
        is_initial = stop == "." and len(before) == 1 and not before.isdigit()
        is_stop = stop in words.language.stops and not is_initial
        return word > 1 and is_stop and bool(words.spaced[word]) and words.forms[word][0].isupper()

    boundaries = units.boundaries[:-1].copy()
    for unit in np.flatnonzero(boundaries == EDU_START):
        boundaries[unit] = SENTENCE_START if follows_full_stop(units.firsts[unit]) else EDU_START
    return Units(units.firsts, units.ends, boundaries)


def opens_sentence(probabilities: Floats, words: Words) -> Flags:
    """Whether a unit that starts at a word would also start a sentence."""
    is_likely = probabilities[:, SENTENCE_START] > probabilities[:, EDU_START]
    return np.asarray((is_likely & ~words.in_note_mark) | words.opens_sentence)


def extent_log_probabilities(starts: Floats, firsts: Ints) -> Floats:
    """For each unit, that it starts and ends where it does, with no boundary inside."""
    agreement = 1 - starts
    agreement[firsts] = starts[firsts]
    logs = np.log(agreement.clip(_LEAST_CHANCE))
    extents: Floats = np.add.reduceat(logs, firsts) + np.append(logs[firsts[1:]], np.float32(0))
    return extents
