"""The items that make up a document's layers."""

from dataclasses import dataclass
from typing import Literal

from hypotaxis.document.spans import Span

Nuclearity = Literal["nucleus", "satellite"]
RelationType = Literal["explicit", "implicit", "altlex", "altlexc", "entrel", "hypophora", "norel"]
BlockKind = Literal[
    "heading", "paragraph", "item", "row", "code", "quote", "caption", "note", "turn", "metadata"
]
EduRange = tuple[int, int]
"""The indices of a constituent's first and last EDU."""

TYPES_WITH_SENSES = ("explicit", "implicit", "altlex", "altlexc")
VERBATIM_KINDS = ("code", "row", "metadata")
"""The blocks that are not prose."""


@dataclass(frozen=True, slots=True)
class Block:
    """A piece of the layout. A run of items is a list, and a run of rows is a table, header first."""

    start: int
    end: int
    kind: BlockKind = "paragraph"
    level: int | None = None
    """Of a heading, or of an item's nesting, from 1; 1 on a table's header row."""
    page: int | None = None
    """Where it starts, from 1."""
    page_starts: tuple[int, ...] = ()
    """The offsets inside it at which each later page begins."""

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(frozen=True, slots=True)
class Edu:
    """A clause-sized unit with its arc. The document that holds it fills in `text`."""

    start: int
    end: int
    head: int | None = None
    relation: str | None = None
    nuclearity: Nuclearity | None = None
    order: int | None = None
    confidence: float | None = None
    thread: int | None = None
    text: str = ""

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(frozen=True, slots=True)
class Relation:
    """A PDTB-style relation. Its connective and each argument may have gaps."""

    type: RelationType
    arg1: tuple[Span, ...]
    arg2: tuple[Span, ...]
    senses: tuple[str, ...] = ()
    connective: tuple[Span, ...] = ()
    implicit_connective: str | None = None
    confidence: float | None = None
    """Of the sense's top level, given the arguments."""
    overall_confidence: float | None = None
    """That a relation of this type and top-level sense is there, with arguments that overlap these."""


@dataclass(frozen=True, slots=True)
class SecondaryEdge:
    """An eRST relation between two constituents that lies outside the tree."""

    source: EduRange
    target: EduRange
    relation: str


@dataclass(frozen=True, slots=True)
class Signal:
    """Words that mark the relation of the constituent `source`, or of a secondary edge."""

    type: str
    subtype: str
    spans: tuple[Span, ...] = ()
    source: EduRange | None = None
    secondary_edge: int | None = None
    status: str | None = None


@dataclass(frozen=True, slots=True)
class Thread:
    """A topic that runs through the text. An EDU's `thread` is an index into the document's."""

    keywords: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Original:
    """A document's own lines in a shared task's file, with all that no layer holds."""

    format: str
    lines: tuple[str, ...] = ()
    conventions: tuple[str, ...] = ()
    """What only the whole file shows, such as its set of labels."""
    positions: tuple[int, ...] = ()
    """Of its rows among all the file's, if those of several documents were mixed."""
