"""The tree over a text's units, as arcs with confidences."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.decoding.confidence import arc_confidences
from hypotaxis.decoding.labels import Arcs, label_bottom_up
from hypotaxis.decoding.segments import softmax
from hypotaxis.decoding.topdown import split_top_down
from hypotaxis.document import Edu, Span
from hypotaxis.document.schemes import coarse_class
from hypotaxis.runtime.scorer import Array, Scorer
from hypotaxis.systems.joint.reading import UnitStates
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.text.units import Units
from hypotaxis.text.words import Floats, Ints

_SPLITS_A_CALL = 1024


def predict_arcs(
    units: Units, read: UnitStates, scorer: Scorer, settings: JointSettings, *, sentences_whole: bool
) -> Arcs:
    def score_splits(splits: Ints) -> Floats:
        calls = (
            _excerpt(read.sums, {"edges": read.edges}, {"splits": splits[block]})
            | {"features": units.split_features(splits[block])}
            for block in _blocks(len(splits))
        )
        return np.concatenate([scorer.run("splits", **inputs)[0] for inputs in calls])

    def score_labels(splits: Ints, heads: Ints) -> tuple[Floats, Floats]:
        features = np.hstack([units.split_features(splits), units.head_features(splits, heads)])
        calls = (
            _excerpt(read.sums, {"states": read.states}, {"splits": splits[block], "heads": heads[block]})
            | {"features": features[block]}
            for block in _blocks(len(splits))
        )
        outputs = (scorer.run("labels", **inputs) for inputs in calls)
        by_halves, by_heads = map(np.concatenate, zip(*outputs, strict=True))
        return softmax((by_halves[:, :-1] + by_heads) / 2), 1 / (1 + np.exp(-by_halves[:, -1]))

    levels = split_top_down(units.boundaries[:-1], score_splits, sentences_whole=sentences_whole)
    classes = [(direction, coarse_class(label, settings.scheme)) for direction, label in settings.labels]
    return label_bottom_up(len(units), levels, classes, score_labels)


def _blocks(count: int) -> list[slice]:
    return [slice(start, start + _SPLITS_A_CALL) for start in range(0, count, _SPLITS_A_CALL)]


def _excerpt(sums: Floats, tables: dict[str, Floats], indices: dict[str, Ints]) -> dict[str, Array]:
    """Of a long text, the rows that a call reads. The runtime would copy whole tables each time."""
    if len(sums) <= _SPLITS_A_CALL:
        return {"sums": sums, **tables, **indices}
    # A scorer also reads the row after an index, which so stays next to it.
    rows = np.unique(np.hstack([*indices.values(), indices["splits"] + 1]))
    return {
        "sums": sums[rows],
        **{name: table.take(rows, 0, mode="clip") for name, table in tables.items()},
        **{name: np.searchsorted(rows, own) for name, own in indices.items()},
    }


def between_sentences(arcs: Arcs, units: Units) -> Arcs:
    """The arcs that join whole sentences, in a tree where each sentence is a constituent."""
    sentence = units.sentence
    outward = np.flatnonzero((arcs.heads < 0) | (sentence[arcs.heads] != sentence))
    heads = np.where(arcs.heads[outward] < 0, -1, sentence[arcs.heads[outward]])
    orders = np.zeros(len(heads), np.int64)
    steps: dict[int, dict[int, int]] = {}
    for index in np.argsort(arcs.orders[outward], kind="stable").tolist():
        seen = steps.setdefault(int(heads[index]), {})
        orders[index] = seen.setdefault(int(arcs.orders[outward[index]]), len(seen))
    return Arcs(heads, arcs.labels[outward], orders, arcs.evidence[outward])


def attached_edus(spans: Sequence[Span], arcs: Arcs, features: Floats, settings: JointSettings) -> list[Edu]:
    confidences = arc_confidences(features, settings.arc_weights).tolist()
    rows = zip(
        spans, arcs.heads.tolist(), arcs.labels.tolist(), arcs.orders.tolist(), confidences, strict=True
    )
    edus = []
    for span, head, label, order, confidence in rows:
        if head < 0:
            edus.append(Edu(*span, order=0, confidence=round(confidence, 3)))
            continue
        direction, relation = settings.labels[label]
        edus.append(
            Edu(
                *span,
                head,
                relation,
                "nucleus" if direction == "NN" else "satellite",
                order,
                round(confidence, 3),
            )
        )
    return edus
