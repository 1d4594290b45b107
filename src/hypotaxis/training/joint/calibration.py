"""Making confidences honest, by comparing the exported model's dev parses with the gold ones."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hypotaxis.decoding.confidence import fit_weights
from hypotaxis.decoding.segments import softmax
from hypotaxis.document import Document, Edu, Span
from hypotaxis.document.schemes import coarse_class, senses_at
from hypotaxis.document.spans import SpanIndex
from hypotaxis.model.system import Request
from hypotaxis.systems.joint.reading import read_units
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.systems.joint.system import JointSystem
from hypotaxis.text.words import Flags, Floats
from hypotaxis.training.joint.examples import labelled_relations

_TEMPERATURES = np.arange(0.8, 5.01, 0.1).round(1).tolist()


def calibrated(system: JointSystem, dev: list[Document]) -> JointSettings:
    settings = system.settings
    features, right = [], []
    senses: dict[bool, list[tuple[Floats, Flags]]] = {True: [], False: []}
    for gold in (
        text for document in dev if document.text.strip() for text in (document, *_short_texts(document))
    ):
        text = system.segment(gold, Request())
        context = read_units(text.units, text.read, system.scorer)
        if settings.labels and gold.has_tree:
            edus, rows = system.attach(text, context, Request())
            expected = set(_arcs(list(gold.edus or ()), gold.scheme))
            features.append(rows)
            right += [arc in expected for arc in _arcs(edus, gold.scheme)]
        relations = labelled_relations(gold) if settings.senses else []
        logits = system.relation_finder(text, context).sense_logits(relations)
        for relation, (scores, _) in zip(relations, logits, strict=True):
            fits = [sense.partition(".")[0] in senses_at(relation.senses, 1) for sense in settings.senses]
            senses[relation.type == "explicit"].append((scores, np.array(fits)))
    return settings.model_copy(
        update={
            "arc_weights": fit_weights(np.concatenate(features), np.array(right)) if features else [],
            "sense_temperatures": (_temperature(senses[True]), _temperature(senses[False])),
        }
    )


def _short_texts(document: Document) -> Iterator[Document]:
    """Paragraphs that are subtrees, as texts of their own. A corpus has no short texts, and users do."""
    edus = document.edus or ()
    units = SpanIndex(edu.span for edu in edus)
    for start, end in document.paragraphs or ():
        own = units.touching((start, end))
        if (
            sum(edus[i].head not in own for i in own) != 1
            or edus[own[0]].start != start
            or edus[own[-1]].end != end
        ):
            continue
        moved = (
            replace(
                e,
                start=e.start - start,
                end=e.end - start,
                head=(e.head or 0) - own.start if e.head in own else None,
            )
            for e in edus[own.start : own.stop]
        )
        yield Document(document.text[start:end], scheme=document.scheme, edus=tuple(moved))


def _arcs(edus: list[Edu], scheme: str) -> list[tuple[Span, Span | None, str | None]]:
    return [
        (edu.span, None, None)
        if edu.head is None
        else (edu.span, edus[edu.head].span, coarse_class(edu.relation or "", scheme))
        for edu in edus
    ]


def _temperature(rows: list[tuple[Floats, Flags]]) -> float:
    """The temperature under which the gold top-level classes are likeliest."""
    if not rows:
        return 1.0
    logits, fits = (np.stack(column) for column in zip(*rows, strict=True))
    return float(max(_TEMPERATURES, key=lambda t: np.log((softmax(logits / t) * fits).sum(1) + 1e-9).sum()))
