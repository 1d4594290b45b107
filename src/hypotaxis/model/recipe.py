"""Recipes of format 2: the tables that every system has, and those of the joint model.

A key's name is unique among a recipe's tables, so that `--set epochs=2` needs no table. A default never
changes, since stored recipes rely on it: a packaged recipe sets what it wants otherwise.
"""

import json
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

RECIPE_FORMAT = 2

Probability = Annotated[float, Field(ge=0, lt=1)]
StyleName = Literal[
    "spoken", "outlined", "short", "unpunctuated", "unbroken", "verse", "entries", "chat", "clauses", "notes"
]
_USUAL_STYLES: list[StyleName] = [
    *("spoken", "outlined", "short"),
    *("spoken", "outlined", "short"),
    *("unpunctuated", "unbroken", "verse", "entries", "chat", "clauses", "notes"),
]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Training(Table):
    seed: int = Field(default=1, ge=0)
    epochs: PositiveInt = 10
    patience: PositiveInt = 4


class CorpusEntry(Table):
    path: str = ""
    """From the folder that `--corpus` names."""
    language: str = "en"
    label_set: str = ""
    weight: float = Field(default=1.0, gt=0, le=100)
    """How often each of its documents is read in an epoch."""
    splits: str = ""
    tokenised: bool = False
    genres: list[str] = []
    credit: str = ""
    pdtb_split: Literal["ji", "lin"] = "ji"


class Recipe(Table):
    format: Literal[2] = 2
    system: str
    training: Training = Training()
    corpora: list[CorpusEntry] = Field(default=[CorpusEntry()], min_length=1)

    @property
    def all_epochs(self) -> int:
        return self.training.epochs

    def credits(self) -> list[str]:
        """What a model's card says of its sources, other than the corpora."""
        return []

    def to_toml(self) -> str:
        return "\n".join(_toml_lines(self.model_dump())) + "\n"


def _toml_lines(values: dict[str, Any]) -> Iterator[str]:
    tables = {key: value for key, value in values.items() if isinstance(value, dict)}
    for key, value in values.items():
        if key not in tables and key != "corpora":
            yield f"{key} = {json.dumps(value, ensure_ascii=False)}"
    for name, table in [*tables.items(), *(("[corpora]", entry) for entry in values.get("corpora", ()))]:
        yield f"\n[{name}]"
        yield from _toml_lines(table)


class EncoderTable(Table):
    name: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: list[int] = Field(default=[-3, -1], min_length=1)
    window: int = Field(default=192, ge=48, le=510)
    margin: int = Field(default=16, ge=0)

    @model_validator(mode="after")
    def _check_margin(self) -> Self:
        if 3 * self.margin > self.window:
            raise ValueError("`margin` must be at most a third of `window`")
        return self


class Heads(Table):
    width: int = Field(default=256, ge=8, multiple_of=2)
    dropout: Probability = 0.25
    slots: int = Field(default=0, ge=0)
    relations: bool = True


class JointTraining(Training):
    epochs: int = Field(default=10, ge=0)
    start_from: str = ""
    learning_rate: PositiveFloat = 1e-3
    encoder_learning_rate: float = Field(default=2e-4, ge=0)
    word_dropout: Probability = 0.03
    window_variety: float = Field(default=1.5, ge=1, le=4)
    noise: float = Field(default=1.0, ge=0, le=4)
    boundary_epochs: int = Field(default=0, ge=0)
    batch_documents: PositiveInt = 1
    batch_words: int = Field(default=0, ge=0)
    bfloat16: bool = False
    device: str = "cpu"


class Teaching(Table):
    unlabelled: str = ""
    unlabelled_words: int = Field(default=0, ge=0)
    unlabelled_credit: str = ""
    restyled: float = Field(default=0.4, ge=0, le=1)
    styles: list[StyleName] = Field(default=_USUAL_STYLES, min_length=1)
    teachers: list[str] = Field(default=["accurate"], min_length=1)
    int8_teachers: bool = False
    unlabelled_epochs: PositiveInt = 20
    unlabelled_batch: PositiveInt = 8
    state_weight: float = Field(default=1.0, ge=0)


