"""The document and what makes one valid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from hypotaxis.document import nodes
from hypotaxis.document.layers import (
    Block,
    Edu,
    Original,
    Relation,
    RelationType,
    SecondaryEdge,
    Signal,
    Thread,
)
from hypotaxis.document.spans import Span, split_at_spaces
from hypotaxis.errors import InputError

MAX_CHARACTERS = 10_000_000


@dataclass(frozen=True, slots=True)
class Document:
    """A text with layers that point into it. A layer that is None was not annotated."""

    text: str
    id: str = "document"
    scheme: str = "gum"
    meta: dict[str, Any] = field(default_factory=dict)
    paragraphs: tuple[Span, ...] | None = None
    sentences: tuple[Span, ...] | None = None
    edus: tuple[Edu, ...] | None = None
    relations: tuple[Relation, ...] | None = None
    threads: tuple[Thread, ...] | None = None
    tokens: tuple[Span, ...] | None = None
    syntax: tuple[tuple[str, str], ...] | None = None
    secondary_edges: tuple[SecondaryEdge, ...] | None = None
    signals: tuple[Signal, ...] | None = None
    blocks: tuple[Block, ...] | None = None
    language: str | None = field(default=None, kw_only=True)
    """A BCP 47 tag."""
    source: str | None = field(default=None, compare=False)
    """The file that it was read from. It is not stored."""
    original: Original | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHARACTERS:
            raise InputError(
                f"the text has {len(self.text):,} characters, and the limit is "
                f"{MAX_CHARACTERS:,}. Split it into several documents."
            )
        _check_spans(self)
        _check_links(self)
        if self.edus is not None:
            object.__setattr__(self, "edus", tuple(map(self._with_text, self.edus)))

    def _with_text(self, edu: Edu) -> Edu:
        text = self.text[edu.start : edu.end]
        return edu if edu.text == text else replace(edu, text=text)

    @property
    def has_tree(self) -> bool:
        return any(edu.head is not None or edu.order is not None for edu in self.edus or ())

    def constituents(self) -> tuple[nodes.Node, ...]:
        """The top node of each tree, in the text's order. A parse has one; a forest has several."""
        roots = nodes.from_arcs(self.edus or ())
        nodes.require_contiguous(roots)
        return roots

    def _repr_html_(self) -> str:
        from hypotaxis.views.page import notebook_frame

        return notebook_frame(self)


def token_spans(document: Document) -> tuple[Span, ...]:
    return split_at_spaces(document.text) if document.tokens is None else document.tokens


def _check_spans(document: Document) -> None:
    text = document.text
    partitions = {
        "paragraph": document.paragraphs,
        "sentence": document.sentences,
        "token": document.tokens,
        "block": [block.span for block in document.blocks or ()],
        "EDU": [edu.span for edu in document.edus or ()],
    }
    for name, spans in partitions.items():
        previous_end = 0
        for index, span in enumerate(spans or ()):
            _check_inside(text, [span], name, index)
            if span[0] < previous_end:
                raise InputError(
                    f"{name} {index} starts at {span[0]}, before the previous one ends. "
                    "List them in the text's order, without overlap."
                )
            previous_end = span[1]
    for index, relation in enumerate(document.relations or ()):
        if relation.type not in get_args(RelationType):
            raise InputError(f"relation {index} has the unknown type {relation.type!r}. Mend it.")
        _check_inside(text, (*relation.arg1, *relation.arg2, *relation.connective), "relation", index)
    for index, signal in enumerate(document.signals or ()):
        _check_inside(text, signal.spans, "signal", index)
    if document.syntax is not None and len(document.syntax) != len(document.tokens or ()):
        raise InputError("`syntax` needs one entry for each token. Mend it, or remove it.")


def _check_inside(text: str, spans: Iterable[Span], name: str, index: int) -> None:
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            raise InputError(
                f"{name} {index} has the span [{start}, {end}], which is empty or outside the "
                f"text's {len(text)} characters. Check that the annotation belongs to this text."
            )


def _check_links(document: Document) -> None:
    edus = document.edus or ()
    for index, edu in enumerate(edus):
        if edu.head is not None and not 0 <= edu.head < len(edus):
            raise InputError(
                f"EDU {index} has head {edu.head}, but EDUs run from 0 to {len(edus) - 1}. "
                "Attach it again, or make its head null."
            )
    if cycle := find_cycle([edu.head for edu in edus]):
        raise cycle_error("EDUs", cycle)
    edges, signals = document.secondary_edges or (), document.signals or ()
    ranges = [end for edge in edges for end in (edge.source, edge.target)]
    for first, last in ranges + [signal.source for signal in signals if signal.source]:
        if not 0 <= first <= last < len(edus):
            raise InputError(
                f"a signal or secondary edge names EDUs {first} to {last}, which do not exist. "
                "Mend it, or remove it."
            )
    for index, signal in enumerate(signals):
        if signal.source is None and signal.secondary_edge not in range(len(edges)):
            raise InputError(f"signal {index} belongs to no relation. Give it a source.")


def find_cycle(heads: Sequence[int | None]) -> list[int]:
    """The members of one cycle, or nothing."""
    visitor = [-1] * len(heads)
    for start in range(len(heads)):
        path: list[int] = []
        node: int | None = start
        while node is not None and visitor[node] < 0:
            visitor[node] = start
            path.append(node)
            node = heads[node]
        if node is not None and node in path:
            return path[path.index(node) :]
    return []


def cycle_error(kind: str, members: Sequence[object]) -> InputError:
    shown = " -> ".join(map(str, [*members[:10], members[0]]))
    return InputError(f"{kind} {shown} form a cycle. Detach one of them from its parent.")
