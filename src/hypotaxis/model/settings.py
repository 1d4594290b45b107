"""What a joint model's manifest says about it."""

from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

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


class JointSettings(Stored):
    label_set: LabelSet
    language: Language
    splitter: int
    encoder: EncoderSettings
    width: int
    slots: int
    tasks: dict[str, dict[str, Any]]
    """The tasks that the model has, each with its own settings."""

    @field_validator("splitter")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version not in SPLITTERS:
            raise ValueError(f"this version of Hypotaxis has no word splitter {version}")
        return version
