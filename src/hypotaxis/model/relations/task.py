"""PDTB-style relations: found or given, and then labelled with senses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from pydantic import Field, field_validator

from hypotaxis.document import Document, Relation, spans
from hypotaxis.document.layers import TYPES_WITH_SENSES
from hypotaxis.document.schemes import senses_at
from hypotaxis.model.logistic import Weights, chances, check_names
from hypotaxis.model.relations.confidence import LINK_FEATURES, Link, link_features
from hypotaxis.model.relations.connectives import CONNECTIVE_TAGS
from hypotaxis.model.relations.inputs import LINKS, SENSES, SenseScores, sense_questions
from hypotaxis.model.relations.links import CONNECTIVES, connectives_of, find_links
from hypotaxis.model.relations.senses import SenseChooser
from hypotaxis.model.stage import blocks
from hypotaxis.model.task import Parse, Task
from hypotaxis.text.layout import find_paragraphs

_RELATIONS_A_CALL = 32


class Relations(Task, SenseChooser):
    name = "relations"
    stages = (LINKS, SENSES)
    layers = ("relations",)
    learner = "hypotaxis.model.relations.learn:RelationLearner"

    overall_weights: Weights = Field(default_factory=dict)

    @field_validator("overall_weights")
    @classmethod
    def _check_weights(cls, weights: Weights) -> Weights:
        return check_names(weights, LINK_FEATURES)

    @property
    def word_tags(self) -> dict[str, int]:
        return {CONNECTIVES: CONNECTIVE_TAGS}

    def predict(self, parse: Parse) -> Document:
        if parse.request.keep == "arguments":
            return replace(parse.result, relations=self._with_senses(parse, parse.given.relations or ()))
        links = self.labelled_links(parse)
        relations = [link.relation for link in links]
        if self.overall_weights:
            overall = chances(link_features(links), self.overall_weights).tolist()
            relations = [
                replace(r, overall_confidence=round(p, 3)) for r, p in zip(relations, overall, strict=True)
            ]
        return replace(parse.result, relations=tuple(relations))

    def labelled_links(self, parse: Parse) -> list[Link]:
        """An implicit relation goes if a connective already says as much of its arguments."""
        found = find_links(parse)
        relations = self._with_senses(parse, [link.relation for link in found])
        units = spans.SpanIndex(parse.words.spans_from(parse.units.firsts))

        def claim(relation: Relation) -> tuple[object, ...]:
            edges = sorted(
                (units.at(arg[0][0]), units.at(arg[-1][1] - 1)) for arg in (relation.arg1, relation.arg2)
            )
            return *edges, *senses_at(relation.senses, 1)

        marked = {claim(relation) for relation in relations if relation.type == "explicit"}
        return [
            link._replace(relation=relation)
            for link, relation in zip(found, relations, strict=True)
            if relation.type != "implicit" or claim(relation) not in marked
        ]

    def _with_senses(self, parse: Parse, relations: Sequence[Relation]) -> tuple[Relation, ...]:
        labelled = [
            replace(relation, senses=(), confidence=None, overall_confidence=None) for relation in relations
        ]
        if places := [i for i, relation in enumerate(relations) if relation.type in TYPES_WITH_SENSES]:
            wanted = [labelled[place] for place in places]
            scores = self.sense_scores(parse, _with_connectives(parse, wanted))
            paragraphs = spans.SpanIndex(find_paragraphs(parse.given.text))
            for place, relation in zip(places, self.choose(wanted, scores, paragraphs), strict=True):
                labelled[place] = relation
        return tuple(labelled)

    def sense_scores(self, parse: Parse, relations: Sequence[Relation]) -> SenseScores:
        calls = (
            sense_questions(parse.read, parse.context, parse.words, parse.units, relations[block])
            for block in blocks(len(relations), _RELATIONS_A_CALL)
        )
        scores = SenseScores._make(
            map(np.concatenate, zip(*parse.runner.run_each(SENSES, calls), strict=True))
        )
        return scores._replace(senses=scores.senses + self.connective_scores(parse.given.text, relations))

    def output_rows(self) -> dict[str, list[object]]:
        classifiers = {
            f"senses.{name}": list[object](self.senses) for name in ("shared", "explicit", "implicit")
        }
        return classifiers | {"senses.inserted": [*self.inserted]}

    def known_labels(self) -> set[object]:
        return set(self.senses)

    def for_student(self) -> Self:
        counted = {"senses", "inserted", "inserted_by_sense", "transitions", "connective_counts"}
        return type(self)(**self.model_dump(include=counted))


def _with_connectives(parse: Parse, relations: list[Relation]) -> list[Relation]:
    """Where a corpus leaves an explicit connective unmarked, the one that the model finds stands in."""
    unmarked = [relation.type == "explicit" and not relation.connective for relation in relations]
    if not any(unmarked):
        return relations
    found = spans.SpanIndex(sorted(span for c in connectives_of(parse) for span in c.spans(parse.words)))
    return [
        _marked(parse.given.text, relation, found) if is_unmarked else relation
        for relation, is_unmarked in zip(relations, unmarked, strict=True)
    ]


def _marked(text: str, relation: Relation, connectives: spans.SpanIndex) -> Relation:
    """A connective goes with Arg2, but a corpus may list the arguments in the text's order."""
    for other, host in ((relation.arg1, relation.arg2), (relation.arg2, relation.arg1)):
        if inside := connectives.touching_any(host):
            connective = (connectives.spans[inside[0]],)
            return replace(
                relation, arg1=other, arg2=spans.subtract(text, host, connective), connective=connective
            )
    return relation
