"""An invented essay with its tree, and ways to get it wrong."""

from dataclasses import replace

from hypotaxis import Document, Edu, Relation
from hypotaxis.document import SecondaryEdge, Signal, nodes, spans

TEXT = """# Keep the ferry

Others say that a bridge is cheaper. The town should keep its ferry, because the island needs it.

It carries:

- pupils to school
- milk to the dairy

The bell rings at six.
The gulls follow it home.
"""
_UNITS = [
    ("# Keep the ferry", 3, "organization-heading"),
    ("Others say", 2, "attribution-positive"),
    ("that a bridge is cheaper.", 3, "adversative-antithesis"),
    ("The town should keep its ferry,", None, None),
    ("because the island needs it.", 3, "causal-cause"),
    ("It carries:", 3, "explanation-motivation"),
    ("- pupils to school", 5, "elaboration-additional"),
    ("- milk to the dairy", 6, "joint-list"),
    ("The bell rings at six.", 3, "context-background"),
    ("The gulls follow it home.", 8, "elaboration-additional"),
]
CLAIM = "The town should keep its ferry, because the island needs it."


def place(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def _edu(words, head, relation):
    nuclearity = relation and ("nucleus" if relation == "joint-list" else "satellite")
    return Edu(*place(words), head, relation, nuclearity)


_EDUS = tuple(nodes.nearest_first([_edu(*unit) for unit in _UNITS]))
FERRY = Document(
    TEXT,
    "ferry",
    sentences=spans.group([edu.span for edu in _EDUS], [1, 3, 5, 6, 7, 8, 9]),
    edus=_EDUS,
    relations=(
        Relation(
            "explicit",
            (place("The town should keep its ferry"),),
            (place("the island needs it"),),
            ("Contingency.Cause.Reason",),
            (place("because"),),
            confidence=0.9,
            overall_confidence=0.7,
        ),
    ),
)
SIGNALLED = replace(
    FERRY,
    secondary_edges=(SecondaryEdge((8, 9), (5, 7), "joint-sequence"),),
    signals=(
        Signal("dm", "dm", (place("because"),), (4, 4)),
        Signal("graphical", "layout", (), (0, 0)),
        Signal("lexical", "indicative_word", (place("six"),), secondary_edge=0),
    ),
)


def changed(document, changes):
    edus = tuple(replace(edu, **changes.get(index, {})) for index, edu in enumerate(document.edus))
    return replace(document, edus=edus)


def with_last_two_merged(document):
    *others, before, last = document.edus
    return replace(document, edus=(*others, replace(before, end=last.end)), sentences=None)
