"""The tree over a text's units, as arcs with confidences."""

from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np
from pydantic import Field, field_validator

from hypotaxis.document import Document, Edu
from hypotaxis.document.layers import Nuclearity
from hypotaxis.model.logistic import Features, Weights, check_names
from hypotaxis.model.segments import decode as segments
from hypotaxis.model.segments.task import boundary_probabilities
from hypotaxis.model.stage import blocks, sigmoid, softmax
from hypotaxis.model.task import Parse, Task
from hypotaxis.model.tree.confidence import ARC_FEATURES, arc_confidences, arc_features
from hypotaxis.model.tree.decode import split_top_down
from hypotaxis.model.tree.inputs import LABELS, SPLITS, LabelScores, label_questions, split_questions
from hypotaxis.model.tree.labels import Arcs, TreeLabel, between_sentences, label_bottom_up
from hypotaxis.model.tree.nesting import nesting_depths, unit_ranks
from hypotaxis.text.words import SENTENCE_START, Floats, Ints

_SPLITS_A_CALL = 1024


class Tree(Task):
    name = "tree"
    stages = (SPLITS, LABELS)
    learner = "hypotaxis.model.tree.learn:TreeLearner"

    labels: list[TreeLabel] = Field(min_length=1)
    first_row: int = Field(default=0, ge=0)
    """Where its labels start among the heads' outputs."""
    other_schemes: dict[str, "Tree"] = Field(default_factory=dict)
    arc_weights: Weights = Field(default_factory=dict)

    @field_validator("arc_weights")
    @classmethod
    def _check_weights(cls, weights: Weights) -> Weights:
        return check_names(weights, ARC_FEATURES)

    @property
    def rows(self) -> slice:
        return slice(self.first_row, self.first_row + len(self.labels))

    @property
    def all_labels(self) -> list[object]:
        others = [(name, *label) for name, own in self.other_schemes.items() for label in own.labels]
        return [*self.labels, *others]

    def in_scheme(self, scheme: str) -> "Tree":
        return self.other_schemes.get(scheme, self)

    def predict(self, parse: Parse) -> Document:
        own = self.in_scheme(parse.result.scheme)
        arcs, features = own.arcs_with_features(parse)
        confidences = arc_confidences(features, own.arc_weights).tolist()
        columns = (arcs.heads.tolist(), arcs.labels.tolist(), arcs.orders.tolist(), confidences)
        rows = zip(parse.result.edus or (), *columns, strict=True)
        return replace(parse.result, edus=tuple(own._attached(*row) for row in rows))

    def _attached(self, edu: Edu, head: int, label: int, order: int, confidence: float) -> Edu:
        if head < 0:
            return Edu(*edu.span, order=0, confidence=round(confidence, 3), text=edu.text)
        direction, relation = self.labels[label]
        role: Nuclearity = "nucleus" if direction == "NN" else "satellite"
        return Edu(*edu.span, head, relation, role, order, round(confidence, 3), text=edu.text)

    def arcs_with_features(self, parse: Parse) -> tuple[Arcs, Features]:
        """The arcs, and the evidence from which their confidences come."""
        units, arcs = parse.units, self._arcs(parse)
        sentences, extents = units.sentence, np.zeros(len(units), np.float32)
        if parse.request.units == "sentences":
            arcs = between_sentences(arcs, units.sentence)
            sentences, extents = np.arange(len(arcs.heads)), extents[: len(arcs.heads)]
        elif parse.request.keep != "edus":
            starts = segments.start_probabilities(boundary_probabilities(parse), parse.words)
            extents = segments.extent_log_probabilities(starts, units.firsts)
        return arcs, arc_features(arcs, extents, sentences)

    def _arcs(self, parse: Parse) -> Arcs:
        units, context, runner = parse.units, parse.context, parse.runner

        def score_splits(splits: Ints) -> Floats:
            calls = (split_questions(context, units, splits[b]) for b in blocks(len(splits), _SPLITS_A_CALL))
            return np.concatenate([runner.run(SPLITS, call).scores for call in calls])

        layout, starts = parse.words.blocks or (), parse.words.starts[units.firsts]
        nesting, boundaries = nesting_depths(layout, starts), units.boundaries[:-1]
        if parse.request.units == "sentences":
            nesting = np.where(boundaries < SENTENCE_START, nesting.max() + 1, nesting)
        levels, ranks = split_top_down(boundaries, nesting, score_splits), unit_ranks(layout, starts)
        coarse = parse.label_set.coarse_class
        classes = [(direction, coarse(label)) for direction, label in self.labels]
        return label_bottom_up(levels, nesting, ranks, classes, partial(self.label_chances, parse))

    def output_rows(self) -> dict[str, list[object]]:
        return {"labels.by_halves.2": [*self.all_labels, "continues"], "labels.by_heads.2": self.all_labels}

    def known_labels(self) -> set[object]:
        return set(self.all_labels)

    def for_student(self) -> Self:
        others = {name: own.for_student() for name, own in self.other_schemes.items()}
        return type(self)(labels=self.labels, first_row=self.first_row, other_schemes=others)

    def label_chances(self, parse: Parse, splits: Ints, heads: Ints) -> tuple[Floats, Floats]:
        """Each label's probability, and the probability that the right half continues a list of nuclei."""
        calls = (
            label_questions(parse.context, parse.units, splits[block], heads[block])
            for block in blocks(len(splits), _SPLITS_A_CALL)
        )
        answers = zip(*(parse.runner.run(LABELS, call) for call in calls), strict=True)
        scores = LabelScores._make(map(np.concatenate, answers))
        return softmax((scores.by_halves[:, self.rows] + scores.by_heads[:, self.rows]) / 2), sigmoid(
            scores.continues
        )
