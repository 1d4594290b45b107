"""Choosing the senses of a text's relations together, a paragraph at a time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hypotaxis.decoding.segments import softmax
from hypotaxis.document import Relation
from hypotaxis.document.schemes import SENSE_CLASSES
from hypotaxis.document.spans import SpanIndex, one_line
from hypotaxis.model.relations.chains import ChainScores
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.text.words import Floats

# The network has seen a rare connective a few times; the counts keep it to the senses that it had.
_CONNECTIVE_WEIGHT = 1.5


def connective_of(text: str, relation: Relation) -> str:
    return one_line(" ".join(text[start:end] for start, end in relation.connective)).lower()


def connective_scores(text: str, relation: Relation, settings: JointSettings) -> Floats:
    counts = (
        settings.connective_senses.get(connective_of(text, relation), {})
        if relation.type == "explicit"
        else {}
    )
    smoothed = np.array(
        [counts.get(sense, 0) + 1 / len(settings.senses) for sense in settings.senses], np.float32
    )
    return np.asarray(_CONNECTIVE_WEIGHT * np.log(smoothed))


def chains_of(relations: Sequence[Relation], paragraphs: SpanIndex) -> list[list[int]]:
    """Each paragraph's relations, in the order in which their later arguments start."""
    starts = (max((part[0][0] for part in (r.arg1, r.arg2) if part), default=0) for r in relations)
    chains = defaultdict(list)
    for start, index in sorted((start, index) for index, start in enumerate(starts)):
        chains[paragraphs.at(start)].append(index)
    return list(chains.values())


def choose_senses(
    relations: Sequence[Relation],
    logits: Sequence[tuple[Floats, Floats]],
    paragraphs: SpanIndex,
    settings: JointSettings,
) -> list[Relation]:
    """A chain over top-level classes decides, as in Dai and Huang; then the likeliest sense within."""
    if not relations:
        return []
    members = np.array([[sense.startswith(name) for sense in settings.senses] for name in SENSE_CLASSES])
    temperatures = np.array([[settings.sense_temperatures[r.type != "explicit"]] for r in relations])
    probabilities = softmax(np.array([senses for senses, _ in logits]) / temperatures)
    classes = np.einsum("rs,cs->rc", probabilities, members)
    if settings.sense_transitions:
        edge = np.zeros(len(SENSE_CLASSES), np.float32)
        scores = ChainScores(np.array(settings.sense_transitions, np.float32), edge, edge)
        for chain in chains_of(relations, paragraphs):
            classes[chain] = scores.marginals(np.log(classes[chain] + 1e-12))
    labelled = []
    for relation, (_, inserted), fine, coarse in zip(relations, logits, probabilities, classes, strict=True):
        sense, word = settings.senses[(fine * members[coarse.argmax()]).argmax()], None
        if relation.type == "implicit" and settings.inserted:
            word = settings.inserted[
                max(settings.inserted_by_sense[sense] or range(len(inserted)), key=inserted.__getitem__)
            ]
        labelled.append(
            replace(
                relation, senses=(sense,), implicit_connective=word, confidence=round(float(coarse.max()), 3)
            )
        )
    return labelled
