"""Topic threads: passages grouped by the words that they share, or that are akin."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.decoding.clusters import modular_clusters
from hypotaxis.document import Thread
from hypotaxis.runtime.scorer import Scorer
from hypotaxis.systems.joint.reading import WordStates
from hypotaxis.text.units import Units
from hypotaxis.text.vocabulary import Vocabulary
from hypotaxis.text.words import BLOCK_START, SENTENCE_START, Floats, Ints, Words

_LONGEST_WHOLE_BLOCK = 130
_PASSAGE_WORDS = 45
_FEWEST_THREAD_WORDS = 20
_FUNCTION_WORD_WEIGHT = 0.25
_KEYWORDS = 5
# Threads are found in a sample of bounded size, and the other passages join the nearest. So time is linear.
_SAMPLED_PASSAGES = 240
_SAMPLED_TYPES = 2000
_TYPES_A_CALL = 1024


@dataclass(frozen=True)
class _Bags:
    """TF-IDF weights as (passage, type, weight) rows, ordered by passage."""

    passages: Ints
    types: Ints
    weights: Floats


def find_threads(
    words: Words, units: Units, read: WordStates, scorer: Scorer
) -> tuple[Ints, tuple[Thread, ...]]:
    """Each EDU's thread, numbered in order of appearance, and each thread's key words."""
    vocabulary, passage_of_edu = Vocabulary.of(words.forms), _passages(units)
    passage_of_word = passage_of_edu[units.of_words(np.arange(len(words)))]
    labels = _group(_bags(passage_of_word, vocabulary), read.lexical_vectors(vocabulary.first_uses), scorer)
    # A heading or a short reply says too little to be a thread, and joins what follows it.
    solid = np.flatnonzero(np.bincount(labels[passage_of_word])[labels] >= _FEWEST_THREAD_WORDS)
    labels = (
        labels[solid[np.searchsorted(solid, np.arange(len(labels))).clip(max=len(solid) - 1)]]
        if len(solid)
        else labels * 0
    )
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    labels = firsts.argsort().argsort()[inverse]
    return labels[passage_of_edu], _keywords(labels[passage_of_word], words, vocabulary)


def _passages(units: Units) -> Ints:
    """A passage is a block or, in a long block, a few sentences."""
    sizes = np.bincount(units.block, units.ends - units.firsts)[units.block].tolist()
    opens, opened_at = [], 0
    for first, boundary, size in zip(units.firsts.tolist(), units.boundaries.tolist(), sizes, strict=False):
        is_due = size > _LONGEST_WHOLE_BLOCK and first - opened_at >= _PASSAGE_WORDS
        opens.append(boundary == BLOCK_START or (boundary == SENTENCE_START and is_due))
        opened_at = first if opens[-1] else opened_at
    return np.cumsum(opens, dtype=np.int64) - 1


def _bags(passage_of_word: Ints, vocabulary: Vocabulary) -> _Bags:
    size = len(vocabulary.first_uses)
    pairs, counts = np.unique(passage_of_word * size + vocabulary.types, return_counts=True)
    passages, types = np.divmod(pairs, size)
    rarity = 1 + np.log((2 + passages[-1]) / (1 + np.bincount(types)))
    weights = (1 + np.log(counts)) * (rarity * np.where(vocabulary.is_content, 1, _FUNCTION_WORD_WEIGHT))[
        types
    ]
    return _Bags(passages, types, weights.astype(np.float32))


def _group(bags: _Bags, vectors: Floats, scorer: Scorer) -> Ints:
    count = int(bags.passages[-1]) + 1
    sample = np.unique(np.linspace(0, count - 1, min(count, _SAMPLED_PASSAGES)).round().astype(np.int64))
    rows = np.isin(bags.passages, sample)
    types = np.sort(
        np.argsort(-np.bincount(bags.types[rows], bags.weights[rows]), kind="stable")[:_SAMPLED_TYPES]
    )
    rows &= np.isin(bags.types, types)
    table = np.zeros((len(types), len(sample)), np.float32)
    table[np.searchsorted(types, bags.types[rows]), np.searchsorted(sample, bags.passages[rows])] = (
        bags.weights[rows]
    )

    def kinship(queries: Floats, weights: Floats) -> Floats:
        blocks = (queries[start : start + _TYPES_A_CALL] for start in range(0, len(queries), _TYPES_A_CALL))
        keys = vectors[types]
        return np.concatenate(
            [scorer.run("kinship", queries=b, keys=keys, weights=weights)[0] for b in blocks]
        )

    products = np.einsum("tp,tq->pq", table, kinship(vectors[types], table))
    norms = np.sqrt(products.diagonal()) + 1e-9
    similarity = products / norms / norms[:, None]
    found = modular_clusters(similarity)
    if len(sample) == count:
        return found
    members = (found[:, None] == np.arange(found.max() + 1)).astype(np.float32)
    members /= np.einsum("pq,qt->t", similarity, members) + 1e-9
    affinities = kinship(vectors, np.einsum("tp,pq->tq", table / norms, members))
    labels = np.stack(
        [np.bincount(bags.passages, column[bags.types] * bags.weights) for column in affinities.T]
    ).argmax(0)
    labels[sample] = found
    return np.asarray(labels)


def _keywords(thread_of_word: Ints, words: Words, vocabulary: Vocabulary) -> tuple[Thread, ...]:
    """The content words that a thread uses most, and the others least."""
    overall, threads = np.bincount(vocabulary.types), []
    for thread in range(int(thread_of_word.max()) + 1):
        own = np.flatnonzero(thread_of_word == thread)
        types, firsts, counts = np.unique(vocabulary.types[own], return_index=True, return_counts=True)
        scores = counts**2 / overall[types] * vocabulary.is_content[types]
        best = [index for index in np.argsort(-scores, kind="stable")[:_KEYWORDS] if scores[index]]
        threads.append(Thread(tuple(words.forms[own[firsts[index]]][:40] for index in best)))
    return tuple(threads)
