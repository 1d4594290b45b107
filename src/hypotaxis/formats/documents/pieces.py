"""Making a document of the text that was taken from a laid-out file."""

from collections.abc import Sequence
from dataclasses import dataclass

from hypotaxis.document import Block, Document, spans
from hypotaxis.document.layers import BlockKind

CELL_BREAK = " | "


@dataclass(frozen=True)
class Piece:
    """A block that has no place in a text yet."""

    text: str
    kind: BlockKind = "paragraph"
    level: int | None = None
    page: int | None = None
    page_starts: tuple[int, ...] = ()


def assemble(pieces: Sequence[Piece], name: str) -> Document:
    text, places = spans.join((piece.text for piece in pieces), "\n\n")
    blocks = (
        Block(start, end, piece.kind, piece.level, piece.page, tuple(start + at for at in piece.page_starts))
        for piece, (start, end) in zip(pieces, places, strict=True)
    )
    return Document(text, name, blocks=tuple(blocks))
