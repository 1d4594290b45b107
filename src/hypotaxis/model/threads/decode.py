"""Grouping items by their similarities, with the number of groups left to the data."""

import numpy as np

from hypotaxis.text.words import Floats, Ints

_SWEEPS = 4


def modular_clusters(similarity: Floats) -> Ints:
    """Groups whose members are more alike than their overall similarities predict (modularity).

    Average linkage merges groups while that holds, and then each item may move to a better one.
    """
    links = similarity.astype(np.float64)
    np.fill_diagonal(links, 0)
    degrees = links.sum(1)
    surplus = links - np.outer(degrees, degrees) / max(degrees.sum(), 1e-12)
    np.fill_diagonal(surplus, 0)
    labels = _average_linkage(surplus.copy())
    for _ in range(_SWEEPS):
        before = labels.copy()
        for item, row in enumerate(surplus):
            labels[item] = np.where(np.bincount(labels), np.bincount(labels, row), -np.inf).argmax()
        if (labels == before).all():
            break
    return np.unique(labels, return_inverse=True)[1]


def _average_linkage(scores: np.ndarray) -> Ints:
    sizes, labels = np.ones(len(scores)), np.arange(len(scores))
    np.fill_diagonal(scores, -np.inf)
    while scores.max() >= 0:
        kept, merged = divmod(int(scores.argmax()), len(scores))
        total = sizes[kept] + sizes[merged]
        scores[kept] = scores[:, kept] = (scores[kept] * sizes[kept] + scores[merged] * sizes[merged]) / total
        scores[merged] = scores[:, merged] = -np.inf
        sizes[kept], labels[labels == merged] = total, kept
    return labels
