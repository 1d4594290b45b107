"""A label set: the tree's labels, with their coarse classes, nuclearity and glosses."""

import tomllib
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, Literal

_PACKAGED = Path(__file__).with_name("label_sets")


@dataclass(frozen=True)
class Label:
    coarse: str = ""
    """Its class, if it is not its own."""
    nuclearity: Literal["satellite", "nucleus", "either"] = "satellite"
    """The role of the unit that bears it."""
    members: tuple[str, ...] = ()
    """Finer labels that count as this one. A `*` stands for any ending."""
    gloss: str = ""
    """A phrase that goes between the unit and its head."""
    example: str = ""


@dataclass(frozen=True)
class LabelSet:
    name: str
    title: str = ""
    labels: dict[str, Label] = field(default_factory=dict)
    suffixes: tuple[str, ...] = ()
    """Endings that leave a label's class as it is. With any, letter case does too."""
    class_is_prefix: bool = False
    """Whether a label that is not listed has its class before its first hyphen."""

    def listed_as(self, label: str) -> str | None:
        """The listed label that this one is, or is a member of."""
        for suffix in self.suffixes:
            label = label.lower().removesuffix(suffix)
        if label in self.labels:
            return label
        members = ((name, member) for name, own in self.labels.items() for member in own.members)
        return next((name for name, member in members if fnmatchcase(label, member)), None)

    def coarse_class(self, label: str) -> str:
        if name := self.listed_as(label):
            return self.labels[name].coarse or name
        return label.partition("-")[0] if self.class_is_prefix else label

    @property
    def multinuclear(self) -> frozenset[str]:
        return frozenset(name for name, own in self.labels.items() if own.nuclearity == "nucleus")


@cache
def packaged_label_sets() -> dict[str, LabelSet]:
    files = sorted(_PACKAGED.glob("*.toml"))
    return {path.stem: _from_toml(tomllib.loads(path.read_text(encoding="utf-8"))) for path in files}


def scheme_named(name: str) -> str:
    """The Chinese treebank has GUM's labels, and cuts units by GUM's rules."""
    return "gum" if name == "gcdt" else name


def label_set(name: str) -> LabelSet | None:
    return packaged_label_sets().get(name)


def _from_toml(values: dict[str, Any]) -> LabelSet:
    labels = {
        name: Label(**own | {"members": tuple(own.get("members", ()))})
        for name, own in values["labels"].items()
    }
    values |= {"labels": labels, "suffixes": tuple(values.get("suffixes", ()))}
    return LabelSet(**values)
