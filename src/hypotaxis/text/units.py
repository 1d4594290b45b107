"""Where EDUs lie in sentences and blocks."""

import numpy as np

from hypotaxis.document import Document
from hypotaxis.document.language import ENGLISH, language_rules
from hypotaxis.text.words import (
    BLOCK_START,
    EDU_START,
    SENTENCE_START,
    Flags,
    Ints,
    Words,
    find_words,
    punctuated_sentences,
)

BUCKETS = 16
"""The values that a feature of the heads may take."""
_BUCKET_EDGES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 30, 45, 70])


def bucket(counts: Ints) -> Ints:
    return np.searchsorted(_BUCKET_EDGES, counts, side="right")


class Units:
    """A document's EDUs as ranges of words. A span of them is (first, last), inclusive."""

    def __init__(self, firsts: Ints, ends: Ints, boundaries: Ints) -> None:
        self.firsts, self.ends = firsts, ends
        self.boundaries = np.concatenate([[BLOCK_START], boundaries[1:], [BLOCK_START]])
        """The type of the boundary before each EDU, and after the last."""
        self.sentence = np.cumsum(self.boundaries[:-1] >= SENTENCE_START) - 1
        self.block = np.cumsum(self.boundaries[:-1] >= BLOCK_START) - 1

    @classmethod
    def from_boundaries(cls, boundaries: Ints) -> "Units":
        firsts = np.flatnonzero(boundaries)
        return cls(firsts, np.append(firsts[1:], len(boundaries)), boundaries[firsts])

    def __len__(self) -> int:
        return len(self.firsts)

    def of_words(self, words: Ints) -> Ints:
        return np.maximum(np.searchsorted(self.firsts, words, side="right") - 1, 0)


def given_units(document: Document, words: Words, opens_sentence: Flags | None = None) -> Units:
    """`opens_sentence` marks words, and stands in where the document has no sentences."""
    edus = document.edus or ()
    firsts = words.at(edu.start for edu in edus)
    ends = np.maximum(np.searchsorted(words.starts, [edu.end for edu in edus]), firsts + 1)
    boundaries = np.full(len(words), EDU_START)
    if document.sentences is not None:
        boundaries[words.at(start for start, _ in document.sentences)] = SENTENCE_START
    elif opens_sentence is not None:
        boundaries[opens_sentence] = SENTENCE_START
    boundaries[words.opens_block] = BLOCK_START
    return Units(firsts, ends, boundaries[firsts])


def document_units(document: Document) -> Units:
    """Without a model, sentences that the document lacks are guessed from its punctuation."""
    words = find_words(document, language_rules(document.language or ENGLISH.tag), keep_edus=True)
    return given_units(document, words, punctuated_sentences(words))
