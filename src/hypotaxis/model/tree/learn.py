"""Learning to split and label, helped by finding each EDU's head."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from hypotaxis.document import Document, Span
from hypotaxis.model.lessons import IMPOSSIBLE, Decision, Decisions, Lesson, TaskLearner
from hypotaxis.model.logistic import fit_weights
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.model.stage import Stage
from hypotaxis.model.task import Parse
from hypotaxis.model.tree.decode import all_splits
from hypotaxis.model.tree.gold import gold_splits
from hypotaxis.model.tree.heads import HeadFinder, LabelScorer, SplitScorer
from hypotaxis.model.tree.inputs import LABELS, SPLITS, label_questions, split_questions
from hypotaxis.model.tree.task import Tree
from hypotaxis.text.units import Units
from hypotaxis.text.words import Ints, Words

_SPLIT_WEIGHT, _LABEL_WEIGHT, _PARENT_WEIGHT = 1.0, 0.5, 0.3
# A stray span is a gold one with some of its edges moved, by at most this many EDUs.
_MOVED_EDGES, _FARTHEST_MOVE = 0.6, 4


@dataclass(frozen=True)
class TreeTargets:
    splits: Ints
    """Parents first."""
    heads: Ints
    labels: Ints
    continues: Ints
    parents: Ints
    """Each EDU's head; a root is its own."""


class TreeLearner(TaskLearner[Tree, TreeTargets]):
    @classmethod
    def task_for(cls, documents: Sequence[Document], recipe: JointRecipe) -> Tree | None:
        labels = {split.label for d in documents if d.has_tree for split in gold_splits(d.edus or ())}
        return Tree(labels=sorted(labels)) if labels else None

    def heads(self, dropout: float) -> dict[Stage[Any, Any], nn.Module]:
        width, labels = self.settings.width, len(self.task.labels)
        return {SPLITS: SplitScorer(width, dropout), LABELS: LabelScorer(width, labels, dropout)}

    def targets(self, document: Document, words: Words, units: Units) -> TreeTargets | None:
        if not document.has_tree or len(edus := document.edus or ()) < 2:
            return None
        splits = gold_splits(edus)
        return TreeTargets(
            np.array([(split.first, split.middle, split.last) for split in splits]),
            np.array([split.heads for split in splits]),
            np.array([self.task.labels.index(split.label) for split in splits]),
            np.array([split.continues for split in splits], np.int64),
            np.array([index if edu.head is None else edu.head for index, edu in enumerate(edus)]),
        )

    def decisions(self, lesson: Lesson, targets: TreeTargets) -> Decisions:
        scores = lesson.ask(
            LABELS, label_questions(lesson.context, lesson.units, targets.splits, targets.heads)
        )
        continues = nn.functional.pad(scores.continues[:, None], (1, 0))
        decisions = {
            "labels_by_halves": Decision(scores.labels_by_halves, targets.labels, _LABEL_WEIGHT),
            "labels_by_heads": Decision(scores.by_heads, targets.labels, _LABEL_WEIGHT),
            "continues": Decision(continues, targets.continues, _LABEL_WEIGHT),
        }
        spans = _spans_to_split(targets.splits, lesson.random())
        return decisions | ({"splits": _split_decision(lesson, spans, targets.splits)} if len(spans) else {})

    def aide(self, documents: Sequence[Document]) -> nn.Module:
        return HeadFinder(self.settings.width)

    def aide_decisions(self, aide: nn.Module, lesson: Lesson, targets: TreeTargets) -> Decisions:
        return {"parents": Decision(aide(lesson.context.states), targets.parents, _PARENT_WEIGHT)}

    def calibrated(self, dev: Sequence[Parse]) -> Tree:
        parses = [parse for parse in dev if parse.given.has_tree]
        if not parses:
            return self.task
        right = []
        for parse in parses:
            expected = set(self._arcs(parse.given))
            right += [arc in expected for arc in self._arcs(parse.result)]
        features = [self.task.arcs_with_features(parse)[1] for parse in parses]
        return self.task.model_copy(update={"arc_weights": fit_weights(features, np.array(right))})

    def _arcs(self, document: Document) -> list[tuple[Span, Span | None, str | None]]:
        edus, coarse = document.edus or (), self.settings.label_set.coarse_class
        return [
            (e.span, None, None) if e.head is None else (e.span, edus[e.head].span, coarse(e.relation or ""))
            for e in edus
        ]


def _spans_to_split(splits: Ints, random: np.random.Generator) -> Ints:
    """The gold spans that leave a choice, and half as many that a wrong split could lead to."""
    gold = splits[splits[:, 2] - splits[:, 0] > 1][:, [0, 2]]
    if not len(gold):
        return gold
    stray = gold[random.integers(len(gold), size=len(gold) // 2 + 1)]
    moves = random.integers(-_FARTHEST_MOVE, _FARTHEST_MOVE + 1, stray.shape)
    stray = (stray + moves * (random.random(stray.shape) < _MOVED_EDGES)).clip(0, gold.max())
    return np.concatenate([gold, stray[stray[:, 1] - stray[:, 0] > 1]])


def _split_decision(lesson: Lesson, spans: Ints, gold: Ints) -> Decision:
    """In any span, the split that is highest in the gold tree is right."""
    splits, owners = all_splits(spans)
    scores = lesson.ask(SPLITS, split_questions(lesson.context, lesson.units, splits)).scores
    places = [torch.as_tensor(own, device=scores.device) for own in (owners, splits[:, 1] - splits[:, 0])]
    table = scores.new_full((len(spans), len(gold)), IMPOSSIBLE).index_put(tuple(places), scores)
    depth_rank = np.argsort(gold[:, 1])
    return Decision(
        table, np.array([depth_rank[first:last].argmin() for first, last in spans]), _SPLIT_WEIGHT
    )
