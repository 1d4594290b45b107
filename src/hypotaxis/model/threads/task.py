"""Topic threads: passages grouped by the words that they share, or that are akin."""

from dataclasses import replace

import numpy as np

from hypotaxis.document import Document, Thread
from hypotaxis.model.stage import Runner, blocks
from hypotaxis.model.task import Parse, Task
from hypotaxis.model.threads.decode import modular_clusters
from hypotaxis.model.threads.inputs import KINSHIP, Bags, WordVectors, bags_of, lexical_vectors, passages_of
from hypotaxis.text.vocabulary import Vocabulary
from hypotaxis.text.words import Floats, Ints, Words

_FEWEST_THREAD_WORDS = 20
_KEYWORDS, _LONGEST_KEYWORD = 5, 40
# Threads are found in a sample of bounded size, and the other passages join the nearest. So time is linear.
_SAMPLED_PASSAGES = 240
_SAMPLED_TYPES = 2000
_TYPES_A_CALL = 1024


class Threads(Task):
    name = "threads"
    stages = (KINSHIP,)
    learner = "hypotaxis.model.threads.learn:ThreadLearner"

    def predict(self, parse: Parse) -> Document:
        labels, threads = _find_threads(parse)
        edus = parse.result.edus or ()
        own = labels[parse.units.of_words(parse.words.at(edu.start for edu in edus))].tolist()
        edus = tuple(replace(edu, thread=thread) for edu, thread in zip(edus, own, strict=True))
        return replace(parse.result, threads=threads, edus=edus)


def _find_threads(parse: Parse) -> tuple[Ints, tuple[Thread, ...]]:
    """Each EDU's thread, numbered in order of appearance, and each thread's key words."""
    words, units = parse.words, parse.units
    vocabulary = Vocabulary.of(words.forms, parse.given.language or words.language.tag)
    passage_of_edu = passages_of(units)
    passage_of_word = passage_of_edu[units.of_words(np.arange(len(words)))]
    vectors = lexical_vectors(parse.read, vocabulary.first_uses)
    labels = _group(bags_of(passage_of_word, vocabulary), vectors, parse.runner)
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


def _group(bags: Bags, vectors: Floats, runner: Runner) -> Ints:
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
        keys = vectors[types]
        calls = (WordVectors(queries[block], keys, weights) for block in blocks(len(queries), _TYPES_A_CALL))
        return np.concatenate([runner.run(KINSHIP, call).summed for call in calls])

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
        threads.append(Thread(tuple(words.forms[own[firsts[index]]][:_LONGEST_KEYWORD] for index in best)))
    return tuple(threads)
