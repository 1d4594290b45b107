"""The stack-LSTM baseline that Jia et al. (2018) call Jia18."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from hypotaxis.papers.jia2018.network import (
    ACTION_WIDTH,
    FEATURE_WIDTH,
    AttentionBiLstm,
    EduBatch,
    Features,
    Inputs,
    StateBatch,
    action_classifier,
)
from hypotaxis.papers.jia2018.positions import shapes
from hypotaxis.papers.jia2018.recipe import NeuralArcRecipe
from hypotaxis.papers.lstm import BiLstm

_WIDTH = 128
_LENGTH_STEP, _LENGTH_CLASSES = 4, 8


class StackLstmParser(nn.Module):
    """An LSTM each for the stack, the buffer and the actions, over a two-layer EDU encoder."""

    def __init__(self, recipe: NeuralArcRecipe, inputs: Inputs, word_width: int, kinds: Tensor) -> None:
        super().__init__()
        self.inputs, self.dropout, self.kinds = inputs, nn.Dropout(recipe.heads.dropout), kinds
        self.lower = BiLstm(word_width + FEATURE_WIDTH, recipe.heads.word_hidden)
        self.upper = AttentionBiLstm(2 * recipe.heads.word_hidden, recipe.heads.word_hidden, attention=False)
        (columns, values), position2 = shapes(recipe.heads)
        self.features = Features(columns + 1, max(values, _LENGTH_CLASSES))
        self.unit = nn.Linear(2 * recipe.heads.word_hidden + self.features.width, _WIDTH)
        self.action = nn.Embedding(len(kinds) + 1, ACTION_WIDTH)
        self.stack = nn.LSTMCell(_WIDTH + ACTION_WIDTH, _WIDTH)
        self.buffer = nn.LSTM(_WIDTH, _WIDTH)
        self.actions = nn.LSTM(ACTION_WIDTH, ACTION_WIDTH)
        self.position2 = Features(*position2)
        self.combine = nn.Linear(
            2 * _WIDTH + ACTION_WIDTH + self.position2.width, recipe.heads.classifier_width
        )
        self.classifier = action_classifier(recipe.heads.classifier_width, len(kinds), recipe.heads.dropout)

    def forward(self, edus: EduBatch) -> Callable[[StateBatch], Tensor]:
        """The scorer must be given each document's states in order, all at once or one by one."""
        words = self.lower(self.dropout(torch.cat(self.inputs(edus), 1)), edus.lengths)
        lengths = (edus.lengths[:, None] // _LENGTH_STEP).clamp(max=_LENGTH_CLASSES - 1)
        features = torch.cat([edus.position1, lengths], 1)
        units = self.unit(torch.cat([self.upper(words, edus.lengths), self.features(features)], 1)).relu()
        documents = units.split(edus.edu_counts.tolist())
        buffer = torch.cat([self.buffer(document.flip(0))[0].flip(0) for document in documents])
        return _Run(self, units, buffer).score


class _Run:
    """The stack's and the actions' LSTM states so far."""

    def __init__(self, parser: StackLstmParser, units: Tensor, buffer: Tensor) -> None:
        self.parser, self.units, self.buffer = parser, units.unbind(), buffer
        # An EDU is pushed once, so its stack state is known by its index.
        self.stack = {-1: (torch.zeros(_WIDTH), torch.zeros(_WIDTH))}
        self.top = -1
        self.actions: tuple[Tensor, Tensor] | None = None

    def score(self, states: StateBatch) -> Tensor:
        parser, last_actions = self.parser, states.history[:, 0]
        embedded = parser.action(last_actions % parser.action.num_embeddings)
        tops = []
        for top, action in zip(states.top.tolist(), embedded.unbind(), strict=True):
            if top not in self.stack:
                self.stack[top] = parser.stack(torch.cat([self.units[top], action]), self.stack[self.top])
            self.top = top
            tops.append(self.stack[top][0])
        histories = []
        openings = [0, *(torch.nonzero(last_actions[1:] < 0)[:, 0] + 1).tolist()]
        for opening, run in zip(openings, embedded.tensor_split(openings[1:]), strict=True):
            read, self.actions = parser.actions(run, self.actions if last_actions[opening] >= 0 else None)
            histories.append(read)
        parts = [
            torch.stack(tops),
            self.buffer[states.front],
            torch.cat(histories),
            parser.position2(states.position2),
        ]
        logits: Tensor = parser.classifier(parser.combine(torch.cat(parts, 1)))
        return logits
