"""A relation's overall confidence: that it is there at all, with this type and class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hypotaxis.document import Relation
from hypotaxis.model.logistic import Features, log_doubt

_LEAST_CHANCE = 1e-4
_KINDS = ("explicit", "implicit", "other")


class Link(NamedTuple):
    """A relation that was found, and the probabilities behind it."""

    relation: Relation
    presence: float
    """Of its connective, or else of its type."""
    arguments: float
    """Of its arguments' four edges."""


def link_features(links: Sequence[Link]) -> Features:
    senses = [1.0 if link.relation.confidence is None else link.relation.confidence for link in links]
    chances = {
        "presence": [k.presence for k in links],
        "arguments": [k.arguments for k in links],
        "sense": senses,
    }
    shared = {"bias": np.ones(len(links), np.float32)}
    for name, values in chances.items():
        logs = np.log(np.array(values, np.float32).clip(_LEAST_CHANCE))
        shared |= {f"log.{name}": logs, f"doubt.{name}": log_doubt(logs)}
    kinds = np.array([link.relation.type if link.relation.type in _KINDS else "other" for link in links], str)
    return {f"{kind}.{name}": values * (kinds == kind) for kind in _KINDS for name, values in shared.items()}


LINK_FEATURES = tuple(link_features([]))
