"""Which confidence the views show, and which they call doubtful."""

from hypotaxis.document import Relation

DOUBTFUL = 0.5


def shown_confidence(relation: Relation) -> float | None:
    """A reader wants to know whether the relation is there at all, not only whether its sense is right."""
    return relation.confidence if relation.overall_confidence is None else relation.overall_confidence
