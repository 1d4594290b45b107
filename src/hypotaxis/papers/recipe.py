"""What the recipes of both papers share."""

from pydantic import Field

from hypotaxis.model.recipe import Recipe, Table, Training


class WordEncoder(Table):
    """Tags and word vectors come from a spaCy pipeline."""

    pipeline: str = "en_core_web_md"
    vectors: str = ""


class NetworkEncoder(WordEncoder):
    name: str = ""
    """A pretrained encoder, whose frozen states take the place of the word vectors."""
    layers: list[int] = Field(default=[-3, -1], min_length=1)


class NetworkTraining(Training):
    decay: bool = False

    def rate_factor(self, done: float) -> float:
        """With `decay`, the learning rate falls in a line, to zero at the end of the last epoch."""
        return 1 - done if self.decay else 1.0


class TaggedRecipe(Recipe):
    encoder: WordEncoder = WordEncoder()

    def credits(self) -> list[str]:
        lines = [f"It needs the spaCy pipeline `{self.encoder.pipeline}`, whose licence applies too."]
        if isinstance(self.encoder, NetworkEncoder) and self.encoder.name:
            lines.append(f"It needs the encoder `{self.encoder.name}`, whose licence applies too.")
        return lines
