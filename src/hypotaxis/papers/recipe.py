"""What the recipes of both papers share."""

from hypotaxis.model.recipe import Recipe, Table


class WordEncoder(Table):
    """Tags and word vectors come from a spaCy pipeline."""

    pipeline: str = "en_core_web_md"
    vectors: str = ""


class TaggedRecipe(Recipe):
    encoder: WordEncoder = WordEncoder()

    def credits(self) -> list[str]:
        return [f"It needs the spaCy pipeline `{self.encoder.pipeline}`, whose licence applies too."]
