"""What threads are found from: passages as bags of words, and how akin those words are."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from hypotaxis.model.encoder.windows import WordStates
from hypotaxis.model.stage import Stage, Values, floats
from hypotaxis.text.units import Units
from hypotaxis.text.vocabulary import Vocabulary
from hypotaxis.text.words import BLOCK_START, SENTENCE_START, Floats, Ints

_LONGEST_WHOLE_BLOCK = 130
_PASSAGE_WORDS = 45
_FUNCTION_WORD_WEIGHT = 0.25


class WordVectors(NamedTuple):
    queries: Annotated[Values, floats("queries", "size")]
    keys: Annotated[Values, floats("keys", "size")]
    weights: Annotated[Values, floats("keys", "columns")]


class KinWeights(NamedTuple):
    summed: Annotated[Values, floats("queries", "columns")]
    """For each query, the keys' weights, summed by how akin the keys are to it."""


KINSHIP = Stage("kinship", WordVectors, KinWeights)


def lexical_vectors(read: WordStates, words: Ints) -> Floats:
    """Unit vectors for what some words mean out of context, centred on their mean."""
    ids, firsts, ends = read.subwords.ids, read.subwords.firsts[words], read.subwords.ends[words]
    pieces = [
        read.embeddings[i] for first, end in zip(firsts, ends, strict=True) for i in ids[first:end].tolist()
    ]
    vectors = np.add.reduceat(np.array(pieces), np.cumsum(ends - firsts) - (ends - firsts))
    vectors -= vectors.mean(0)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9))


@dataclass(frozen=True)
class Bags:
    """TF-IDF weights as (passage, type, weight) rows, ordered by passage."""

    passages: Ints
    types: Ints
    weights: Floats


def passages_of(units: Units) -> Ints:
    """A passage is a block or, in a long block, a few sentences."""
    sizes = np.bincount(units.block, units.ends - units.firsts)[units.block].tolist()
    opens, opened_at = [], 0
    for first, boundary, size in zip(units.firsts.tolist(), units.boundaries.tolist(), sizes, strict=False):
        is_due = size > _LONGEST_WHOLE_BLOCK and first - opened_at >= _PASSAGE_WORDS
        opens.append(boundary == BLOCK_START or (boundary == SENTENCE_START and is_due))
        opened_at = first if opens[-1] else opened_at
    return np.cumsum(opens, dtype=np.int64) - 1


def bags_of(passage_of_word: Ints, vocabulary: Vocabulary) -> Bags:
    size = len(vocabulary.first_uses)
    pairs, counts = np.unique(passage_of_word * size + vocabulary.types, return_counts=True)
    passages, types = np.divmod(pairs, size)
    rarity = 1 + np.log((2 + passages[-1]) / (1 + np.bincount(types)))
    weights = (1 + np.log(counts)) * (rarity * np.where(vocabulary.is_content, 1, _FUNCTION_WORD_WEIGHT))[
        types
    ]
    return Bags(passages, types, weights.astype(np.float32))
