"""The keys of the sense classifiers' recipes."""

from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from hypotaxis.model.recipe import Probability, Table
from hypotaxis.papers.recipe import NetworkEncoder, NetworkTraining, TaggedRecipe


class SenseEncoder(NetworkEncoder):
    signature: float = Field(default=3.0, ge=0)


class SenseHeads(Table):
    context: Literal["pair", "paragraph"] = "paragraph"
    tensor: bool = False
    untied: bool = False
    crf: bool = False
    mark_units: bool = True
    read_connectives: bool = False
    level: Literal[1, 2] = 1
    one_versus_all: Literal["", "Comparison", "Contingency", "Expansion", "Temporal"] = ""
    hidden: int = Field(default=300, ge=2, multiple_of=2)
    dropout: Probability = 0.5


class SenseTraining(NetworkTraining):
    alpha: float = Field(default=1.0, ge=0)
    both_labels: bool = True
    learning_rate: PositiveFloat = 5e-4
    batch_relations: PositiveInt = 128


class SenseRecipe(TaggedRecipe):
    encoder: SenseEncoder = SenseEncoder()
    heads: SenseHeads = SenseHeads()
    training: SenseTraining = SenseTraining()

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        heads = self.heads
        if heads.tensor and heads.context != "pair":
            raise ValueError('`tensor` needs context = "pair"')
        if heads.crf and (self.training.alpha != 1 or heads.one_versus_all):
            raise ValueError("`crf` needs alpha = 1, and all the classes")
        if heads.one_versus_all and heads.level != 1:
            raise ValueError("`one_versus_all` needs level = 1")
        return self
