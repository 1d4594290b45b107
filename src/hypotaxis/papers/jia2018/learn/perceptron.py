"""The averaged perceptron with early update (Collins and Roark 2004)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hypotaxis.document import Document
from hypotaxis.model.learn import Learner
from hypotaxis.model.weights import Array, save_weights, sparse
from hypotaxis.papers.jia2018.arc_eager import KINDS, ArcEager, State
from hypotaxis.papers.jia2018.learn.averaging import AveragedWeights
from hypotaxis.papers.jia2018.learn.treebank import Treebank, attachment_score
from hypotaxis.papers.jia2018.perceptron import Beam, PerceptronSettings, PerceptronSystem, StateFeatures
from hypotaxis.papers.jia2018.recipe import PerceptronRecipe


class PerceptronLearner(Learner):
    def __init__(self, recipe: PerceptronRecipe, train: list[Document]) -> None:
        treebank = Treebank(train, recipe)
        self.notes = treebank.notes
        self.settings = PerceptronSettings(
            beam=recipe.heads.beam, hash_bits=recipe.heads.hash_bits, **treebank.settings
        )
        self.transitions = ArcEager(len(self.settings.labels))
        self.weights = AveragedWeights("actions", *self.settings.shape)
        self.parser = PerceptronSystem(self.settings, self.weights.current)
        self.features = [StateFeatures(tree.table, self.parser.templates) for tree in treebank.trees]
        self.oracles = [self.transitions.oracle(tree.heads, tree.labels) for tree in treebank.trees]

    def batches(self, random: np.random.Generator) -> Sequence[int]:
        return list(random.permutation(len(self.oracles)))

    def update(self, batch: int, done: float, random: np.random.Generator) -> float:
        """After an update the search goes on from the gold state, or a long text's end is never seen."""
        features, gold = self.features[batch], self.oracles[batch]
        step = updates = 0
        while step < len(gold) - 1:
            start = gold[step]
            step, wrong = self._search(gold, step, features)
            if wrong:
                updates += 1
                self._reward(gold[step], start, features, 1)
                self._reward(wrong, start, features, -1)
        self.weights.clock += 1
        return updates / len(gold)

    def _search(self, gold: list[State], step: int, features: StateFeatures) -> tuple[int, State | None]:
        """The step at which gold fell off the beam or lost, and the state that beat it."""
        beam, right = Beam([gold[step]], np.zeros(1, np.float32)), gold[step]
        while any(state.front < len(features.table) for state in beam.states):
            beam = self.parser.advance(beam, features)
            if step < len(gold) - 1:
                step += 1
                following = (s for s in beam.states if s.previous is right and s.action == gold[step].action)
                right = next(following, gold[step])
            if right not in beam.states:
                break
        return step, None if beam.states[0] is right else beam.states[0]

    def _reward(self, final: State, since: State, features: StateFeatures, amount: int) -> None:
        states, actions = zip(*final.steps(since), strict=True)
        rows, taken = features(states), np.array(actions)[:, None]
        self.weights.add((rows, self.transitions.kinds[taken]), amount)
        self.weights.add((rows, KINDS + taken), amount)

    def system(self) -> PerceptronSystem:
        return PerceptronSystem(self.settings, self.weights.average())

    def dev_score(self, documents: list[Document]) -> float:
        return attachment_score(self.system(), documents)

    def state(self) -> dict[str, Array]:
        return self.weights.state()

    def restore(self, state: dict[str, Array]) -> None:
        self.weights.restore(state)

    def export(self, folder: Path, dev: list[Document]) -> PerceptronSettings:
        save_weights(folder, sparse("actions", self.weights.average()))
        return self.settings
