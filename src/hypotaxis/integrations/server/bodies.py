"""What a request may say. Nothing in it can name a file or a model."""

from dataclasses import replace
from itertools import islice
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator
from tokenizers import Tokenizer

from hypotaxis.api.languages import checked_tag
from hypotaxis.document import Document
from hypotaxis.errors import InputError, UsageError
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.registry import format_named
from hypotaxis.formats.sources import read_bytes
from hypotaxis.model.system import Keep, Leaves, Only
from hypotaxis.uses.chunks import Limit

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
    scheme: str | None = Field(None, description="One of the model's label sets, such as gum.")
    language: str | None = Field(None, description="A BCP 47 tag, such as de.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("give either `text` or `texts`")
        return self

    def documents(self) -> list[Document]:
        format = format_named(self.source_format, reading=True)
        if (read := format.read) is None:
            kind = "a folder" if format.is_folder else "not read from a text"
            raise UsageError(f"{self.source_format} is {kind}. Send a format of single text files.")
        named = (
            {self.id: self.text}
            if self.text is not None
            else {f"{self.id}-{n}": t for n, t in enumerate(self.texts or (), 1)}
        )
        documents = []
        for name, source in named.items():
            if len(found := list(islice(read(source, name), 2))) != 1:
                raise InputError(f"{name}: it must hold one document. Send each as a text of its own.")
            language = checked_tag(self.language) or found[0].language
            documents.append(replace(found[0], meta=found[0].meta | self.meta, language=language))
        return documents


class ParseBody(Texts):
    to: str = Field("json", description="Any format of single files.")
    keep: Keep | None = None
    units: Leaves = "edus"
    only: Only | None = None


class SummaryBody(Texts):
    max_words: StrictInt = Field(ge=1)


class ChunkBody(Texts):
    """Give one of the three limits."""

    max_words: StrictInt | None = Field(None, ge=1)
    max_chars: StrictInt | None = Field(None, ge=1)
    max_tokens: StrictInt | None = Field(
        None, ge=1, description="Of the tokenizer that the server was given."
    )
    overlap: StrictInt = Field(0, ge=0, description="In the limit's units, and at most half of it.")
    context: bool = False

    def limit(self, tokenizer: Tokenizer | None) -> Limit:
        sizes = [size for size in (self.max_words, self.max_chars, self.max_tokens) if size]
        if len(sizes) != 1:
            raise UsageError("give exactly one of `max_words`, `max_chars` and `max_tokens`.")
        if self.max_tokens and tokenizer is None:
            raise UsageError("`max_tokens` needs a tokenizer. Start the server with --tokenizer NAME|FILE.")
        # Beyond this, the answer grows to many times the request.
        if 2 * self.overlap > sizes[0]:
            raise UsageError(f"`overlap` may be at most half the limit. Give {sizes[0] // 2} or less.")
        counter = tokenizer if self.max_tokens else None
        return Limit.from_options(self.max_words, self.max_chars, self.max_tokens, counter, self.overlap)


class Upload(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(max_length=1000, description="It gives the format and the id, and is never opened.")
    text_column: str | None = Field(None, description="Of a table.")

    def documents(self, content: bytes) -> list[Document]:
        documents = read_bytes(content, self.name, Reading(text_column=self.text_column))
        if not 0 < len(documents) <= MAX_TEXTS:
            raise InputError(
                f"{self.name}: it holds {len(documents):,} documents. Send a file of 1 to {MAX_TEXTS:,}."
            )
        return documents
