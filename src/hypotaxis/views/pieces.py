"""A text cut wherever an annotation starts or ends, so that the viewer's scripts never count characters."""

from collections.abc import Iterable, Iterator

from hypotaxis.document import Document, Span
from hypotaxis.document.spans import SpanIndex


class Pieces(SpanIndex):
    def __init__(self, documents: list[Document], further: Iterable[Span]) -> None:
        """The documents share one text."""
        self._text = documents[0].text
        marked = [*further, *(span for document in documents for span in _annotated(document))]
        edges = sorted({0, len(self._text), *(edge for span in marked for edge in span)})
        super().__init__(zip(edges, edges[1:], strict=False))

    def texts(self) -> list[str]:
        return [self._text[start:end] for start, end in self.spans]

    def run(self, span: Span) -> tuple[int, int]:
        """The first piece of a span, and the one after its last."""
        found = self.touching(span)
        return found.start, found.stop

    def runs(self, spans: Iterable[Span]) -> list[tuple[int, int]]:
        return [self.run(span) for span in spans]


def _annotated(document: Document) -> Iterator[Span]:
    yield from (edu.span for edu in document.edus or ())
    for relation in document.relations or ():
        yield from (*relation.arg1, *relation.arg2, *relation.connective)
    for signal in document.signals or ():
        yield from signal.spans
