"""Training MST-full with averaged one-best MIRA."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hypotaxis.document import Document
from hypotaxis.model.learn import Learner
from hypotaxis.model.weights import Array, save_weights, sparse
from hypotaxis.papers.jia2018.learn.averaging import AveragedWeights
from hypotaxis.papers.jia2018.learn.treebank import Treebank, attachment_score
from hypotaxis.papers.jia2018.mst import MAX_EDUS, ArcFeatures, MstSettings, MstSystem
from hypotaxis.papers.jia2018.recipe import MstRecipe
from hypotaxis.text.words import Ints


class MstLearner(Learner):
    def __init__(self, recipe: MstRecipe, train: list[Document]) -> None:
        fitting = [document for document in train if len(document.edus or ()) <= MAX_EDUS]
        treebank = Treebank(fitting, recipe, projective=recipe.heads.decoder == "eisner")
        self.notes = [
            *treebank.notes,
            f"{len(train) - len(fitting)} have over {MAX_EDUS} EDUs, and were left out",
        ]
        self.settings = MstSettings(
            vectors=recipe.encoder.vectors,
            decoder=recipe.heads.decoder,
            hash_bits=recipe.heads.hash_bits,
            **treebank.settings,
        )
        self.arcs = AveragedWeights("arcs", 2**recipe.heads.hash_bits)
        self.labels = AveragedWeights("labels", *self.settings.label_shape)
        self.parser = MstSystem(self.settings, self.arcs.current, self.labels.current)
        self.trees = treebank.trees
        self.features = [ArcFeatures(tree.table, self.settings) for tree in self.trees]

    def batches(self, random: np.random.Generator) -> Sequence[int]:
        return list(random.permutation(len(self.trees)))

    def update(self, batch: int, done: float, random: np.random.Generator) -> float:
        features, heads = self.features[batch], np.array(self.trees[batch].heads)
        guessed = self.parser.heads(features)
        gold, wrong = features(np.arange(len(heads)), heads), np.flatnonzero(guessed != heads)
        if len(wrong):
            _mira_step(self.arcs, (gold[wrong],), (features(wrong, guessed[wrong]),))
        rows, labels = (
            self.parser.label_rows(gold[heads >= 0]),
            np.array(self.trees[batch].labels)[heads >= 0],
        )
        guesses = self.labels.current[rows].sum(1).argmax(1)
        if (mislabelled := guesses != labels).any():
            rows = rows[mislabelled]
            _mira_step(self.labels, (rows, labels[mislabelled, None]), (rows, guesses[mislabelled, None]))
        self.arcs.clock += 1
        self.labels.clock += 1
        return len(wrong) / len(heads)

    def system(self) -> MstSystem:
        return MstSystem(self.settings, self.arcs.average(), self.labels.average())

    def dev_score(self, documents: list[Document]) -> float:
        return attachment_score(self.system(), documents)

    def state(self) -> dict[str, Array]:
        return self.arcs.state() | self.labels.state()

    def restore(self, state: dict[str, Array]) -> None:
        self.arcs.restore(state)
        self.labels.restore(state)

    def export(self, folder: Path, dev: list[Document]) -> MstSettings:
        save_weights(folder, sparse("arcs", self.arcs.average()) | sparse("labels", self.labels.average()))
        return self.settings


def _mira_step(weights: AveragedWeights, gold: tuple[Ints, ...], guess: tuple[Ints, ...]) -> None:
    """The smallest change after which gold leads the guess by its number of mistakes."""
    places = [np.ravel_multi_index(side, weights.current.shape).ravel() for side in (gold, guess)]
    signs = np.repeat([1, -1], [len(side) for side in places])
    difference = np.bincount(np.unique(np.concatenate(places), return_inverse=True)[1], signs)
    shortfall = len(gold[0]) - float(weights.current[gold].sum() - weights.current[guess].sum())
    if shortfall > 0 and difference.any():
        step = shortfall / float(difference @ difference)
        weights.add(gold, step)
        weights.add(guess, -step)
