"""Greedy arc-eager parsing with the memory network or the stack LSTM."""

from collections.abc import Sequence

import numpy as np
import torch
from pydantic import Field

from hypotaxis.model.folder import ModelFolder
from hypotaxis.model.heads import tensors
from hypotaxis.model.weights import load_weights
from hypotaxis.papers.jia2018.arc_eager import NONE, ArcEager, State
from hypotaxis.papers.jia2018.base import ArcSettings, ArcSystem
from hypotaxis.papers.jia2018.edu_table import EduTable
from hypotaxis.papers.jia2018.network import EduBatch, Inputs, MemoryParser, StateBatch
from hypotaxis.papers.jia2018.recipe import MemoryRecipe, StackLstmRecipe
from hypotaxis.papers.jia2018.stack_lstm import StackLstmParser
from hypotaxis.papers.vectors import load_vectors
from hypotaxis.text.words import Floats, Ints


class NeuralSettings(ArcSettings):
    recipe: MemoryRecipe | StackLstmRecipe = Field(discriminator="system")
    words: list[str]
    tags: list[str]


class NeuralSystem(ArcSystem):
    settings: NeuralSettings

    def __init__(self, settings: NeuralSettings, projection: Floats) -> None:
        """`projection` narrows the pretrained vectors to the recipe's width."""
        self.settings, self.projection = settings, projection
        self.transitions = ArcEager(len(settings.labels))
        self.vectors = load_vectors(settings.pipeline, settings.recipe.encoder.vectors)
        self._word_ids = {word: index for index, word in enumerate(settings.words, 1)}
        self._tag_ids = {tag: index for index, tag in enumerate(settings.tags, 1)}
        width, kinds = projection.shape[1], torch.from_numpy(self.transitions.kinds)
        inputs = Inputs(len(settings.words), len(settings.tags), width)
        self.network: MemoryParser | StackLstmParser
        if isinstance(settings.recipe, MemoryRecipe):
            self.network = MemoryParser(settings.recipe, inputs, width, kinds)
        else:
            self.network = StackLstmParser(settings.recipe, inputs, width, kinds)

    def edu_batch(self, table: EduTable) -> EduBatch:
        tokens = [token for edu in table.tokens for token in edu]
        words = [table.tagged.forms[token].lower() for token in tokens]
        return EduBatch(
            torch.from_numpy(self.vectors.lookup(words)) @ torch.from_numpy(self.projection),
            torch.tensor([self._word_ids.get(word, 0) for word in words]),
            torch.tensor([self._tag_ids.get(table.tagged.tags[token], 0) for token in tokens]),
            torch.tensor([len(edu) for edu in table.tokens]),
            torch.from_numpy(table.places().clip(max=2)),
            torch.tensor([len(table)]),
        )

    @torch.inference_mode()
    def predict(self, table: EduTable) -> tuple[list[int], list[int]]:
        score = self.network.eval()(self.edu_batch(table))
        state = State()
        while state.front < len(table):
            logits = score(state_batch(state_rows([state], table))).numpy()[0]
            action = np.where(self.transitions.legal(state, len(table)), logits, -np.inf).argmax()
            state = self.transitions.apply(state, int(action))
        return self.transitions.arcs(state)


def state_rows(states: Sequence[State], table: EduTable) -> Ints:
    return np.array([(s.top, s.front, *s.history(), *table.position2(s.top, s.front)) for s in states])


def shifted(rows: Ints, offset: int) -> Ints:
    """The same states, for a document that has `offset` EDUs before it in its batch."""
    return np.hstack([np.where(rows[:, :2] == NONE, NONE, rows[:, :2] + offset), rows[:, 2:]])


def state_batch(rows: Ints) -> StateBatch:
    return StateBatch(*map(torch.from_numpy, (rows[:, 0], rows[:, 1], rows[:, 2:5], rows[:, 5:])))


def load(folder: ModelFolder, threads: int) -> NeuralSystem:
    weights = load_weights(folder)
    system = NeuralSystem(folder.settings(NeuralSettings), weights.pop("projection"))
    system.network.load_state_dict(tensors(weights))
    return system
