"""Confidences as logistic models over named evidence."""

from collections.abc import Collection

import numpy as np

from hypotaxis.model.stage import sigmoid
from hypotaxis.text.words import Flags, Floats

Features = dict[str, Floats]
Weights = dict[str, float]

_NEWTON_STEPS = 25
_LEAST_DOUBT = 5e-5


def log_doubt(logs: Floats) -> Floats:
    """Log-probabilities hardly tell 0.99 from 0.9999. The logs of their complements do."""
    return np.asarray(np.log(_LEAST_DOUBT - np.expm1(logs.clip(max=0))))


def chances(features: Features, weights: Weights) -> Floats:
    table = np.column_stack([features[name] for name in weights]).astype(np.float32)
    return sigmoid((table * np.array(list(weights.values()))).sum(1)).astype(np.float32)


def fit_weights(parts: Collection[Features], right: Flags) -> Weights:
    """Logistic regression with a ridge penalty, by Newton's method."""
    names = list(next(iter(parts)))
    inputs = np.column_stack([np.concatenate([part[name] for part in parts]) for name in names]).astype(float)
    weights = np.zeros(len(names))
    for _ in range(_NEWTON_STEPS):
        predicted = sigmoid(inputs @ weights)
        gradient = inputs.T @ (predicted - right) + weights
        curvature = (inputs.T * predicted * (1 - predicted)) @ inputs + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, gradient)
    return dict(zip(names, weights.round(5).tolist(), strict=True))


def check_names(weights: Weights, features: Collection[str]) -> Weights:
    """A model that is not calibrated yet has no weights at all."""
    for name in sorted(weights.keys() ^ features if weights else ()):
        raise ValueError(f"the weight {name} is {'not one of its own' if name in weights else 'missing'}")
    return weights
