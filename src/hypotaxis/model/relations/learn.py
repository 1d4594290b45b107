"""Learning connectives, arguments and senses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import nn

from hypotaxis.document import Document, Relation
from hypotaxis.document.schemes import senses_at
from hypotaxis.evaluation.relations import relations_right
from hypotaxis.model.lessons import IGNORED, IMPOSSIBLE, Decision, Decisions, Lesson, TaskLearner
from hypotaxis.model.logistic import Weights, fit_weights
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.model.relations import inputs
from hypotaxis.model.relations.confidence import link_features
from hypotaxis.model.relations.connectives import FIRST_WORD, LATER_WORD
from hypotaxis.model.relations.counts import counted_task, labelled_relations
from hypotaxis.model.relations.heads import LinkScorer, SenseScorer
from hypotaxis.model.relations.inputs import ARGUMENT_EDGES, LINK_TYPES, LINKS, REACH, SENSES
from hypotaxis.model.relations.links import CONNECTIVES
from hypotaxis.model.relations.task import Relations
from hypotaxis.model.stage import Stage, softmax
from hypotaxis.model.task import Parse
from hypotaxis.text.units import Units
from hypotaxis.text.words import Flags, Floats, Ints, Words

_CONNECTIVE_WEIGHT, _LINK_WEIGHT = 5.0, 0.6
_SENSE_WEIGHT, _CLASS_WEIGHT, _INSERTED_WEIGHT = 0.5, 0.4, 0.15
# Some corpora leave the connective inside its argument.
_UNMARKED_CONNECTIVE = 0.08
_TEMPERATURES = np.arange(0.8, 5.01, 0.1).round(1).tolist()


@dataclass(frozen=True)
class LinkTargets:
    connective_tags: Ints
    types: Ints
    """For the boundary before each EDU."""
    cue_words: Ints
    """The word that anchors each explicit relation."""
    edges: Ints
    """A row for each EDU, then one for each cue word."""


@dataclass(frozen=True)
class RelationTargets:
    links: LinkTargets
    relations: list[Relation]
    senses: Flags
    """A relation may have two senses, and either is right."""
    classes: Flags
    """The senses that share a right one's top-level class."""
    inserted: Ints


class RelationLearner(TaskLearner[Relations, RelationTargets]):
    @classmethod
    def task_for(cls, documents: Sequence[Document], recipe: JointRecipe) -> Relations | None:
        return counted_task(documents) if recipe.heads.relations else None

    def heads(self, dropout: float) -> dict[Stage[Any, Any], nn.Module]:
        width, senses, inserted = self.settings.width, len(self.task.senses), max(len(self.task.inserted), 1)
        return {LINKS: LinkScorer(width, dropout), SENSES: SenseScorer(width, senses, inserted, dropout)}

    def targets(self, document: Document, words: Words, units: Units) -> RelationTargets | None:
        if not (relations := labelled_relations(document)):
            return None
        index_of = {word: index for index, word in enumerate(self.task.inserted)}
        return RelationTargets(
            _link_targets(document.relations or (), words, units),
            relations,
            np.array([[sense in relation.senses for sense in self.task.senses] for relation in relations]),
            self._right_classes(relations),
            np.array([index_of.get(relation.implicit_connective or "", IGNORED) for relation in relations]),
        )

    def _right_classes(self, relations: Sequence[Relation]) -> Flags:
        classes = [sense.partition(".")[0] for sense in self.task.senses]
        return np.array([np.isin(classes, senses_at(relation.senses, 1)) for relation in relations])

    def decisions(self, lesson: Lesson, targets: RelationTargets) -> Decisions:
        unmarked = lesson.random().random(len(targets.relations)) < _UNMARKED_CONNECTIVE
        relations = [
            replace(r, arg2=r.arg2 + r.connective, connective=()) if is_unmarked else r
            for r, is_unmarked in zip(targets.relations, unmarked, strict=True)
        ]
        questions = inputs.sense_questions(
            lesson.states, lesson.context, lesson.words, lesson.units, relations
        )
        scores = lesson.ask(SENSES, questions)
        return _link_decisions(lesson, targets.links) | {
            "senses": Decision(scores.senses, targets.senses, _SENSE_WEIGHT),
            "sense_classes": Decision(scores.senses, targets.classes, _CLASS_WEIGHT),
            "inserted": Decision(scores.inserted, targets.inserted, _INSERTED_WEIGHT),
        }

    def calibrated(self, dev: Sequence[Parse]) -> Relations:
        gold = [(parse, own) for parse in dev if (own := labelled_relations(parse.given))]
        if not gold:
            return self.task
        scores = np.concatenate([self.task.sense_scores(*pair).senses for pair in gold])
        relations = [relation for _, own in gold for relation in own]
        right, is_explicit = (
            self._right_classes(relations),
            np.array([r.type == "explicit" for r in relations]),
        )
        task = self.task.model_copy(
            update={
                "explicit_temperature": best_temperature(scores[is_explicit], right[is_explicit]),
                "implicit_temperature": best_temperature(scores[~is_explicit], right[~is_explicit]),
            }
        )
        return task.model_copy(
            update={"overall_weights": overall_weights(task, [parse for parse, _ in gold])}
        )


