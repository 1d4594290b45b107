"""Training the neural transition parsers on their oracle's actions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from hypotaxis.document import Document
from hypotaxis.model.learn import TorchLearner, shuffled_batches
from hypotaxis.model.weights import save_weights
from hypotaxis.papers.jia2018.learn.treebank import Treebank, attachment_score
from hypotaxis.papers.jia2018.network import EduBatch
from hypotaxis.papers.jia2018.neural import NeuralSettings, NeuralSystem, shifted, state_batch, token_vectors
from hypotaxis.papers.jia2018.recipe import MemoryRecipe, StackLstmRecipe
from hypotaxis.papers.sequences import IMPOSSIBLE
from hypotaxis.text.words import Floats

_GLOVE_DEVIATION = 0.7


class NeuralLearner(TorchLearner):
    def __init__(self, recipe: MemoryRecipe | StackLstmRecipe, train: list[Document]) -> None:
        treebank = Treebank(train, recipe)
        self.notes, self.recipe = treebank.notes, recipe
        tagged = [tree.table.tagged for tree in treebank.trees]
        words = sorted({form.lower() for text in tagged for form in text.forms})
        tags = sorted({tag for text in tagged for tag in text.tags})
        vectors = np.concatenate([token_vectors(tree.table, recipe.encoder) for tree in treebank.trees])
        settings = NeuralSettings(recipe=recipe, words=words, tags=tags, **treebank.settings)
        self.parser = NeuralSystem(settings, _principal_axes(vectors, recipe.heads.word_width))
        self.network = self.parser.network
        self.optimizer = torch.optim.Adam(
            self.network.parameters(), recipe.training.learning_rate, fused=True
        )
        transitions = self.parser.transitions
        self.edus = [self.parser.edu_batch(tree.table) for tree in treebank.trees]
        self.states, self.legal, self.actions = [], [], []
        for tree in treebank.trees:
            states = transitions.oracle(tree.heads, tree.labels)
            self.states.append(self.parser.state_rows(states[:-1], tree.table))
            self.legal.append(
                torch.from_numpy(np.array([transitions.legal(s, len(tree.table)) for s in states[:-1]]))
            )
            self.actions.append(torch.tensor([state.action for state in states[1:]]))

    def schedule(self, done: float) -> float:
        return self.recipe.training.rate_factor(done)

    def batches(self, random: np.random.Generator) -> Sequence[list[int]]:
        return shuffled_batches(
            [len(edus.lengths) for edus in self.edus], self.recipe.training.batch_edus, random
        )

    def loss(self, batch: list[int], random: np.random.Generator) -> Tensor:
        edus = EduBatch(*map(torch.cat, zip(*(self.edus[index] for index in batch), strict=True)))
        offsets = (edus.edu_counts.cumsum(0) - edus.edu_counts).tolist()
        rows = np.concatenate(
            [shifted(self.states[i], offset) for i, offset in zip(batch, offsets, strict=True)]
        )
        legal, actions = (torch.cat([part[index] for index in batch]) for part in (self.legal, self.actions))
        logits = self.network(edus)(state_batch(rows)).masked_fill(~legal, IMPOSSIBLE)
        # The sum is scaled only so that the log and the gradient clip see a figure per action.
        return torch.nn.functional.cross_entropy(logits, actions, reduction="sum") / (
            2 * self.recipe.training.batch_edus
        )

    def dev_score(self, documents: list[Document]) -> float:
        return attachment_score(self.parser, documents)

    def export(self, folder: Path, dev: list[Document]) -> NeuralSettings:
        save_weights(folder, self.weights() | {"projection": self.parser.projection})
        return self.parser.settings


def _principal_axes(vectors: Floats, width: int) -> Floats:
    """Narrows wide vectors to the paper's width, at about the scale of GloVe-50."""
    if vectors.shape[1] <= width:
        return np.eye(vectors.shape[1], dtype=np.float32)
    axes = np.linalg.eigh(np.cov(vectors, rowvar=False, dtype=np.float32))[1][:, -width:]
    return np.ascontiguousarray(axes * _GLOVE_DEVIATION / (vectors @ axes).std(), np.float32)
