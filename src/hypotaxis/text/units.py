"""Where EDUs lie in sentences and blocks, as the inputs of the tree and relation heads."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.document import Document, Relation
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
SPLIT_FEATURES = 10
HEAD_FEATURES = 3
CANDIDATE_FEATURES = 5
SENSE_FEATURES = 3
REACH = 10
"""An argument's edges are sought this many EDUs to either side of its anchor."""

_BUCKET_EDGES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 30, 45, 70])
_MAX_ARGUMENT_WORDS = 96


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

    def pooling_inputs(self, start: int, end: int) -> tuple[slice, dict[str, Ints]]:
        """The words of some EDUs, and each EDU's place among them."""
        firsts, ends = self.firsts[start:end], self.ends[start:end]
        edges = [self.boundaries[start:end], self.boundaries[start + 1 : end + 1], bucket(ends - firsts)]
        return slice(firsts[0], ends[-1]), {
            "ranges": np.stack([firsts, ends - 1], 1) - firsts[0],
            "features": np.stack(edges, 1),
        }

    def split_features(self, splits: Ints) -> Ints:
        """For rows of (first, last of the left half, last)."""
        first, middle, last = splits.T
        columns = [self.boundaries[first], self.boundaries[middle + 1], self.boundaries[last + 1]]
        columns += [bucket(middle - first), bucket(last - middle - 1)]
        for position in (self.sentence, self.block):
            columns.append(bucket(position[middle] - position[first]))
            columns.append(bucket(position[last] - position[middle + 1]))
        columns.append((first == 0) * 2 + (last == len(self) - 1))
        return np.stack(columns, 1)

    def head_features(self, splits: Ints, heads: Ints) -> Ints:
        """For the head EDUs of each split's two halves."""
        left, right = heads.T
        gaps = [left - splits[:, 0], right - splits[:, 1] - 1, self.sentence[right] - self.sentence[left]]
        return np.stack([bucket(gap) for gap in gaps], 1)

    def link_inputs(self, hosts: Ints) -> dict[str, Ints]:
        """The EDUs around each anchor, where its arguments may start and end."""
        around = hosts[:, None] + np.arange(-REACH, REACH + 1)
        candidates = around.clip(0, len(self) - 1)
        columns = [
            (self.sentence[candidates] - self.sentence[hosts, None]).clip(-4, 4) + 4,
            (self.block[candidates] - self.block[hosts, None]).clip(-2, 2) + 2,
            self.boundaries[candidates],
            self.boundaries[candidates + 1],
            np.broadcast_to(self.boundaries[hosts, None], candidates.shape),
        ]
        return {"candidates": candidates, "features": np.stack(columns, 2)}

    def reachable(self, hosts: Ints) -> Flags:
        around = hosts[:, None] + np.arange(-REACH, REACH + 1)
        return (around >= 0) & (around < len(self))


def sense_inputs(relations: Sequence[Relation], words: Words, units: Units) -> tuple[Ints, dict[str, Ints]]:
    """The words that some relations use, and which of them make up each argument and connective."""
    parts = [[_edges(words.within(part)) for part in (r.arg1, r.arg2, r.connective)] for r in relations]
    used = np.unique(np.concatenate([[0], *(part for triple in parts for part in triple)]))
    masks = np.zeros((len(relations), 3, len(used)), np.int64)
    for row, triple in enumerate(parts):
        for column, part in enumerate(triple):
            masks[row, column, np.searchsorted(used, part)] = 1
    firsts = masks.argmax(2)
    edus = units.of_words(used[firsts[:, :2]])
    features = [
        np.array([relation.type != "explicit" for relation in relations]),
        (units.sentence[edus[:, 1]] - units.sentence[edus[:, 0]]).clip(-3, 3) + 3,
        units.boundaries[edus.max(1)] * 2 + (firsts[:, 0] > firsts[:, 1]),
    ]
    return used, {"masks": masks, "firsts": firsts, "features": np.stack(features, 1)}


def _edges(part: Ints) -> Ints:
    if len(part) <= _MAX_ARGUMENT_WORDS:
        return part
    return np.concatenate([part[: _MAX_ARGUMENT_WORDS // 2], part[-_MAX_ARGUMENT_WORDS // 2 :]])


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
    words = find_words(document, keep_edus=True)
    return given_units(document, words, punctuated_sentences(words))
