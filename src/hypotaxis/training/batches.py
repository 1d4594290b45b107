"""Training documents as batches, read with some noise so that the model generalises."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hypotaxis.document import Document
from hypotaxis.model.encoder.subwords import SubwordEncoder
from hypotaxis.model.lessons import TaskLearner
from hypotaxis.model.parser import words_of
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.model.settings import JointSettings
from hypotaxis.text.units import Units, given_units
from hypotaxis.text.words import (
    BLOCK_START,
    EDU_START,
    SENTENCE_START,
    Flags,
    Ints,
    Words,
    punctuated_sentences,
)

_WITHOUT_PARAGRAPHS = 0.08
_SPACED_TOKENS = 0.08
_LOWER_CASE = 0.03
_WRONG_SENTENCE_BREAK = 0.02


@dataclass(frozen=True)
class Example:
    words: Words
    units: Units
    targets: dict[str, Any]
    """By task, for those that the document annotates."""
    taught_as: int | None = None
    """Its number among the model-labelled texts; None for a gold document."""


def make_example(
    document: Document,
    settings: JointSettings,
    subwords: SubwordEncoder,
    learners: Sequence[TaskLearner[Any, Any]],
) -> Example:
    """The words are those that parsing would see. An EDU that starts inside one takes all of it."""
    words = words_of(document, settings, subwords)
    units = given_units(document, words, punctuated_sentences(words))
    targets = {learner.task.name: learner.targets(document, words, units) for learner in learners}
    return Example(words, units, {name: own for name, own in targets.items() if own is not None})


@dataclass(frozen=True)
class Batch:
    examples: list[Example]
    ids: Ints
    """The windows of all the examples, a row each."""
    mask: Flags | None
    """False on padding, if there is any."""
    first_subwords: list[tuple[Ints, Ints]]
    """For each example, its words' rows and columns in `ids`."""


def groups_of(examples: Sequence[Example], size: int, random: np.random.Generator) -> list[list[Example]]:
    groups = np.array_split(random.permutation(len(examples)), math.ceil(len(examples) / size) or 1)
    return [[examples[index] for index in group] for group in groups if len(group)]


def epoch_share(examples: Sequence[Example], weight: float, epoch: int, seed: int) -> list[Example]:
    """Each epoch goes on where the last one stopped, so that a low weight still reaches every document."""
    order = np.random.default_rng(seed).permutation(len(examples))
    start, end = (math.ceil(weight * len(examples) * own) for own in (epoch - 1, epoch))
    return [examples[index] for index in np.sort(order[np.arange(start, end) % max(len(order), 1)])]


def make_batch(
    examples: Sequence[Example], subwords: SubwordEncoder, recipe: JointRecipe, random: np.random.Generator
) -> Batch:
    windows: list[Ints] = []
    places = []
    for example in examples:
        own, rows, columns = _cut_windows(example.words, subwords, recipe, random)
        places.append((rows + len(windows), columns))
        windows += own
    sizes = np.array([len(window) for window in windows])
    mask = np.arange(sizes.max()) < sizes[:, None]
    ids = np.full(mask.shape, subwords.special.separator)
    ids[mask] = np.concatenate(windows)
    return Batch(list(examples), ids, None if mask.all() else mask, places)


def _cut_windows(
    words: Words, encoder: SubwordEncoder, recipe: JointRecipe, random: np.random.Generator
) -> tuple[list[Ints], Ints, Ints]:
    """Windows of one length that are cut anew each time, and each word's window and place in it."""
    subwords = encoder.encode(words)
    ids, length = subwords.ids.copy(), len(subwords.ids)
    ids[random.random(length) < recipe.training.word_dropout] = encoder.special.unknown
    fewest = math.ceil(length / recipe.encoder.window)
    count = int(random.integers(fewest, int(fewest * recipe.training.window_variety) + 1))
    size = math.ceil(length / count)
    starts = np.minimum(np.arange(count) * size, length - size)
    rows = subwords.firsts // size
    windows = [encoder.framed(ids[start : start + size]) for start in starts]
    return windows, rows, subwords.firsts - starts[rows] + 1


def with_noise(example: Example, noise: float, random: np.random.Generator) -> Example:
    """Texts often come without paragraphs, with spaces around punctuation, or without capitals.

    And when parsing, the heads see predicted sentence breaks, some of them wrong.
    """
    words, boundaries = example.words, example.units.boundaries[:-1]
    if random.random() < noise * _WITHOUT_PARAGRAPHS:
        words = replace(words, opens_block=np.arange(len(words)) == 0)
        boundaries = np.minimum(boundaries, SENTENCE_START)
    if random.random() < noise * _SPACED_TOKENS:
        words = replace(words, spaced=np.ones_like(words.spaced))
    if random.random() < noise * _LOWER_CASE:
        words = replace(words, forms=[form.lower() for form in words.forms])
    flipped = (random.random(len(boundaries)) < _WRONG_SENTENCE_BREAK) & (boundaries < BLOCK_START)
    boundaries = np.where(flipped, EDU_START + SENTENCE_START - boundaries, boundaries)
    return replace(example, words=words, units=Units(example.units.firsts, example.units.ends, boundaries))
