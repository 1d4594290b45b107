"""Learning to split and label, helped by finding each EDU's head."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from hypotaxis.document import Document, Span
from hypotaxis.document.labels import LabelSet
from hypotaxis.errors import InputError
from hypotaxis.model.lessons import IMPOSSIBLE, Decision, Decisions, Lesson, TaskLearner, schemes_of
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
    rows: slice
    """The outputs that stand for its scheme's labels."""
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
        trees: dict[str, Tree] = {}
        for scheme in schemes_of(documents):
            own = [d.edus or () for d in documents if d.has_tree and d.scheme == scheme]
            if labels := sorted({split.label for edus in own for split in gold_splits(edus)}):
                trees[scheme] = Tree(labels=labels, first_row=sum(len(t.labels) for t in trees.values()))
        if not trees:
            return None
        for scheme in sorted({*schemes_of(documents)} - trees.keys()):
            raise InputError(
                f"no corpus of the label set {scheme} has trees. Give it another corpus's `label_set`."
            )
        return trees.pop(documents[0].scheme).model_copy(update={"other_schemes": trees})

    def heads(self, dropout: float) -> dict[Stage[Any, Any], nn.Module]:
        width, labels = self.settings.width, len(self.task.all_labels)
        return {SPLITS: SplitScorer(width, dropout), LABELS: LabelScorer(width, labels, dropout)}

    def targets(self, document: Document, words: Words, units: Units) -> TreeTargets | None:
        if not document.has_tree or len(edus := document.edus or ()) < 2:
            return None
        splits, own = gold_splits(edus), self.task.in_scheme(document.scheme)
        return TreeTargets(
            own.rows,
            np.array([(split.first, split.middle, split.last) for split in splits]),
            np.array([split.heads for split in splits]),
            np.array([own.labels.index(split.label) for split in splits]),
            np.array([split.continues for split in splits], np.int64),
            np.array([index if edu.head is None else edu.head for index, edu in enumerate(edus)]),
        )

    def decisions(self, lesson: Lesson, targets: TreeTargets) -> Decisions:
        scores = lesson.ask(
            LABELS, label_questions(lesson.context, lesson.units, targets.splits, targets.heads)
        )
        continues = nn.functional.pad(scores.continues[:, None], (1, 0))
        decisions = {
            "labels_by_halves": Decision(scores.by_halves[:, targets.rows], targets.labels, _LABEL_WEIGHT),
            "labels_by_heads": Decision(scores.by_heads[:, targets.rows], targets.labels, _LABEL_WEIGHT),
            "continues": Decision(continues, targets.continues, _LABEL_WEIGHT),
        }
        spans = _spans_to_split(targets.splits, lesson.random())
        return decisions | ({"splits": _split_decision(lesson, spans, targets.splits)} if len(spans) else {})

    def aide(self, documents: Sequence[Document]) -> nn.Module:
        return HeadFinder(self.settings.width)

    def aide_decisions(self, aide: nn.Module, lesson: Lesson, targets: TreeTargets) -> Decisions:
        return {"parents": Decision(aide(lesson.context.states), targets.parents, _PARENT_WEIGHT)}

    def calibrated(self, dev: Sequence[Parse]) -> Tree:
        def fitted(scheme: str) -> Tree:
            parses = [parse for parse in dev if parse.given.has_tree and parse.result.scheme == scheme]
            return _calibrated(self.task.in_scheme(scheme), parses)

        others = {scheme: fitted(scheme) for scheme in self.task.other_schemes}
        return fitted(self.settings.label_set.name).model_copy(update={"other_schemes": others})


def _calibrated(tree: Tree, parses: Sequence[Parse]) -> Tree:
    right = []
    for parse in parses:
        expected = set(_arcs(parse.given, parse.label_set))
        right += [arc in expected for arc in _arcs(parse.result, parse.label_set)]
    features = [tree.arcs_with_features(parse)[1] for parse in parses]
    return tree.model_copy(update={"arc_weights": fit_weights(features, np.array(right))}) if right else tree


def _arcs(document: Document, label_set: LabelSet) -> list[tuple[Span, Span | None, str | None]]:
    edus, coarse = document.edus or (), label_set.coarse_class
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
