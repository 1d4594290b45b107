"""What each label means, in plain words."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from hypotaxis.document import Edu, Relation
from hypotaxis.document.schemes import coarse_class, sense_at

_TREE_KEY = "The unit in [brackets] bears the label, and X is the unit that it attaches to."
_TITLES = {
    "gum": f"Tree relations. {_TREE_KEY}",
    "pdtb": "PDTB-style relations: types, then senses. The connective is in capitals, and goes with Arg2.",
    "rstdt": f"RST-DT's classes. {_TREE_KEY}",
    "scidtb": f"SciDTB's classes. {_TREE_KEY}",
}


@cache
def _entries() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def arc_meaning(edu: Edu, scheme: str) -> str:
    """A phrase that goes between the unit and its head. Other label sets often share known names."""
    label = (edu.relation or "").lower()
    label = (
        next((name for name in _entries()["gum"] if name.partition("-")[2] == label), label)
        if scheme == "custom"
        else label
    )
    for name in (scheme, "gum", "rstdt"):
        entries = _entries().get(name, {})
        if entry := entries.get(label) or entries.get(coarse_class(label, name)):
            return entry[0]
    return "stands beside" if edu.nuclearity == "nucleus" else "supports"


def relation_meaning(relation: Relation) -> str:
    entries = _entries()["pdtb"]
    known = (entries.get(sense) or entries.get(sense_at(sense, 1) or "") for sense in relation.senses)
    return "; ".join(entry[0] for entry in known if entry) or entries[relation.type][0]


def glossary_text(schemes: Iterable[str]) -> str:
    sections = []
    for scheme in schemes:
        entries = _entries()[scheme]
        width, head = max(map(len, entries)), "" if scheme == "pdtb" else " X"
        lines = [
            f"{label:<{width}}  {meaning}{head}: {example}" for label, (meaning, example) in entries.items()
        ]
        sections.append("\n".join([_TITLES[scheme], "", *lines, ""]))
    return "\n".join(sections)
