"""Greedy arc-eager parsing with the memory network or the stack LSTM."""

from collections.abc import Sequence

import numpy as np
import torch
from pydantic import Field

from hypotaxis.model.folder import ModelFolder, damaged
from hypotaxis.model.heads import load_strictly
from hypotaxis.model.weights import load_weights
from hypotaxis.papers.jia2018.arc_eager import LEFT_ARC, NONE, REDUCE, RIGHT_ARC, ArcEager, State, join_forest
from hypotaxis.papers.jia2018.base import ArcSettings, ArcSystem
from hypotaxis.papers.jia2018.edu_table import EduTable
from hypotaxis.papers.jia2018.network import EduBatch, Inputs, MemoryParser, StateBatch
from hypotaxis.papers.jia2018.positions import position1, position2
from hypotaxis.papers.jia2018.recipe import MemoryRecipe, StackLstmRecipe
from hypotaxis.papers.jia2018.stack_lstm import StackLstmParser
from hypotaxis.papers.recipe import NetworkEncoder
from hypotaxis.papers.vectors import WordVectors, load_inputs
from hypotaxis.text.words import Floats, Ints

_ACTIONS = len(State().history())


class NeuralSettings(ArcSettings):
    recipe: MemoryRecipe | StackLstmRecipe = Field(discriminator="system")
    words: list[str]
    tags: list[str]


class NeuralSystem(ArcSystem):
    settings: NeuralSettings

    def __init__(self, settings: NeuralSettings, projection: Floats) -> None:
        """`projection` narrows the pretrained vectors to the recipe's width."""
        self.settings, self.projection = settings, projection
        self.transitions = ArcEager(len(settings.labels), open_end=settings.recipe.heads.open_end)
        self.heads = settings.recipe.heads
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
            torch.from_numpy(token_vectors(table, self.settings.recipe.encoder)[tokens] @ self.projection),
            torch.tensor([self._word_ids.get(word, 0) for word in words]),
            torch.tensor([self._tag_ids.get(table.tagged.tags[token], 0) for token in tokens]),
            torch.tensor([len(edu) for edu in table.tokens]),
            torch.from_numpy(position1(table, self.heads)),
            torch.tensor([len(table)]),
        )

    @torch.inference_mode()
    def predict(self, table: EduTable) -> tuple[list[int], list[int]]:
        score = self.network.eval()(self.edu_batch(table))
        state, kinds = State(), self.transitions.kinds
        # An EDU that ends without a head keeps the likeliest label from its last turn on top of the stack.
        spare_labels = {}
        while state.front < len(table):
            logits = score(state_batch(self.state_rows([state], table))).numpy()[0]
            spare_labels[state.top] = int(logits[kinds == LEFT_ARC].argmax())
            action = self._choose(np.where(self.transitions.legal(state, len(table)), logits, -np.inf))
            state = self.transitions.apply(state, action)
        heads, labels = self.transitions.arcs(state)
        labels = [spare_labels.get(edu, 0) if label == NONE else label for edu, label in enumerate(labels)]
        return join_forest(heads), labels

    def _choose(self, logits: Floats) -> int:
        kinds = self.transitions.kinds
        if np.isfinite(logits[REDUCE]):
            # After Reduce, the front EDU's head is one of many and is seldom found. This one is at hand.
            logits = logits + self.heads.arc_bonus * (kinds == RIGHT_ARC)
        if self.heads.kind_first:
            # An arc's probability is shared among its labels, so the best single action is seldom an arc.
            likeliest = np.bincount(kinds, np.exp(logits - logits.max())).argmax()
            logits = np.where(kinds == likeliest, logits, -np.inf)
        return int(logits.argmax())

    def state_rows(self, states: Sequence[State], table: EduTable) -> Ints:
        rows = np.array([(state.top, state.front, *state.history()) for state in states])
        return np.hstack([rows, position2(table, rows[:, 0], rows[:, 1], self.heads)])


def token_vectors(table: EduTable, encoder: NetworkEncoder) -> Floats:
    inputs, tagged = load_inputs(encoder), table.tagged
    if isinstance(inputs, WordVectors):
        return inputs.lookup([form.lower() for form in tagged.forms])
    return inputs.read(tagged, np.arange(len(tagged.forms)))


def shifted(rows: Ints, offset: int) -> Ints:
    """The same states, for a document that has `offset` EDUs before it in its batch."""
    return np.hstack([np.where(rows[:, :2] == NONE, NONE, rows[:, :2] + offset), rows[:, 2:]])


def state_batch(rows: Ints) -> StateBatch:
    top, front, rest = rows[:, 0], rows[:, 1], rows[:, 2:]
    return StateBatch(*map(torch.from_numpy, (top, front, rest[:, :_ACTIONS], rest[:, _ACTIONS:])))


def load(folder: ModelFolder, threads: int) -> NeuralSystem:
    weights, settings = load_weights(folder), folder.settings(NeuralSettings)
    projection, width = weights.pop("projection", None), load_inputs(settings.recipe.encoder).width
    if projection is None or projection.shape[:-1] != (width,):
        raise damaged(folder.path, f"the weight projection is missing, or not for vectors {width} wide")
    system = NeuralSystem(settings, projection)
    load_strictly(system.network, weights, folder.path)
    return system
