"""Recipes: flat TOML files that say what to train, and how."""

import difflib
import json
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from hypotaxis.config.validation import first_problem
from hypotaxis.errors import InputError, UsageError
from hypotaxis.files import naming, read_text

RECIPE_FORMAT = 1
_PACKAGED = Path(__file__).parent.parent / "recipes"

Probability = Annotated[float, Field(ge=0, lt=1)]


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Literal[1] = 1
    system: str
    seed: int = Field(1, ge=0)
    epochs: PositiveInt = 10
    patience: PositiveInt = 4
    pdtb_split: Literal["ji", "lin"] = "ji"

    @property
    def all_epochs(self) -> int:
        return self.epochs


class JointRecipe(Recipe):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    start_from: str = ""
    language: str = "en"
    layers: list[int] = Field([-3, -1], min_length=1)
    window: int = Field(192, ge=48, le=510)
    margin: int = Field(16, ge=0)
    width: int = Field(256, ge=8, multiple_of=2)
    dropout: Probability = 0.25
    word_dropout: Probability = 0.03
    learning_rate: PositiveFloat = 1e-3
    encoder_learning_rate: float = Field(2e-4, ge=0)
    relations: bool = True
    window_variety: float = Field(1.5, ge=1, le=4)
    slots: int = Field(0, ge=0)
    batch_documents: PositiveInt = 1
    unlabelled: str = ""
    unlabelled_words: int = Field(0, ge=0)
    teachers: list[str] = Field(["accurate"], min_length=1)
    unlabelled_epochs: PositiveInt = 20
    unlabelled_batch: PositiveInt = 8
    state_weight: float = Field(1.0, ge=0)
    bfloat16: bool = False
    device: str = "cpu"

    @property
    def all_epochs(self) -> int:
        return self.epochs + (self.unlabelled_epochs if self.unlabelled else 0)

    @model_validator(mode="after")
    def _check_margin(self) -> Self:
        if 3 * self.margin > self.window:
            raise ValueError("`margin` must be at most a third of `window`")
        return self


class AdaptedRecipe(JointRecipe):
    start_from: Literal[""] = ""
    frozen_layers: int = Field(6, ge=0)
    adapter_rank: PositiveInt = 16
    encoder_learning_rate: float = Field(5e-4, ge=0)
    word_dropout: Probability = 0.0
    window_variety: float = Field(1.0, ge=1, le=4)

    @property
    def inputs_repeat(self) -> bool:
        """Whether it pays to remember the frozen layers' states."""
        is_varied = self.word_dropout or self.window_variety > 1 or self.batch_documents > 1
        return not (is_varied or self.unlabelled)

    @model_validator(mode="after")
    def _check_layers(self) -> Self:
        if not self.frozen_layers <= min(self.layers) <= max(self.layers) > self.frozen_layers:
            raise ValueError(
                "`layers` must count from the bottom, start at `frozen_layers` or above, and end above it"
            )
        return self


class TaggedRecipe(Recipe):
    """The papers' systems read tags and word vectors from a spaCy pipeline."""

    pipeline: str = "en_core_web_md"
    vectors: str = ""


class ArcRecipe(TaggedRecipe):
    labels: Literal["fine", "coarse", "none"] = "fine"


class NeuralArcRecipe(ArcRecipe):
    word_width: PositiveInt = 50
    word_hidden: PositiveInt = 200
    tag_hidden: PositiveInt = 50
    classifier_width: PositiveInt = 256
    dropout: Probability = 0.0
    learning_rate: PositiveFloat = 1e-3
    batch_edus: PositiveInt = 100


class StackLstmRecipe(NeuralArcRecipe):
    system: Literal["stack-lstm"]


class MemoryRecipe(NeuralArcRecipe):
    system: Literal["memory"]
    positions: bool = True
    slots: int = Field(20, ge=0)
    strength: PositiveFloat = 15.0
    history_relations: bool = True
    attention: bool = True


class PerceptronRecipe(ArcRecipe):
    beam: PositiveInt = 4
    hash_bits: int = Field(18, ge=8, le=24)


class MstRecipe(ArcRecipe):
    decoder: Literal["eisner", "chu-liu-edmonds"] = "eisner"
    hash_bits: int = Field(20, ge=8, le=24)


class SenseRecipe(TaggedRecipe):
    context: Literal["pair", "paragraph"] = "paragraph"
    tensor: bool = False
    alpha: float = Field(1.0, ge=0)
    untied: bool = False
    crf: bool = False
    both_labels: bool = True
    signature: float = Field(3.0, ge=0)
    mark_units: bool = True
    level: Literal[1, 2] = 1
    one_versus_all: Literal["", "Comparison", "Contingency", "Expansion", "Temporal"] = ""
    hidden: int = Field(300, ge=2, multiple_of=2)
    dropout: Probability = 0.5
    learning_rate: PositiveFloat = 5e-4
    batch_relations: PositiveInt = 128

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.tensor and self.context != "pair":
            raise ValueError('`tensor` needs context = "pair"')
        if self.crf and (self.alpha != 1 or self.one_versus_all):
            raise ValueError("`crf` needs alpha = 1, and all the classes")
        if self.one_versus_all and self.level != 1:
            raise ValueError("`one_versus_all` needs level = 1")
        return self


_SYSTEMS: dict[str, type[Recipe]] = {
    "joint": JointRecipe,
    "adapted": AdaptedRecipe,
    "memory": MemoryRecipe,
    "stack-lstm": StackLstmRecipe,
    "perceptron": PerceptronRecipe,
    "mst": MstRecipe,
    "senses": SenseRecipe,
}


def packaged_recipes() -> list[str]:
    paths = _PACKAGED.rglob("*.toml")
    return sorted(path.relative_to(_PACKAGED).with_suffix("").as_posix() for path in paths)


def load_recipe(name: str, overrides: Iterable[str] = ()) -> Recipe:
    """Read a packaged recipe or a TOML file, and apply overrides of the form `key=value`."""
    path = _PACKAGED / f"{name}.toml" if name in packaged_recipes() else Path(name)
    if not path.is_file():
        choices = ", ".join(packaged_recipes())
        raise UsageError(f"{name}: no such recipe. Give a TOML file, or one of: {choices}.")
    try:
        with naming(name):
            values = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{name}: this is not valid TOML: {error}. Mend that line.") from None
    except InputError:
        raise UsageError(f"{name}: a recipe must be readable UTF-8. Save it as that.") from None
    return recipe_from(values | dict(map(_override, overrides)), name)


def recipe_from(values: dict[str, Any], name: str) -> Recipe:
    if isinstance(version := values.get("format"), int) and version > RECIPE_FORMAT:
        raise UsageError(f"{name}: recipe format {version} is too new. Upgrade Hypotaxis.")
    kind = _SYSTEMS.get(str(values.get("system")))
    if kind is None:
        raise UsageError(f"{name}: set `system` to one of: {', '.join(_SYSTEMS)}.")
    for key in values.keys() - kind.model_fields.keys():
        close = difflib.get_close_matches(key, kind.model_fields, 1)
        remedy = f"Did you mean `{close[0]}`?" if close else f"Use: {', '.join(kind.model_fields)}."
        raise UsageError(f"{name}: `{key}` is not a key of this recipe. {remedy}")
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise UsageError(f"{name}: {first_problem(error)}. Change that key.") from None


def _override(setting: str) -> tuple[str, Any]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise UsageError(f"--set {setting}: write KEY=VALUE, such as epochs=2.")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        # The shell has taken a string's quotes away.
        return key.strip(), value


def to_toml(recipe: Recipe) -> str:
    values = recipe.model_dump().items()
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values)
