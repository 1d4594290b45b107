"""What each label means, in plain words."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from hypotaxis.document import Edu, Relation
from hypotaxis.document.labels import LabelSet, label_set
from hypotaxis.document.schemes import GUM_LABELS, sense_at

_TREE_KEY = "The unit in [brackets] bears the label, and X is the unit that it attaches to."
_SENSES_TITLE = "PDTB-style relations: types, then senses. The connective is in capitals, and goes with Arg2."
_GUM_BY_KIND = {name.partition("-")[2]: name for name in sorted(GUM_LABELS, reverse=True)}


@cache
def _senses() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _unglossed(nuclearity: str | None) -> str:
    return "stands beside" if nuclearity == "nucleus" else "supports"


def arc_meaning(edu: Edu, scheme: str) -> str:
    """A phrase that goes between the unit and its head. Other label sets often share known names."""
    label = (edu.relation or "").lower()
    label = _GUM_BY_KIND.get(label, label) if scheme == "custom" else label
    for known in filter(None, map(label_set, (scheme, "gum", "rstdt"))):
        if name := known.listed_as(label):
            return known.labels[name].gloss
    return _unglossed(edu.nuclearity)


def relation_meaning(relation: Relation) -> str:
    entries = _senses()
    known = (entries.get(sense) or entries.get(sense_at(sense, 1) or "") for sense in relation.senses)
    return "; ".join(entry[0] for entry in known if entry) or entries[relation.type][0]


def tree_glossary(labels: LabelSet) -> str:
    entries = {
        name: (f"{own.gloss or _unglossed(own.nuclearity)} X", own.example)
        for name, own in labels.labels.items()
    }
    return _section(f"{labels.title or f'The labels of {labels.name}'}. {_TREE_KEY}", entries)


def sense_glossary() -> str:
    return _section(_SENSES_TITLE, _senses())


def _section(title: str, entries: Mapping[str, Sequence[str]]) -> str:
    width = max(map(len, entries), default=0)
    lines = [f"{label:<{width}}  {': '.join(filter(None, entry))}" for label, entry in entries.items()]
    return "\n".join([title, "", *lines, ""])
