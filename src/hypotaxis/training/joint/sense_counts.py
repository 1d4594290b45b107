"""What the sense decoder knows from counting the training relations."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from hypotaxis.document import Document
from hypotaxis.document.schemes import SENSE_CLASSES, sense_at, senses_at
from hypotaxis.document.spans import SpanIndex
from hypotaxis.systems.joint.senses import chains_of, connective_of
from hypotaxis.text.layout import find_paragraphs
from hypotaxis.training.joint.examples import labelled_relations

_MAX_INSERTED = 60
# The network has read the neighbours too, so their classes are not wholly new evidence.
_TRANSITION_WEIGHT = 0.5


def sense_settings(documents: Sequence[Document]) -> dict[str, Any]:
    relations = [(d.text, relation) for d in documents for relation in labelled_relations(d)]
    senses = sorted({sense for _, relation in relations for sense in relation.senses if sense_at(sense, 1)})
    pairs = [(r.senses[0], r.implicit_connective) for _, r in relations if r.implicit_connective]
    inserted = [word for word, _ in Counter(word for _, word in pairs).most_common(_MAX_INSERTED)]
    by_connective: dict[str, Counter[str]] = defaultdict(Counter)
    for text, relation in relations:
        if relation.type == "explicit" and relation.connective:
            by_connective[connective_of(text, relation)].update(relation.senses)
    return {
        "senses": senses,
        "inserted": inserted,
        "inserted_by_sense": {
            sense: sorted({inserted.index(word) for own, word in pairs if own == sense and word in inserted})
            for sense in senses
        },
        "connective_senses": by_connective,
        "sense_transitions": _transitions(documents),
    }


def _transitions(documents: Sequence[Document]) -> list[list[float]]:
    """How much likelier each class is after another than anywhere, as a logarithm."""
    counts = np.ones((len(SENSE_CLASSES), len(SENSE_CLASSES)))
    for document in documents:
        relations = labelled_relations(document)
        for chain in chains_of(relations, SpanIndex(find_paragraphs(document.text))):
            for pair in pairwise(
                SENSE_CLASSES.index(senses_at(relations[index].senses, 1)[0]) for index in chain
            ):
                counts[pair] += 1
    lift = counts * counts.sum() / counts.sum(0) / counts.sum(1, keepdims=True)
    return list((_TRANSITION_WEIGHT * np.log(lift)).round(4).tolist())