def overall_weights(task: Relations, dev: Sequence[Parse]) -> Weights:
    links = [task.labelled_links(parse) for parse in dev]
    right = [
        is_right
        for parse, own in zip(dev, links, strict=True)
        for is_right in relations_right(
            parse.given, replace(parse.result, relations=tuple(k.relation for k in own))
        )
    ]
    return fit_weights([link_features(own) for own in links], np.array(right)) if right else {}


def best_temperature(scores: Floats, right: Flags) -> float:
    """The one under which the right choices are likeliest."""

    def likelihood(temperature: float) -> float:
        return float(np.log((softmax(scores / temperature) * right).sum(1) + 1e-9).sum())

    return float(max(_TEMPERATURES, key=likelihood)) if len(scores) else 1.0


def _link_targets(relations: Sequence[Relation], words: Words, units: Units) -> LinkTargets:
    tags, types = np.zeros(len(words), np.int64), np.zeros(len(units), np.int64)
    edges, cue_words = [np.full(ARGUMENT_EDGES, IGNORED)] * len(units), []
    for relation in relations:
        arguments = [units.of_words(words.within(arg)) for arg in (relation.arg1, relation.arg2)]
        if not all(map(len, arguments)):
            continue
        extents = np.array([edu for argument in arguments for edu in (argument[0], argument[-1])])
        if relation.type == "explicit" and relation.connective:
            pieces = [words.within([piece]) for piece in relation.connective]
            for piece in pieces:
                tags[piece], tags[piece[0]] = LATER_WORD, FIRST_WORD
            hosted = [piece for piece in pieces if units.of_words(piece[0]) in arguments[1]]
            cue_words.append((hosted or pieces)[0][0])
            edges.append(_pointers(extents, int(units.of_words(cue_words[-1]))))
        elif relation.type in LINK_TYPES[1:]:
            host = int(extents[::2].max())
            types[host], edges[host] = LINK_TYPES.index(relation.type), _pointers(extents, host)
    return LinkTargets(tags, types, np.array(cue_words, np.int64), np.array(edges))


def _pointers(extents: Ints, host: int) -> Ints:
    return np.where(abs(extents - host) <= REACH, extents - host + REACH, IGNORED)


def _link_decisions(lesson: Lesson, targets: LinkTargets) -> Decisions:
    units = lesson.units
    hosts, cues = inputs.anchors_of(units, targets.cue_words)
    scores = lesson.ask(LINKS, inputs.link_questions(lesson.states, lesson.context, units, hosts, cues))
    outside = torch.as_tensor(~inputs.reachable(units, hosts)[..., None], device=scores.edges.device)
    return {
        CONNECTIVES: Decision(lesson.tags[CONNECTIVES], targets.connective_tags, _CONNECTIVE_WEIGHT),
        "link_types": Decision(scores.types[: len(units)], targets.types, _LINK_WEIGHT),
        "edges": Decision(scores.edges.masked_fill(outside, IMPOSSIBLE), targets.edges, _LINK_WEIGHT),
    }
