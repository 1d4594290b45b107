"""What a joint model's manifest says about it."""

from typing import Any

from pydantic import BaseModel, ConfigDict, PositiveInt, field_validator

from hypotaxis.document.labels import LabelSet
from hypotaxis.document.language import Language
from hypotaxis.model.encoder.subwords import SpecialIds
from hypotaxis.text.words import SPLITTERS


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class FrozenEncoder(Stored):
    """The pretrained encoder under an adapted model, whose folder does not hold it."""

    name: str
    frozen_layers: int
    adapter_rank: int
    int8: bool = False
    """Whether a CPU runs its linear layers in 8-bit integers."""
    revision: str = ""
    checksum: str = ""
    """Of its vocabulary and the weights that are used. Format 1 did not record it."""


class EncoderSettings(Stored):
    special: SpecialIds
    window: int
    margin: int
    layers: list[int]
    word_tags: dict[str, int]
    """The tags that the tasks put on each word: their names, and their numbers of values."""
    base: FrozenEncoder | None = None

    def tags_by_name(self, tags: Any) -> dict[str, Any]:
        named, start = {}, 0
        for name, values in self.word_tags.items():
            named[name], start = tags[:, start : start + values], start + values
        return named


class Panel(Stored):
    members: PositiveInt
    width: int
    slots: int


class JointSettings(Stored):
    label_set: LabelSet
    other_label_sets: list[LabelSet] = []
    """Those that a user may ask for instead."""
    language: Language
    splitter: int
    encoder: EncoderSettings
    width: int
    slots: int
    panel: Panel | None = None
    tasks: dict[str, dict[str, Any]]
    """The tasks that the model has, each with its own settings."""

    @property
    def label_sets(self) -> dict[str, LabelSet]:
        return {own.name: own for own in (self.label_set, *self.other_label_sets)}

    @property
    def seats(self) -> list["JointSettings"]:
        """The settings of each set of heads: the main one, and then the panel's members."""
        if not self.panel:
            return [self]
        member = self.model_copy(update={"width": self.panel.width, "slots": self.panel.slots, "panel": None})
        return [self, *[member] * self.panel.members]

    @property
    def widths(self) -> list[int]:
        return [seat.width for seat in self.seats]

    @field_validator("splitter")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version not in SPLITTERS:
            raise ValueError(f"this version of Hypotaxis has no word splitter {version}")
        return version
