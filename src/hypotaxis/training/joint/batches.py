"""Examples as one batch of arrays, read with some noise so that the model generalises.

A batch's documents stand end to end: its words, EDUs and spans are numbered through.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from hypotaxis.decoding.topdown import all_splits
from hypotaxis.features.subwords import SubwordEncoder
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.runtime.scorer import Array
from hypotaxis.text.units import Units, sense_inputs
from hypotaxis.text.words import BLOCK_START, EDU_START, SENTENCE_START, Ints, Words
from hypotaxis.training.joint.examples import IGNORED, Example, RelationTargets, TreeTargets

_WITHOUT_PARAGRAPHS = 0.08
_SPACED_TOKENS = 0.08
_LOWER_CASE = 0.03
_WRONG_SENTENCE_BREAK = 0.02
_UNMARKED_CONNECTIVE = 0.08


@dataclass(frozen=True)
class Batch:
    arrays: dict[str, Array]
    lengths: list[int]
    """Each document's number of EDUs."""
    model_labelled: list[int] = field(default_factory=list)
    """Which model-labelled texts these are; empty for gold documents."""


@dataclass(frozen=True)
class Draw:
    """The examples of one batch, and the seed of its noise."""

    indices: list[int]
    are_gold: bool
    seed: int


def draws(count: int, size: int, random: np.random.Generator, *, are_gold: bool) -> list[Draw]:
    groups = np.array_split(random.permutation(count), math.ceil(count / size))
    return [Draw(group.tolist(), are_gold, int(random.integers(2**31))) for group in groups]


@dataclass(frozen=True)
class BatchMaker:
    subwords: SubwordEncoder
    recipe: JointRecipe
    gold: Sequence[Example]
    model_labelled: Sequence[Example]

    def __call__(self, draw: Draw) -> Batch:
        examples = self.gold if draw.are_gold else self.model_labelled
        builder = _Builder(self.subwords, self.recipe, np.random.default_rng(draw.seed))
        batch = builder.build([examples[index] for index in draw.indices])
        return batch if draw.are_gold else replace(batch, model_labelled=draw.indices)


