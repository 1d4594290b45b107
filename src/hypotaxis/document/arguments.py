"""Which of two units is Arg2, where a file does not say, and senses with their arguments exchanged."""

import re
from dataclasses import replace

from hypotaxis.document.layers import Relation
from hypotaxis.document.spans import SpanIndex

_SUBORDINATORS = (
    "after although as because before by despite given if instead once rather since though "
    "unless until upon when whenever whereas while whilst without"
)
_FILLERS = "also and but even just now only or so that then uh um well yet"
_LINKS = f"{_SUBORDINATORS} and but cause for however nor or so to where"
_MIRRORED = {"Arg1": "Arg2", "Reason": "Result", "Precedence": "Succession"}
_MIRRORED |= {second: first for first, second in _MIRRORED.items()}
_OPENING = 80


def in_likely_order(relation: Relation, text: str, sentences: SpanIndex) -> Relation:
    """In the PDTB, Arg2 comes second unless it is a subordinate clause. Only English ones are known."""
    first, second = sorted((relation.arg1, relation.arg2))
    if first and sentences.at(first[0][0]) == sentences.at(second[0][0]):
        left, right = (
            re.findall(r"[^\W\d]+", text[start : min(end, start + _OPENING)].lower())
            for start, end in (first[0], second[0])
        )
        word = next((word for word in left if word not in _FILLERS.split()), "")
        if relation.type == "explicit":
            is_subordinate = word in _SUBORDINATORS.split()
        else:
            is_subordinate = bool(re.fullmatch("to|.+ing", word)) and text[first[-1][1] - 1] == ","
        if is_subordinate and right and not (right[0] in _LINKS.split() or right[0].endswith("ing")):
            first, second = second, first
    return replace(relation, arg1=first, arg2=second)


def mirrored(sense: str) -> str:
    return re.sub(rf"(?<=\.)({'|'.join(_MIRRORED)})", lambda found: _MIRRORED[found[0]], sense)
