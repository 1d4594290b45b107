"""The relation classifiers of Dai and Huang (2018), section 3, and their pair baselines."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hypotaxis.papers.dai2018.recipe import SenseRecipe
from hypotaxis.papers.lstm import BiLstm
from hypotaxis.papers.sequences import IMPOSSIBLE, max_pool

_MARK = 8.0
"""About the length of a word's vector."""


class PassageBatch(NamedTuple):
    """Passages end to end."""

    words: Tensor
    unit_lengths: Tensor
    word_counts: Tensor
    unit_counts: Tensor
    boundaries: Tensor
    """For each relation, the unit that follows it."""
    explicit: Tensor
    connectives: Tensor
    """The words of each relation's connective, end to end."""
    connective_lengths: Tensor


class Crf(nn.Module):
    """Section 3.3: one set of tags for both types of relation, with start and stop scores."""

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(tags, tags))
        self.start = nn.Parameter(torch.zeros(tags))
        self.stop = nn.Parameter(torch.zeros(tags))

    def log_partition(
        self, emissions: Tensor, lengths: Tensor
    ) -> Tensor:  # (chains, steps, tags) -> (chains,)
        first, *later = emissions.unbind(1)
        forward = self.start + first
        for step, emission in enumerate(later, 1):
            reached = (forward[:, :, None] + self.transitions).logsumexp(1) + emission
            forward = torch.where(step < lengths[:, None], reached, forward)
        return (forward + self.stop).logsumexp(1)

    def log_likelihood(self, emissions: Tensor, gold: Tensor, lengths: Tensor) -> Tensor:
        """`gold` marks every right tag, so the paths through both labels of a pair count."""
        return self.log_partition(emissions.masked_fill(~gold, IMPOSSIBLE), lengths) - self.log_partition(
            emissions, lengths
        )


class WordInteraction(nn.Module):
    """SWIM (Lei et al. 2017): word pairs, weighted by a linear and a quadratic score."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.quadratic = nn.Linear(width, width, bias=False)
        self.linear = nn.Linear(width, 2)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:  # -> (pairs, 2 * width)
        first, second = (_padded(words, lengths, side) for side in (0, 1))
        scores = (
            self.quadratic(first) @ second.mT + self.linear(first)[..., :1] + self.linear(second)[..., 1:].mT
        )
        real1, real2 = (
            torch.arange(int(part.max())) < part[:, None] for part in (lengths[::2], lengths[1::2])
        )
        weights = (
            scores.masked_fill(~(real1[:, :, None] & real2[:, None]), IMPOSSIBLE)
            .flatten(1)
            .softmax(1)
            .view_as(scores)
        )
        return torch.cat([weights.sum(2)[:, None] @ first, weights.sum(1)[:, None] @ second], 2)[:, 0]


def _padded(words: Tensor, lengths: Tensor, side: int) -> Tensor:
    rows = torch.arange(len(words)).split_with_sizes(lengths.tolist())[side::2]
    return nn.functional.embedding(pad_sequence(list(rows), batch_first=True), words)


class RelationClassifier(nn.Module):
    def __init__(self, recipe: SenseRecipe, inputs: int, classes: int) -> None:
        super().__init__()
        hidden = recipe.heads.hidden
        self.dropout = nn.Dropout(recipe.heads.dropout)
        self.mark_units = recipe.heads.mark_units
        self.word_lstm = BiLstm(inputs + recipe.heads.mark_units, hidden // 2)
        self.unit_lstm = BiLstm(hidden, hidden // 2) if recipe.heads.context == "paragraph" else None
        self.interaction = WordInteraction(hidden) if recipe.heads.tensor else None
        self.read_connectives = recipe.heads.read_connectives
        width = (2 + 2 * recipe.heads.tensor + self.read_connectives) * hidden
        self.implicit = nn.Linear(width, classes)
        self.explicit = nn.Linear(width, classes) if recipe.heads.untied else None
        self.crf = Crf(classes) if recipe.heads.crf else None

    def _inputs(self, batch: PassageBatch) -> Tensor:
        """Without a mark on each unit's first word, pooling cannot tell a connective from any other "and"."""
        words: Tensor = self.dropout(batch.words)
        if not self.mark_units:
            return words
        firsts = batch.unit_lengths.cumsum(0) - batch.unit_lengths
        return torch.cat([words, words.new_zeros(len(words), 1).index_fill(0, firsts, _MARK)], 1)

    def forward(self, batch: PassageBatch) -> Tensor:  # -> (relations, classes)
        words = self.word_lstm(
            self._inputs(batch), batch.word_counts if self.unit_lstm else batch.unit_lengths
        )
        units = max_pool(words, batch.unit_lengths)  # Equation 1
        if self.unit_lstm:
            units = self.unit_lstm(self.dropout(units), batch.unit_counts)
        parts = [units[batch.boundaries - 1], units[batch.boundaries]]  # Equation 3
        if self.interaction:
            parts.append(self.interaction(words, batch.unit_lengths))
        if self.read_connectives:
            # Only this tells two relations on one boundary apart. Without a connective it is zero.
            lengths = batch.connective_lengths
            parts.append(torch.segment_reduce(words[batch.connectives], "sum", lengths=lengths))
        pairs = self.dropout(torch.cat(parts, 1))
        logits: Tensor = self.implicit(pairs)
        if self.explicit:  # Equation 4
            logits = torch.where(batch.explicit[:, None], self.explicit(pairs), logits)
        return logits