_ENCODER_LICENCES = {
    "sentence-transformers/all-MiniLM-L6-v2": "Apache 2.0",
    "sentence-transformers/all-MiniLM-L12-v2": "Apache 2.0",
    "FacebookAI/roberta-large": "MIT",
    "FacebookAI/xlm-roberta-large": "MIT",
}


class JointRecipe(Recipe):
    encoder: EncoderTable = EncoderTable()
    heads: Heads = Heads()
    training: JointTraining = JointTraining()
    teaching: Teaching = Teaching()

    @model_validator(mode="after")
    def _check_epochs(self) -> Self:
        if not self.training.epochs and not self.teaching.unlabelled:
            raise ValueError("`epochs` may be 0 only when `unlabelled` names text to learn from")
        return self

    @property
    def all_epochs(self) -> int:
        taught = self.teaching.unlabelled_epochs if self.teaching.unlabelled else 0
        return taught + self.training.epochs + self.training.boundary_epochs

    @property
    def runs_in_int8(self) -> bool:
        return False

    @property
    def head_epochs(self) -> int:
        """The first epochs, in which the encoder learns nothing."""
        return 0

    def credits(self) -> list[str]:
        licence = _ENCODER_LICENCES.get(self.encoder.name, "see its own card for its licence")
        lines = [f"The encoder started as `{self.encoder.name}` ({licence})."]
        if start := self.training.start_from:
            lines = [f"It started from the model `{start}`, whose card's licences apply too."]
        if self.teaching.unlabelled:
            names = ", ".join(f"`{name}`" for name in self.teaching.teachers)
            lines.append(
                f"It also learnt from the text in `{self.teaching.unlabelled}`, model-labelled by {names}. "
                + (self.teaching.unlabelled_credit or "The licences of that text and each teacher apply too.")
            )
        return lines


class AdaptedEncoderTable(EncoderTable):
    layers: list[int] = Field(min_length=1)
    frozen_layers: int = Field(default=6, ge=0)
    adapter_rank: PositiveInt = 16
    int8: bool = False

    @model_validator(mode="after")
    def _check_layers(self) -> Self:
        if not self.frozen_layers <= min(self.layers) <= max(self.layers) > self.frozen_layers:
            raise ValueError(
                "`layers` must count from the bottom, start at `frozen_layers` or above, and end above it"
            )
        return self


class AdaptedHeads(Heads):
    panel: int = Field(default=0, ge=0, le=16)
    panel_width: int = Field(default=128, ge=8, multiple_of=2)
    panel_slots: int = Field(default=20, ge=0)


class AdaptedTraining(JointTraining):
    encoder_learning_rate: float = Field(default=5e-4, ge=0)
    word_dropout: Probability = 0.0
    window_variety: float = Field(default=1.0, ge=1, le=4)
    head_epochs: int = Field(default=0, ge=0)


class AdaptedRecipe(JointRecipe):
    encoder: AdaptedEncoderTable
    heads: AdaptedHeads = AdaptedHeads()
    training: AdaptedTraining = AdaptedTraining()

    @property
    def inputs_repeat(self) -> bool:
        """Whether it pays to remember the frozen layers' states."""
        own = self.training
        is_padded = (own.batch_documents > 1 or own.batch_words) and not self.runs_in_int8
        return not (own.word_dropout or own.window_variety > 1 or is_padded or self.teaching.unlabelled)

    @property
    def runs_in_int8(self) -> bool:
        return self.encoder.int8 and self.training.device == "cpu"

    @property
    def head_epochs(self) -> int:
        return self.training.head_epochs

    @model_validator(mode="after")
    def _check_shortcuts(self) -> Self:
        if self.training.head_epochs and not self.inputs_repeat:
            raise ValueError("`head_epochs` needs inputs that repeat: no `word_dropout`, padding or teachers")
        if self.runs_in_int8 and self.training.bfloat16:
            raise ValueError("a CPU trains in `int8` or in `bfloat16`, not in both")
        return self
