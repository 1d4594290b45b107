"""The keys of the dependency parsers' recipes."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from hypotaxis.model.recipe import Probability, Table, Training
from hypotaxis.papers.recipe import TaggedRecipe


class ArcHeads(Table):
    labels: Literal["fine", "coarse", "none"] = "fine"


class ArcRecipe(TaggedRecipe):
    heads: ArcHeads = ArcHeads()


class NeuralHeads(ArcHeads):
    word_width: PositiveInt = 50
    word_hidden: PositiveInt = 200
    tag_hidden: PositiveInt = 50
    classifier_width: PositiveInt = 256
    dropout: Probability = 0.0


class NeuralTraining(Training):
    learning_rate: PositiveFloat = 1e-3
    batch_edus: PositiveInt = 100


class NeuralArcRecipe(ArcRecipe):
    heads: NeuralHeads = NeuralHeads()
    training: NeuralTraining = NeuralTraining()


class StackLstmRecipe(NeuralArcRecipe):
    system: Literal["stack-lstm"]


class MemoryHeads(NeuralHeads):
    positions: bool = True
    slots: int = Field(20, ge=0)
    strength: PositiveFloat = 15.0
    history_relations: bool = True
    attention: bool = True


class MemoryRecipe(NeuralArcRecipe):
    system: Literal["memory"]
    heads: MemoryHeads = MemoryHeads()


class PerceptronHeads(ArcHeads):
    beam: PositiveInt = 4
    hash_bits: int = Field(18, ge=8, le=24)


class PerceptronRecipe(ArcRecipe):
    heads: PerceptronHeads = PerceptronHeads()


class MstHeads(ArcHeads):
    decoder: Literal["eisner", "chu-liu-edmonds"] = "eisner"
    hash_bits: int = Field(20, ge=8, le=24)


class MstRecipe(ArcRecipe):
    heads: MstHeads = MstHeads()
