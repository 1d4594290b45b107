"""What the line-based formats share: numbered lines, token numbers and ranges of them."""

import re
from collections.abc import Iterable, Iterator

from hypotaxis.document import Document, Span
from hypotaxis.document.model import token_spans
from hypotaxis.document.spans import SpanIndex, one_line, trim_all
from hypotaxis.errors import InputError
from hypotaxis.text.words import word_spans


def split_lines(source: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and the like inside their lines."""
    return re.split(r"\r\n|\r|\n", source)


def numbered_lines(source: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(split_lines(source), 1) if line.strip())


def to_int(cell: str, line: int) -> int:
    try:
        return int(cell)
    except ValueError:
        raise InputError(f"line {line} has {cell[:30]!r} where a number belongs. Mend it.") from None


def parse_runs(cell: str, count: int, line: int) -> list[tuple[int, int]]:
    """From `3-5,9`, which counts from 1, to the first and last index of each run of tokens."""
    found = []
    for part in cell.split(",") if cell.strip() not in ("", "_") else ():
        first, _, last = part.partition("-")
        low, high = to_int(first, line), to_int(last or first, line)
        if not 1 <= low <= high <= count:
            raise InputError(
                f"line {line} names tokens {part}, but they run from 1 to {count}. Mend the range."
            )
        found.append((low - 1, high - 1))
    return found


def parse_ranges(cell: str, count: int, line: int) -> list[int]:
    return [index for first, last in parse_runs(cell, count, line) for index in range(first, last + 1)]


class Tokenized(SpanIndex):
    """A document's tokens. Unless they stay `whole`, they are cut wherever any layer has an edge."""

    def __init__(
        self, document: Document, tokens: Iterable[Span] | None = None, *, whole: bool = False
    ) -> None:
        cuts = SpanIndex((edge, edge) for edge in ([] if whole else _edges(document)))
        pieces: list[Span] = []
        for start, end in token_spans(document) if tokens is None else tokens:
            edges = [start, *(cuts.starts[i] for i in cuts.touching((start, end))), end]
            pieces += zip(edges, edges[1:], strict=False)
        super().__init__(trim_all(document.text, pieces))
        self.forms = [one_line(document.text[start:end]) for start, end in self.spans]

    def text_of(self, spans: Iterable[Span]) -> str:
        return " ".join(self.forms[index] for index in self.touching_any(spans))

    def nearest(self, offset: int) -> int:
        """The token whose start is nearest."""
        index = self.at(offset)
        neighbours = range(index, min(index + 2, len(self.starts)))
        return min(neighbours, key=lambda other: abs(self.starts[other] - offset), default=0)


def _edges(document: Document) -> list[int]:
    marked = [edu.span for edu in document.edus or ()] + list(document.sentences or ())
    for relation in document.relations or ():
        marked += [*relation.arg1, *relation.arg2, *relation.connective]
    marked += [span for signal in document.signals or () for span in signal.spans]
    return sorted({edge for span in marked for edge in span})


def tokenize(document: Document) -> Tokenized:
    """The tokens that the shared tasks' files number: the input's own if it had any, and else ours."""
    return Tokenized(document, document.tokens or word_spans(document.text), whole=bool(document.tokens))