class _Builder:
    def __init__(self, subwords: SubwordEncoder, recipe: JointRecipe, random: np.random.Generator) -> None:
        self._subwords, self._recipe, self._random = subwords, recipe, random
        self._parts: dict[str, list[Array]] = defaultdict(list)
        self._windows: list[Ints] = []
        self._lengths: list[int] = []

    def build(self, examples: Sequence[Example]) -> Batch:
        for example in examples:
            self._add_example(example)
        sizes = np.array([len(window) for window in self._windows])
        mask = np.arange(sizes.max()) < sizes[:, None]
        ids = np.full(mask.shape, self._subwords.special.separator)
        ids[mask] = np.concatenate(self._windows)
        arrays = {name: np.concatenate(parts) for name, parts in self._parts.items()}
        return Batch({"ids": ids, **({} if mask.all() else {"mask": mask}), **arrays}, self._lengths)

    def _add(self, **arrays: Array) -> None:
        for name, array in arrays.items():
            self._parts[name].append(array)

    def _count(self, name: str) -> int:
        return sum(map(len, self._parts.get(name, ())))

    def _add_example(self, example: Example) -> None:
        words, units = _vary_layout(example, self._random)
        first_word, first_unit = self._count("shapes"), sum(self._lengths)
        self._add_windows(words)
        boundaries = np.zeros(len(words), np.int64)
        boundaries[units.firsts] = np.minimum(units.boundaries[:-1], SENTENCE_START)
        units = _misplace_sentences(units, self._random)
        used, pooling = units.pooling_inputs(0, len(units))
        tree, relations = example.tree, example.relations
        self._add(
            shapes=words.shapes(),
            boundaries=boundaries,
            syntax=np.full((len(words), 2), IGNORED) if example.syntax is None else example.syntax,
            connectives=relations.connective_tags if relations else np.full(len(words), IGNORED),
            unit_ranges=pooling["ranges"] + used.start + first_word,
            unit_features=pooling["features"],
            unit_documents=np.full(len(units), len(self._lengths)),
            parents=tree.parents + first_unit if tree else np.full(len(units), IGNORED),
        )
        if tree:
            self._add_spans(tree, units, first_unit)
            self._add_nodes(tree, units, first_unit)
        if relations:
            self._add_links(relations, units, first_word, first_unit)
            self._add_senses(relations, words, units, first_word, first_unit)
        self._lengths.append(len(units))

    def _add_windows(self, words: Words) -> None:
        """Windows of one length that are cut anew each time, and each word's first subword in them."""
        subwords, recipe = self._subwords.encode(words), self._recipe
        ids, length = subwords.ids.copy(), len(subwords.ids)
        ids[self._random.random(length) < recipe.training.word_dropout] = self._subwords.special.unknown
        fewest = math.ceil(length / recipe.encoder.window)
        count = int(self._random.integers(fewest, int(fewest * recipe.training.window_variety) + 1))
        size = math.ceil(length / count)
        starts = np.minimum(np.arange(count) * size, length - size)
        window = subwords.firsts // size
        self._add(word_windows=window + len(self._windows), word_places=subwords.firsts - starts[window] + 1)
        self._windows += [self._subwords.framed(ids[start : start + size]) for start in starts]

    def _add_spans(self, tree: TreeTargets, units: Units, first_unit: int) -> None:
        """Beside gold spans, spans that a wrong split leads to: there the highest gold split is right."""
        gold, random = tree.splits[tree.splits[:, 2] - tree.splits[:, 0] > 1][:, [0, 2]], self._random
        if not len(gold):
            return
        astray = gold[random.integers(len(gold), size=len(gold) // 2 + 1)]
        shifts = random.integers(-4, 5, astray.shape) * (random.random(astray.shape) < 0.6)
        astray = (astray + shifts).clip(0, len(units) - 1)
        spans = np.concatenate([gold, astray[astray[:, 1] - astray[:, 0] > 1]])
        rank = np.argsort(tree.splits[:, 1])
        splits, owners = all_splits(spans)
        self._add(
            splits=splits + first_unit,
            split_features=units.split_features(splits),
            split_spans=owners + self._count("best_splits"),
            best_splits=np.array([rank[first:last].argmin() for first, last in spans]),
        )

    def _add_nodes(self, tree: TreeTargets, units: Units, first_unit: int) -> None:
        features = [units.split_features(tree.splits), units.head_features(tree.splits, tree.heads)]
        self._add(
            nodes=tree.splits + first_unit,
            node_heads=tree.heads + first_unit,
            node_features=np.hstack(features),
            labels=tree.labels,
            continues=tree.continues,
        )

    def _add_links(self, targets: RelationTargets, units: Units, first_word: int, first_unit: int) -> None:
        hosts = np.concatenate([np.arange(len(units)), units.of_words(targets.cue_words)])
        inputs = units.link_inputs(hosts)
        self._add(
            cues=np.concatenate([np.full(len(units), -1), targets.cue_words + first_word]),
            candidates=inputs["candidates"] + first_unit,
            candidate_features=inputs["features"],
            reachable=units.reachable(hosts),
            link_types=np.concatenate([targets.link_types, np.full(len(targets.cue_words), IGNORED)]),
            edges=targets.edges,
        )

    def _add_senses(
        self, targets: RelationTargets, words: Words, units: Units, first_word: int, first_unit: int
    ) -> None:
        # Some corpora leave the connective inside its argument.
        relations = [
            replace(r, arg2=r.arg2 + r.connective, connective=())
            if self._random.random() < _UNMARKED_CONNECTIVE
            else r
            for r in targets.relations
        ]
        used, inputs = sense_inputs(relations, words, units)
        earlier = np.array([self._count("senses"), 0, self._count("sense_words")])
        self._add(
            sense_words=used + first_word,
            sense_units=units.of_words(used) + first_unit,
            sense_members=np.argwhere(inputs["masks"]) + earlier,
            sense_firsts=inputs["firsts"] + earlier[2],
            sense_features=inputs["features"],
            senses=targets.senses,
            inserted=targets.inserted,
        )


def _vary_layout(example: Example, random: np.random.Generator) -> tuple[Words, Units]:
    """Texts often come without paragraphs, with spaces around punctuation, or without capitals."""
    words, units = example.words, example.units
    if random.random() < _WITHOUT_PARAGRAPHS:
        words = replace(words, opens_block=np.arange(len(words)) == 0)
        units = Units(units.firsts, units.ends, np.minimum(units.boundaries[:-1], SENTENCE_START))
    if random.random() < _SPACED_TOKENS:
        words = replace(words, spaced=np.ones_like(words.spaced))
    if random.random() < _LOWER_CASE:
        words = replace(words, forms=[form.lower() for form in words.forms])
    return words, units


def _misplace_sentences(units: Units, random: np.random.Generator) -> Units:
    """When parsing, the tree's heads see predicted sentence breaks."""
    boundaries = units.boundaries[:-1]
    flipped = (random.random(len(units)) < _WRONG_SENTENCE_BREAK) & (boundaries < BLOCK_START)
    return Units(
        units.firsts, units.ends, np.where(flipped, EDU_START + SENTENCE_START - boundaries, boundaries)
    )
