"""Learning where units start, helped by the words' POS tags and syntactic functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import nn

from hypotaxis.document import Document
from hypotaxis.document.spans import SpanIndex
from hypotaxis.model.lessons import Decision, Decisions, Lesson, TaskLearner, schemes_of
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.model.segments.heads import UnitContext, UnitPooler
from hypotaxis.model.segments.inputs import CONTEXT, UNITS, UnitsInOrder, unit_words
from hypotaxis.model.segments.task import BOUNDARIES, Segments, boundary_scores
from hypotaxis.model.stage import Stage
from hypotaxis.text.units import Units
from hypotaxis.text.words import SENTENCE_START, Ints, Words

_BOUNDARY_WEIGHT, _SYNTAX_WEIGHT = 6.0, 0.4
_SYNTAX_LAYERS = ("tag", "function")


@dataclass(frozen=True)
class SegmentTargets:
    scheme: str
    boundaries: Ints
    syntax: list[tuple[str, str]]
    """Each word's POS tag and function, if the corpus has them."""


class SyntaxTagger(nn.Linear):
    def __init__(self, width: int, entries: set[tuple[str, str]]) -> None:
        names = sorted({pair for entry in entries for pair in zip(_SYNTAX_LAYERS, entry, strict=True)})
        super().__init__(width, len(names))
        self.index_of = {name: index for index, name in enumerate(names)}


class SegmentLearner(TaskLearner[Segments, SegmentTargets]):
    @classmethod
    def task_for(cls, documents: Sequence[Document], recipe: JointRecipe) -> Segments:
        return Segments(other_schemes=tuple(schemes_of(documents)[1:]))

    def heads(self, dropout: float) -> dict[Stage[Any, Any], nn.Module]:
        width = self.settings.width
        return {UNITS: UnitPooler(width), CONTEXT: UnitContext(width, dropout, self.settings.slots)}

    def targets(self, document: Document, words: Words, units: Units) -> SegmentTargets:
        boundaries = np.zeros(len(words), np.int64)
        boundaries[units.firsts] = np.minimum(units.boundaries[:-1], SENTENCE_START)
        tokens, syntax = SpanIndex(document.tokens or ()), document.syntax
        return SegmentTargets(
            document.scheme,
            boundaries,
            [syntax[tokens.at(s)] for s in words.starts.tolist()] if syntax else [],
        )

    def decisions(self, lesson: Lesson, targets: SegmentTargets) -> Decisions:
        pooled = lesson.ask(UNITS, unit_words(lesson.states, lesson.units, slice(None))).pooled
        lesson.context = lesson.ask(CONTEXT, UnitsInOrder(pooled))
        scores = boundary_scores(lesson.tags, targets.scheme)
        return {BOUNDARIES: Decision(scores, targets.boundaries, _BOUNDARY_WEIGHT)}

    def aide(self, documents: Sequence[Document]) -> nn.Module | None:
        entries = {entry for document in documents for entry in document.syntax or ()}
        return SyntaxTagger(self.settings.width, entries) if entries else None

    def aide_decisions(self, aide: nn.Module, lesson: Lesson, targets: SegmentTargets) -> Decisions:
        assert isinstance(aide, SyntaxTagger)
        if not targets.syntax:
            return {}
        scores, columns = aide(lesson.states), zip(*targets.syntax, strict=True)
        return {
            layer: Decision(scores, np.array([aide.index_of[layer, name] for name in names]), _SYNTAX_WEIGHT)
            for layer, names in zip(_SYNTAX_LAYERS, columns, strict=True)
        }
