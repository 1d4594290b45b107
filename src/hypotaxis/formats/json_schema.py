"""JSON format 1 as pydantic models. They check what is read, and yield the published schema."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, StrictInt

from hypotaxis.document.layers import BlockKind, Nuclearity, RelationType

DOCUMENT_FORMAT = 1

Index = Annotated[StrictInt, Field(ge=0)]
Span = tuple[Index, Index]
Probability = Annotated[float, Field(ge=0, le=1)]


class Edu(BaseModel):
    span: Span
    text: SkipValidation[str | None] = Field(
        None, description="A copy for people to read; readers ignore it."
    )
    head: Index | None = Field(None, description="An index into `edus`; null for a root.")
    relation: str | None = None
    nuclearity: Nuclearity | None = None
    order: Index | None = Field(None, description="When it joins its head: lower is earlier.")
    confidence: Probability | None = None
    thread: Index | None = Field(None, description="An index into `threads`.")


class Relation(BaseModel):
    type: RelationType
    senses: list[str] | None = None
    connective: list[Span] | None = None
    implicit_connective: str | None = None
    arg1: list[Span] | None = None
    arg2: list[Span] | None = None
    confidence: Probability | None = Field(None, description="Of the sense's top level, given the arguments.")
    overall_confidence: Probability | None = Field(
        None, description="That a relation of this type and top-level sense has overlapping arguments."
    )


class Block(BaseModel):
    span: Span
    kind: BlockKind
    level: Annotated[StrictInt, Field(ge=1)] | None = Field(None, description="Of a heading or an item.")
    page: Annotated[StrictInt, Field(ge=1)] | None = Field(None, description="Where it starts.")
    page_starts: list[Index] | None = Field(None, description="Where each later page begins inside it.")


class Thread(BaseModel):
    keywords: list[str]


class SecondaryEdge(BaseModel):
    source: Span = Field(description="The first and last EDU of a constituent.")
    target: Span
    relation: str


class Signal(BaseModel):
    type: str
    subtype: str
    spans: list[Span] = []
    source: Span | None = Field(None, description="The first and last EDU of a constituent.")
    secondary_edge: Index | None = None
    status: str | None = None


class Original(BaseModel):
    """The document's own lines in a shared task's file, onto which predictions are written back."""

    format: str
    lines: list[str] = []
    conventions: list[str] = []
    positions: list[Index] = []


class Document(BaseModel):
    """A span is [start, end) in code points of `text`. An absent or null layer was not annotated."""

    model_config = ConfigDict(title="Hypotaxis document, format 1")

    format: Literal[1] | None = 1
    id: str | StrictInt | None = None
    scheme: str | None = None
    language: SkipValidation[str | None] = Field(None, description="A BCP 47 tag.")
    meta: SkipValidation[dict[str, Any] | None] = None
    # Pydantic would refuse a lone surrogate, which JSON and Python both allow.
    text: SkipValidation[str]
    paragraphs: list[Span] | None = None
    sentences: list[Span] | None = None
    edus: list[Edu] | None = None
    relations: list[Relation] | None = None
    threads: list[Thread] | None = None
    tokens: list[Span] | None = None
    syntax: list[tuple[str, str]] | None = Field(None, description="Each token's POS tag and function.")
    secondary_edges: list[SecondaryEdge] | None = None
    signals: list[Signal] | None = None
    blocks: list[Block] | None = None
    original: Original | None = None
