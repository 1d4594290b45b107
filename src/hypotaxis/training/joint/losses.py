"""The joint model's loss on one document, read with some noise so that it generalises."""

import math
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from hypotaxis.config.recipe import JointRecipe
from hypotaxis.decoding.topdown import all_splits
from hypotaxis.features.subwords import SubwordEncoder, Subwords
from hypotaxis.features.units import Units, sense_inputs
from hypotaxis.features.words import BLOCK_START, EDU_START, SENTENCE_START, Ints, Words
from hypotaxis.nn.bridge import tensors
from hypotaxis.nn.joint import JointNetwork
from hypotaxis.nn.reader import BOUNDARY_TAGS
from hypotaxis.training.joint.examples import IGNORED, Example, RelationTargets, TreeTargets

_WITHOUT_PARAGRAPHS = 0.08
_SPACED_TOKENS = 0.08
_WRONG_SENTENCE_BREAK = 0.02
_UNMARKED_CONNECTIVE = 0.08


class JointLoss:
    def __init__(
        self, network: JointNetwork, subwords: SubwordEncoder, recipe: JointRecipe, senses: list[str]
    ) -> None:
        self.network, self.subwords, self.recipe = network, subwords, recipe
        classes = [sense.partition(".")[0] for sense in senses]
        self.same_class = torch.tensor([[float(a == b) for a in classes] for b in classes])

    def __call__(self, example: Example, random: np.random.Generator) -> Tensor:
        words, units = _vary_layout(example, random)
        network = self.network
        subwords = self._read(self.subwords.encode(words), random)
        states, tags = network.reader.tag(subwords, torch.from_numpy(words.shapes()))
        boundaries = np.zeros(len(words), np.int64)
        boundaries[units.firsts] = np.minimum(units.boundaries[:-1], SENTENCE_START)
        loss = 6 * _entropy(tags[:, :BOUNDARY_TAGS], boundaries)
        if example.syntax is not None:
            syntax = network.syntax(states)
            loss = loss + 0.4 * sum(_entropy(syntax, column) for column in example.syntax.T)
        units = _misplace_sentences(units, random)
        used, inputs = units.pooling_inputs(0, len(units))
        context, edges, sums = network.context(*network.units(states[used], **tensors(inputs)))
        if example.tree:
            loss = loss + self._split_loss(example.tree, units, edges, sums, random)
            loss = loss + self._label_loss(example.tree, units, context, sums)
        if targets := example.relations:
            loss = loss + 5 * _entropy(tags[:, BOUNDARY_TAGS:], targets.connective_tags)
            loss = loss + self._link_loss(targets, units, states, context)
            loss = loss + self._sense_loss(targets, words, units, states, context, random)
        return loss

    def _read(self, subwords: Subwords, random: np.random.Generator) -> Tensor:
        """Each word's first subword, from windows of one length that are cut anew each time."""
        ids, length = subwords.ids.copy(), len(subwords.ids)
        ids[random.random(length) < self.recipe.word_dropout] = self.subwords.special.unknown
        fewest = math.ceil(length / self.recipe.window)
        count = int(random.integers(fewest, int(fewest * self.recipe.window_variety) + 1))
        size = math.ceil(length / count)
        starts = np.minimum(np.arange(count) * size, length - size)
        batch = np.stack([self.subwords.framed(ids[start : start + size]) for start in starts])
        window = subwords.firsts // size
        rows = window * (size + 2) + subwords.firsts - starts[window] + 1
        return self.network.reader.encode(torch.from_numpy(batch))[rows]

    def _split_loss(
        self, tree: TreeTargets, units: Units, edges: Tensor, sums: Tensor, random: np.random.Generator
    ) -> Tensor:
        """Beside gold spans, spans that a wrong split leads to: there the highest gold split is right."""
        gold = tree.splits[tree.splits[:, 2] - tree.splits[:, 0] > 1]
        if not len(gold):
            return sums.new_zeros(())
        astray = gold[random.integers(len(gold), size=len(gold) // 2 + 1)][:, [0, 2]]
        shifts = random.integers(-4, 5, astray.shape) * (random.random(astray.shape) < 0.6)
        astray = (astray + shifts).clip(0, len(units) - 1)
        spans = np.concatenate([gold[:, [0, 2]], astray[astray[:, 1] - astray[:, 0] > 1]])
        rank = np.argsort(tree.splits[:, 1])
        targets = np.array([rank[first:last].argmin() for first, last in spans])
        splits, owners = all_splits(spans)
        inputs = tensors({"splits": splits, "features": units.split_features(splits)})
        table = torch.full((len(spans), int((spans[:, 1] - spans[:, 0]).max())), -1e4)
        table[owners, splits[:, 1] - splits[:, 0]] = self.network.splits(edges, sums, **inputs)[0]
        return _entropy(table, targets)

    def _label_loss(self, tree: TreeTargets, units: Units, context: Tensor, sums: Tensor) -> Tensor:
        features = [units.split_features(tree.splits), units.head_features(tree.splits, tree.heads)]
        inputs = {"splits": tree.splits, "heads": tree.heads, "features": np.hstack(features)}
        by_halves, by_heads = self.network.labels(context, sums, **tensors(inputs))
        continues = binary_cross_entropy_with_logits(by_halves[:, -1], torch.from_numpy(tree.continues))
        labels = _entropy(by_halves[:, :-1], tree.labels) + _entropy(by_heads, tree.labels)
        return (
            0.5 * labels + 0.5 * continues + 0.3 * _entropy(self.network.head_finder(context), tree.parents)
        )

    def _link_loss(self, targets: RelationTargets, units: Units, states: Tensor, context: Tensor) -> Tensor:
        hosts = np.concatenate([np.arange(len(units)), units.of_words(targets.cue_words)])
        cues = torch.cat([torch.zeros_like(context), states[targets.cue_words]])
        types, edges = self.network.links(context, cues, **tensors(units.link_inputs(hosts)))
        edges = edges.masked_fill(torch.from_numpy(~units.reachable(hosts))[..., None], -1e4)
        return 0.6 * _entropy(types[: len(units)], targets.link_types) + 0.6 * _entropy(edges, targets.edges)

    def _sense_loss(
        self,
        targets: RelationTargets,
        words: Words,
        units: Units,
        states: Tensor,
        context: Tensor,
        random: np.random.Generator,
    ) -> Tensor:
        # Some corpora leave the connective inside its argument.
        relations = [
            replace(r, arg2=r.arg2 + r.connective, connective=())
            if random.random() < _UNMARKED_CONNECTIVE
            else r
            for r in targets.relations
        ]
        used, inputs = sense_inputs(relations, words, units)
        senses, inserted = self.network.senses(states[used], context[units.of_words(used)], **tensors(inputs))
        gold, probabilities = torch.from_numpy(targets.senses), senses.softmax(-1)
        fine = -((probabilities * gold).sum(1) + 1e-9).log().mean()
        coarse = -((probabilities * (gold @ self.same_class).clamp(max=1)).sum(1) + 1e-9).log().mean()
        loss: Tensor = 0.5 * fine + 0.4 * coarse + 0.15 * _entropy(inserted, targets.inserted)
        return loss


def _entropy(logits: Tensor, targets: Ints) -> Tensor:
    summed = cross_entropy(logits, torch.from_numpy(np.ascontiguousarray(targets)), reduction="sum")
    return summed / max(int((targets != IGNORED).sum()), 1)


def _vary_layout(example: Example, random: np.random.Generator) -> tuple[Words, Units]:
    """Treebank files often come without paragraphs, or with spaces around punctuation."""
    words, units = example.words, example.units
    if random.random() < _WITHOUT_PARAGRAPHS:
        words = replace(words, opens_block=np.arange(len(words)) == 0)
        units = Units(units.firsts, units.ends, np.minimum(units.boundaries[:-1], SENTENCE_START))
    if random.random() < _SPACED_TOKENS:
        words = replace(words, spaced=np.ones_like(words.spaced))
    return words, units


def _misplace_sentences(units: Units, random: np.random.Generator) -> Units:
    """When parsing, the tree's heads see predicted sentence breaks."""
    boundaries = units.boundaries[:-1]
    flipped = (random.random(len(units)) < _WRONG_SENTENCE_BREAK) & (boundaries < BLOCK_START)
    return Units(
        units.firsts, units.ends, np.where(flipped, EDU_START + SENTENCE_START - boundaries, boundaries)
    )
