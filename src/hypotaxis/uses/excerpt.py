"""A part of a text, as chunks and summaries give it."""

from dataclasses import dataclass, field
from typing import Any

from hypotaxis.document import Document, Span


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`text` is the document's text at `spans`, with a space between two spans."""

    id: str
    spans: tuple[Span, ...]
    text: str
    context: "Excerpt | None" = None
    meta: dict[str, Any] = field(default_factory=dict, hash=False)
    source: str | None = field(default=None, compare=False)
    headings: tuple[str, ...] | None = None
    """Those above a chunk, outermost first. Other excerpts have None."""
    pages: tuple[int, ...] = ()

    @property
    def text_with_context(self) -> str:
        """What to embed or index. A chunk's limit holds for this."""
        return with_context(self.text, self.context.text if self.context else "")

    def to_dict(self) -> dict[str, Any]:
        result = self._place() | {"meta": self.meta}
        if self.headings is not None:
            result |= {"source": self.source, "headings": list(self.headings)}
        if self.pages:
            result["pages"] = list(self.pages)
        if self.context:
            result |= {"context": self.context._place(), "text_with_context": self.text_with_context}
        return result

    def _place(self) -> dict[str, Any]:
        return {"id": self.id, "spans": [list(span) for span in self.spans], "text": self.text}


def with_context(text: str, context: str) -> str:
    return f"{context}\n\n{text}" if context else text


def text_at(text: str, spans: tuple[Span, ...]) -> str:
    return " ".join(text[start:end] for start, end in spans)


def excerpt_of(document: Document, spans: tuple[Span, ...]) -> Excerpt:
    text = text_at(document.text, spans)
    return Excerpt(document.id, spans, text, meta=dict(document.meta), source=document.source)
