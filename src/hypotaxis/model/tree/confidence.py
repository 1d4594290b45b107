"""An arc's confidence: a logistic model over the probabilities of the decisions behind it."""

import numpy as np

from hypotaxis.model.logistic import Features, Weights, chances, log_doubt
from hypotaxis.model.tree.labels import EVIDENCE, Arcs
from hypotaxis.text.words import Floats, Ints

_LEAST_LOG = -8


def arc_features(arcs: Arcs, extents: Floats, sentences: Ints) -> Features:
    """`extents` holds the log-probability of each unit's own span."""
    is_root = arcs.heads < 0
    logs = {name: arcs.evidence[name] for name in EVIDENCE}
    logs |= {"extent": extents, "head_extent": extents[arcs.heads] * ~is_root}
    logs = {name: values.clip(_LEAST_LOG) for name, values in logs.items()}
    shared = {f"log.{name}": values for name, values in logs.items()}
    shared |= {name: np.exp(values) for name, values in logs.items()}
    shared["within_sentence"] = ((sentences[arcs.heads] == sentences) & ~is_root).astype(np.float32)
    shared["bias"] = np.ones(len(extents), np.float32)
    del logs["size"]
    logs["together"] = np.column_stack([logs[name] for name in logs if name != "ancestors"]).sum(1)
    of_arcs = shared | {f"doubt.{name}": log_doubt(values) for name, values in logs.items()}
    of_arcs["together"] = np.exp(logs["together"])
    # A root rests on other decisions than an arc does, so it has weights of its own.
    features = {f"arc.{name}": values * ~is_root for name, values in of_arcs.items()}
    return features | {f"root.{name}": values * is_root for name, values in shared.items()}


ARC_FEATURES = tuple(arc_features(Arcs.unattached(1), np.zeros(1, np.float32), np.zeros(1, np.int64)))


def arc_confidences(features: Features, weights: Weights) -> Floats:
    """Until it is calibrated, a model offers the chance of the label and the split alone."""
    if weights:
        return chances(features, weights)
    return np.asarray(np.exp(features["arc.log.label"] + features["arc.log.split"]))
