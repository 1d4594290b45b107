"""The names that a label goes by, and the nearest ones to a name that is wrong."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal

from hypotaxis.document import Document, Relation
from hypotaxis.document.labels import label_set
from hypotaxis.document.nodes import UNLABELLED
from hypotaxis.document.schemes import coarse_class
from hypotaxis.errors import warn

Layer = Literal["tree", "relations"]

# PDTB 3's hierarchy, and the types that have no sense.
SENSES = (
    *(
        f"{kind}.{ending}"
        for kind, endings in {
            "Comparison.Concession": "Arg1-as-denier Arg2-as-denier",
            "Comparison.Concession+SpeechAct": "Arg2-as-denier+SpeechAct",
            "Comparison": "Contrast Similarity",
            "Contingency.Cause": "Reason Result NegResult",
            "Contingency.Cause+Belief": "Reason+Belief Result+Belief",
            "Contingency.Cause+SpeechAct": "Reason+SpeechAct Result+SpeechAct",
            "Contingency.Condition": "Arg1-as-cond Arg2-as-cond",
            "Contingency.Negative-condition": "Arg1-as-negCond Arg2-as-negCond",
            "Contingency.Purpose": "Arg1-as-goal Arg2-as-goal",
            "Contingency": "Condition+SpeechAct Negative-condition+SpeechAct",
            "Expansion": "Conjunction Disjunction Equivalence",
            "Expansion.Exception": "Arg1-as-excpt Arg2-as-excpt",
            "Expansion.Instantiation": "Arg1-as-instance Arg2-as-instance",
            "Expansion.Level-of-detail": "Arg1-as-detail Arg2-as-detail",
            "Expansion.Manner": "Arg1-as-manner Arg2-as-manner",
            "Expansion.Substitution": "Arg1-as-subst Arg2-as-subst",
            "Temporal.Asynchronous": "Precedence Succession",
            "Temporal": "Synchronous",
        }.items()
        for ending in endings.split()
    ),
    "entrel",
    "hypophora",
    "norel",
)
_STAND_INS = (UNLABELLED, "unlinked")
_MOST_SLIPS = 5


def scheme_labels(scheme: str) -> frozenset[str]:
    """Nothing for a scheme that is not known."""
    known = label_set(scheme)
    names = (name for label, own in known.labels.items() for name in (label, *own.members)) if known else ()
    return frozenset(name for name in names if "*" not in name)


def relation_labels(relation: Relation) -> tuple[str, ...]:
    return relation.senses or (relation.type,)


@lru_cache(4096)
def names_of(label: str, layer: Layer, scheme: str) -> frozenset[str]:
    """A label, and each of its levels: `causal` and `cause`, or `Contingency.Cause` and `Reason`."""
    if layer == "tree":
        kind = coarse_class(label, scheme)
        return frozenset((label, kind, label.removeprefix(f"{kind}-")))
    parts = label.split(".")[:4]
    return frozenset((label, *(".".join(parts[a:b]) for b in range(len(parts) + 1) for a in range(b))))


def nearest(name: str, known: Iterable[str], count: int = 3) -> list[str]:
    spelling = {other.lower(): other for other in sorted(known)}
    close = get_close_matches(name.lower(), spelling, count) or get_close_matches(
        name.lower(), spelling, count, 0
    )
    return [spelling[other] for other in close]


def warn_of_unknown_labels(document: Document) -> None:
    known = label_set(document.scheme)
    if known is None:
        return
    firsts: dict[str, int] = {}
    for number, edu in enumerate(document.edus or (), 1):
        firsts.setdefault(edu.relation or UNLABELLED, number)
    unknown = [label for label in firsts if label not in _STAND_INS and not known.listed_as(label)]
    if len(unknown) > _MOST_SLIPS:
        warn(f"many of an input's labels are not in the {known.name} scheme. Give it a `scheme` of its own.")
        return
    for label in unknown:
        (likeliest,) = nearest(label, scheme_labels(document.scheme), 1)
        warn(
            f"{document.source or document.id}: unit {firsts[label]} has the label {label!r}, which is not "
            f"in the {document.scheme} scheme. The nearest is {likeliest}."
        )
