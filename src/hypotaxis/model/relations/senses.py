"""Choosing the senses of a text's relations together, a paragraph at a time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from hypotaxis.document import Relation
from hypotaxis.document.schemes import SENSE_CLASSES
from hypotaxis.document.spans import SpanIndex, one_line
from hypotaxis.model.relations.chains import ChainScores
from hypotaxis.model.relations.inputs import SenseScores
from hypotaxis.model.settings import Stored
from hypotaxis.model.stage import softmax
from hypotaxis.text.words import Floats

_COUNT_WEIGHT = 1.5
_TINY = 1e-12


class SenseChooser(Stored):
    senses: list[str] = Field(min_length=1)
    inserted: list[str] = Field(default_factory=list)
    """The connectives that an implicit relation may get."""
    inserted_by_sense: dict[str, list[int]] = Field(default_factory=dict)
    transitions: list[list[float]] = Field(default_factory=list)
    """Between the top-level classes of neighbouring relations."""
    explicit_temperature: float = 1.0
    implicit_temperature: float = 1.0
    connective_counts: dict[str, dict[str, int]] = Field(default_factory=dict)
    """Each connective's senses in training."""

    def connective_scores(self, text: str, relations: Sequence[Relation]) -> Floats:
        counts = np.zeros((len(relations), len(self.senses)))
        if not self.connective_counts:
            return counts.astype(np.float32)
        for row, relation in zip(counts, relations, strict=True):
            if relation.type == "explicit" and (
                own := self.connective_counts.get(connective_of(text, relation))
            ):
                row[:] = [own.get(sense, 0) for sense in self.senses]
        return np.asarray(_COUNT_WEIGHT * np.log((counts + 1 / len(self.senses)).astype(np.float32)))

    def choose(
        self, relations: Sequence[Relation], scores: SenseScores, paragraphs: SpanIndex
    ) -> list[Relation]:
        """A chain over top-level classes decides, as in Dai and Huang; then the likeliest sense within."""
        members = np.array([[sense.startswith(name) for sense in self.senses] for name in SENSE_CLASSES])
        is_explicit = np.array([[relation.type == "explicit"] for relation in relations])
        temperatures = np.where(is_explicit, self.explicit_temperature, self.implicit_temperature)
        probabilities = softmax(scores.senses / temperatures)
        classes = np.einsum("rs,cs->rc", probabilities, members)
        if self.transitions:
            edge = np.zeros(len(SENSE_CLASSES), np.float32)
            chain_scores = ChainScores(np.array(self.transitions, np.float32), edge, edge)
            for chain in chains_of(relations, paragraphs):
                classes[chain] = chain_scores.marginals(np.log(classes[chain] + _TINY))
        labelled = []
        for relation, inserted, fine, coarse in zip(
            relations, scores.inserted, probabilities, classes, strict=True
        ):
            sense = self.senses[(fine * members[coarse.argmax()]).argmax()]
            word = self._inserted(sense, inserted) if relation.type == "implicit" and self.inserted else None
            confidence = round(float(coarse.max()), 3)
            labelled.append(
                replace(relation, senses=(sense,), implicit_connective=word, confidence=confidence)
            )
        return labelled

    def _inserted(self, sense: str, scores: Floats) -> str:
        return self.inserted[max(self.inserted_by_sense[sense] or range(len(scores)), key=scores.__getitem__)]


def connective_of(text: str, relation: Relation) -> str:
    return one_line(" ".join(text[start:end] for start, end in relation.connective)).lower()


def chains_of(relations: Sequence[Relation], paragraphs: SpanIndex) -> list[list[int]]:
    """Each paragraph's relations, in the order in which their later arguments start."""
    starts = (max((part[0][0] for part in (r.arg1, r.arg2) if part), default=0) for r in relations)
    chains = defaultdict(list)
    for start, index in sorted((start, index) for index, start in enumerate(starts)):
        chains[paragraphs.at(start)].append(index)
    return list(chains.values())
