"""The keys of the dependency parsers' recipes."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from hypotaxis.model.recipe import Probability, Table
from hypotaxis.papers.recipe import NetworkEncoder, NetworkTraining, TaggedRecipe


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
    fine_positions: bool = False
    kind_first: bool = False
    arc_bonus: float = 0.0
    open_end: bool = False


class NeuralTraining(NetworkTraining):
    learning_rate: PositiveFloat = 1e-3
    batch_edus: PositiveInt = 100


class NeuralArcRecipe(ArcRecipe):
    encoder: NetworkEncoder = NetworkEncoder()
    heads: NeuralHeads = NeuralHeads()
    training: NeuralTraining = NeuralTraining()


class StackLstmRecipe(NeuralArcRecipe):
    system: Literal["stack-lstm"]


class MemoryHeads(NeuralHeads):
    positions: bool = True
    slots: int = Field(default=20, ge=0)
    strength: PositiveFloat = 15.0
    history_relations: bool = True
    attention: bool = True
    top_arc: bool = False


class MemoryRecipe(NeuralArcRecipe):
    system: Literal["memory"]
    heads: MemoryHeads = MemoryHeads()


class PerceptronHeads(ArcHeads):
    beam: PositiveInt = 4
    hash_bits: int = Field(default=18, ge=8, le=24)


class PerceptronRecipe(ArcRecipe):
    heads: PerceptronHeads = PerceptronHeads()


class MstHeads(ArcHeads):
    decoder: Literal["eisner", "chu-liu-edmonds"] = "eisner"
    hash_bits: int = Field(default=20, ge=8, le=24)


class MstRecipe(ArcRecipe):
    heads: MstHeads = MstHeads()
