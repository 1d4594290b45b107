"""What the sense decoder knows from counting the training relations."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hypotaxis.document import Document, Relation
from hypotaxis.document.layers import TYPES_WITH_SENSES
from hypotaxis.document.schemes import SENSE_CLASSES, sense_at, senses_at
from hypotaxis.document.spans import SpanIndex
from hypotaxis.model.relations.senses import chains_of, connective_of
from hypotaxis.model.relations.task import Relations
from hypotaxis.text.layout import find_paragraphs

_MAX_INSERTED = 60
# The network has read the neighbours too, so their classes are not wholly new evidence.
_TRANSITION_WEIGHT = 0.5


def labelled_relations(document: Document) -> list[Relation]:
    return [
        relation
        for relation in document.relations or ()
        if relation.type in TYPES_WITH_SENSES and relation.arg1 and relation.arg2
        if any(sense_at(sense, 1) for sense in relation.senses)
    ]


def counted_task(documents: Sequence[Document]) -> Relations | None:
    relations = [relation for document in documents for relation in labelled_relations(document)]
    if not relations:
        return None
    senses = sorted({sense for relation in relations for sense in relation.senses if sense_at(sense, 1)})
    pairs = [(r.senses[0], r.implicit_connective) for r in relations if r.implicit_connective]
    inserted = [word for word, _ in Counter(word for _, word in pairs).most_common(_MAX_INSERTED)]
    by_sense = {
        sense: sorted({inserted.index(word) for own, word in pairs if own == sense and word in inserted})
        for sense in senses
    }
    return Relations(
        senses=senses,
        inserted=inserted,
        inserted_by_sense=by_sense,
        transitions=_transitions(documents),
        connective_counts=_connective_counts(documents),
    )


def _connective_counts(documents: Sequence[Document]) -> dict[str, dict[str, int]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for relation in labelled_relations(document):
            if relation.type == "explicit" and relation.connective:
                counts[connective_of(document.text, relation)].update(relation.senses)
    return {connective: dict(own) for connective, own in counts.items()}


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
