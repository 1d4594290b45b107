"""An arc's confidence: a logistic model over the probabilities of the decisions behind it."""

import numpy as np

from hypotaxis.decoding.labels import ANCESTORS, SIZE, Arcs
from hypotaxis.text.words import Flags, Floats, Ints

_LEAST_DOUBT = 5e-5


def arc_features(arcs: Arcs, extents: Floats, sentences: Ints) -> Floats:
    """`extents` holds the log-probability of each unit's own span."""
    is_root = arcs.heads < 0
    logs = np.column_stack([arcs.evidence, extents, extents[arcs.heads] * ~is_root]).clip(-8)
    within_sentence = (sentences[arcs.heads] == sentences) & ~is_root
    columns = np.column_stack([logs, np.exp(logs), within_sentence, np.ones(len(logs))])
    # A root rests on other decisions than an arc does, so it has weights of its own.
    arc, root = columns * ~is_root[:, None], columns * is_root[:, None]
    return np.hstack([arc, root, _near_certainty(logs) * ~is_root[:, None]]).astype(np.float32)


def _near_certainty(logs: Floats) -> Floats:
    """Log-probabilities hardly tell 0.99 from 0.9999. The logs of their complements do."""
    together = np.delete(logs, [ANCESTORS, SIZE], 1).sum(1, keepdims=True)
    doubts = -np.expm1(np.hstack([np.delete(logs, SIZE, 1), together]).clip(max=0))
    return np.hstack([np.log(doubts + _LEAST_DOUBT), np.exp(together)])


def arc_confidences(features: Floats, weights: list[float]) -> Floats:
    if not weights:
        # Until it is calibrated, a model offers the chance of the label and the split alone.
        return np.asarray(np.exp(features[:, 0] + features[:, 1]))
    # A stored model may have weights for only the first features.
    logits = (features[:, : len(weights)] * np.array(weights)).sum(1)
    return np.asarray(1 / (1 + np.exp(-logits)), np.float32)


def fit_weights(features: Floats, right: Flags) -> list[float]:
    """Logistic regression with a ridge penalty, by Newton's method."""
    inputs, weights = features.astype(np.float64), np.zeros(features.shape[1])
    for _ in range(25):
        predicted = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (predicted - right) + weights
        curvature = (inputs.T * predicted * (1 - predicted)) @ inputs + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, gradient)
    return [round(float(weight), 5) for weight in weights]
