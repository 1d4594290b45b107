"""A part of a text, as chunks and summaries give it."""

from dataclasses import dataclass
from typing import Any

from hypotaxis.document import Document, Span


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`text` is the document's text at `spans`, with a space between two spans."""

    id: str
    spans: tuple[Span, ...]
    text: str
    context: "Excerpt | None" = None

    def to_dict(self) -> dict[str, Any]:
        result = {"id": self.id, "spans": [list(span) for span in self.spans], "text": self.text}
        return result | {"context": self.context.to_dict()} if self.context else result


def excerpt_of(document: Document, spans: tuple[Span, ...], context: Excerpt | None = None) -> Excerpt:
    return Excerpt(document.id, spans, " ".join(document.text[start:end] for start, end in spans), context)
