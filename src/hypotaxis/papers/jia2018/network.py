"""The memory-network parser of Jia et al. (2018), sections 2 and 3."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from hypotaxis.model.heads import CohesionMemory
from hypotaxis.papers.jia2018.positions import shapes
from hypotaxis.papers.jia2018.recipe import MemoryRecipe
from hypotaxis.papers.lstm import BiLstm
from hypotaxis.papers.sequences import weighted_pool

FEATURE_WIDTH = 15
ACTION_WIDTH = 50
_HISTORY = 3
_FEATURE_DEVIATION = 0.5


class EduBatch(NamedTuple):
    """The EDUs of some documents, end to end."""

    vectors: Tensor
    words: Tensor
    tags: Tensor
    lengths: Tensor
    position1: Tensor
    edu_counts: Tensor


class StateBatch(NamedTuple):
    """Parser states, as indices into an `EduBatch`. -1 is an empty place, or no action."""

    top: Tensor
    front: Tensor
    history: Tensor
    """The last three actions, then the one that put the top EDU on the stack."""
    position2: Tensor


class Inputs(nn.Module):
    """Fine-tuning is a learnt change to each training word's vector; others keep their own."""

    def __init__(self, words: int, tags: int, width: int) -> None:
        super().__init__()
        self.change = nn.Embedding(words + 1, width, padding_idx=0)
        nn.init.zeros_(self.change.weight)
        self.tag = nn.Embedding(tags + 1, FEATURE_WIDTH)

    def forward(self, edus: EduBatch) -> tuple[Tensor, Tensor]:
        return edus.vectors + self.change(edus.words), self.tag(edus.tags)


class Features(nn.Module):
    """An embedding for each column of small integers, side by side."""

    def __init__(self, columns: int, values: int) -> None:
        super().__init__()
        self.table = nn.Parameter(_FEATURE_DEVIATION * torch.randn(columns, values, FEATURE_WIDTH))
        self.width = columns * FEATURE_WIDTH

    def forward(self, features: Tensor) -> Tensor:
        return self.table[torch.arange(len(self.table)), features].flatten(1)


class AttentionBiLstm(nn.Module):
    """An EDU is the weighted sum of its states or, without attention, its two final states."""

    def __init__(self, inputs: int, hidden: int, attention: bool = True) -> None:
        super().__init__()
        self.lstm = BiLstm(inputs, hidden)
        self.attention = nn.Linear(2 * hidden, 1) if attention else None

    def forward(self, items: Tensor, lengths: Tensor) -> Tensor:
        states = self.lstm(items, lengths)
        if self.attention:
            return weighted_pool(states, self.attention(states), lengths)
        (ahead, back), ends = states.chunk(2, 1), lengths.cumsum(0)
        return torch.cat([ahead[ends - 1], back[ends - lengths]], 1)


class BasicRepresentation(nn.Module):
    """Section 3: an EDU's words, POS tags and Position1."""

    def __init__(self, recipe: MemoryRecipe, word_width: int) -> None:
        super().__init__()
        self.word = AttentionBiLstm(word_width, recipe.heads.word_hidden, recipe.heads.attention)
        self.pos = AttentionBiLstm(FEATURE_WIDTH, recipe.heads.tag_hidden, recipe.heads.attention)
        self.position1 = Features(*shapes(recipe.heads).position1) if recipe.heads.positions else None
        self.width = 2 * (recipe.heads.word_hidden + recipe.heads.tag_hidden)
        self.width += self.position1.width if self.position1 else 0
        self.empty = nn.Parameter(torch.zeros(1, self.width))

    def forward(self, words: Tensor, tags: Tensor, edus: EduBatch) -> Tensor:
        """A row for each EDU, then one for an empty stack or for ROOT."""
        parts = [self.word(words, edus.lengths), self.pos(tags, edus.lengths)]
        if self.position1:
            parts.append(self.position1(edus.position1))
        return torch.cat([torch.cat(parts, 1), self.empty])


def action_classifier(width: int, actions: int, dropout: float) -> nn.Sequential:
    """What follows the first fully connected layer."""
    return nn.Sequential(
        nn.ReLU(), nn.Dropout(dropout), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, actions)
    )


class MemoryParser(nn.Module):
    """Figure 2. The first layer is split by input, so that each EDU passes through it once."""

    def __init__(self, recipe: MemoryRecipe, inputs: Inputs, word_width: int, kinds: Tensor) -> None:
        super().__init__()
        self.inputs, self.dropout = inputs, nn.Dropout(recipe.heads.dropout)
        self.stack = BasicRepresentation(recipe, word_width)
        self.buffer = BasicRepresentation(recipe, word_width)
        width, hidden = self.stack.width, recipe.heads.classifier_width
        self.stack_memory, self.buffer_memory = (
            CohesionMemory(recipe.heads.slots, size, recipe.heads.strength)
            if recipe.heads.slots
            else nn.Identity()
            for size in (width, 2 * width)
        )
        refined = 2 * width if recipe.heads.slots else width
        self.from_stack = nn.Linear(refined, hidden)
        self.from_buffer = nn.Linear(2 * refined, hidden, bias=False)
        remembered = torch.arange(len(kinds)) if recipe.heads.history_relations else kinds
        self.remembered = torch.cat([remembered, torch.tensor([len(kinds)])])
        self.action = nn.Embedding(len(kinds) + 1, ACTION_WIDTH)
        self.position2 = Features(*shapes(recipe.heads).position2) if recipe.heads.positions else None
        self.actions_read = _HISTORY + recipe.heads.top_arc
        state_width = self.actions_read * ACTION_WIDTH + (self.position2.width if self.position2 else 0)
        self.from_state = nn.Linear(state_width, hidden, bias=False)
        self.classifier = action_classifier(hidden, len(kinds), recipe.heads.dropout)

    def forward(self, edus: EduBatch) -> Callable[[StateBatch], Tensor]:
        """Encode the EDUs, and return the scorer of any states over them."""
        words, tags = map(self.dropout, self.inputs(edus))
        stack, buffer = self.stack(words, tags, edus), self.buffer(words, tags, edus)
        second = torch.arange(1, len(edus.lengths) + 1)
        second[edus.edu_counts.cumsum(0) - 1] = -1
        by_top = self.from_stack(self.stack_memory(stack).relu())
        by_front = self.from_buffer(self.buffer_memory(torch.cat([buffer[:-1], buffer[second]], 1)).relu())

        def score(states: StateBatch) -> Tensor:
            parts = [self.action(self.remembered[states.history[:, : self.actions_read]]).flatten(1)]
            if self.position2:
                parts.append(self.position2(states.position2))
            hidden = by_top[states.top] + by_front[states.front] + self.from_state(torch.cat(parts, 1).relu())
            logits: Tensor = self.classifier(hidden)
            return logits

        return score
