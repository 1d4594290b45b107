"""What a request may say. Nothing in it can name a file or a model."""

from dataclasses import replace
from itertools import islice
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator

from hypotaxis.document import Document
from hypotaxis.errors import InputError, UsageError
from hypotaxis.formats.registry import format_named
from hypotaxis.model.system import Keep, Leaves, Only

MAX_TEXTS = 1000


class Texts(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str | None = Field(None, examples=["Cider will cost more because a frost hit the blossom."])
    texts: list[str] | None = Field(
        None, max_length=MAX_TEXTS, description="Instead of `text`; the answer is a list."
    )
    source_format: str = Field(
        "text", alias="from", description="The format of each text, such as edus or rs3."
    )
    id: str = "document"
    meta: dict[str, Any] = {}

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("give either `text` or `texts`")
        return self

    def documents(self) -> list[Document]:
        read = format_named(self.source_format, reading=True).read
        if read is None:
            raise UsageError(f"{self.source_format} is a folder. Send a format of single files.")
        named = (
            {self.id: self.text}
            if self.text is not None
            else {f"{self.id}-{n}": t for n, t in enumerate(self.texts or (), 1)}
        )
        documents = []
        for name, source in named.items():
            if len(found := list(islice(read(source, name), 2))) != 1:
                raise InputError(f"{name}: it must hold one document. Send each as a text of its own.")
            documents.append(replace(found[0], meta=found[0].meta | self.meta))
        return documents


class ParseBody(Texts):
    to: str = Field("json", description="Any format of single files.")
    keep: Keep | None = None
    units: Leaves = "edus"
    only: Only | None = None


class SummaryBody(Texts):
    max_words: StrictInt = Field(ge=1)


class ChunkBody(SummaryBody):
    context: bool = False
