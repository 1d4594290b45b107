"""What the registry knows of a format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hypotaxis.document import Document

Reader = Callable[[str, str], Iterator[Document]]
"""Takes a file's text, and the id for a document that has none."""

LAYERS: dict[str, Callable[[Document], object]] = {
    "paragraphs": lambda d: len(d.paragraphs or ()) > 1,
    "sentences": lambda d: d.sentences,
    "EDUs": lambda d: d.edus,
    "tree": lambda d: d.has_tree,
    "nuclearity and attachment order": lambda d: d.has_tree,
    "relations": lambda d: any(r.arg1 for r in d.relations or ()),
    "connectives": lambda d: any(r.connective for r in d.relations or ()),
    "secondary edges and signals": lambda d: d.secondary_edges or d.signals,
    "tokens": lambda d: d.tokens,
    "threads": lambda d: d.threads,
    "confidences": lambda d: (
        {e.confidence for e in d.edus or ()}.union(r.confidence for r in d.relations or ()) - {None}
    ),
    "meta": lambda d: d.meta,
}


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...] = ()
    read: Reader | None = None
    write: Callable[[Document], str] | None = None
    keeps: tuple[str, ...] = tuple(LAYERS)
    needs: tuple[str, ...] = ()
    """The document's fields, of which one at least must be annotated."""
    joins: bool = False
    """Whether one file can hold several documents."""
    is_folder: bool = False
    is_view: bool = False
    extract: Callable[[bytes, str, str | None], Document] | None = None
    """Takes a laid-out file's bytes, its id and any encoding that the user named."""
    is_table: bool = False

    @property
    def is_readable(self) -> bool:
        return bool(self.read or self.extract or self.is_table)

    def dropped(self, document: Document) -> list[str]:
        keeps = self.keeps
        if self.write and self.name.startswith("rels") and document.relations is None:
            keeps = (*keeps, "tree")
        return [layer for layer, is_present in LAYERS.items() if layer not in keeps and is_present(document)]
