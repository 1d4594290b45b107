"""What the line-based formats share: numbered lines, token numbers and ranges of them."""

import re
from collections.abc import Iterable, Iterator

from hypotaxis.document import Document, Span
from hypotaxis.document.model import token_spans
from hypotaxis.document.spans import SpanIndex, one_line, trim_all
from hypotaxis.errors import InputError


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


def parse_ranges(cell: str, count: int, line: int, most: int | None = None) -> list[int]:
    """From `3-5,9`, which counts from 1, to at most `most` token indices."""
    indices: list[int] = []
    for part in cell.split(",") if cell.strip() not in ("", "_") else ():
        first, _, last = part.partition("-")
        low, high = to_int(first, line), to_int(last or first, line)
        if not 1 <= low <= high <= count:
            raise InputError(
                f"line {line} names tokens {part}, but they run from 1 to {count}. Mend the range."
            )
        if most is not None and len(indices) + high - low >= most:
            raise InputError(f"line {line} names more tokens than it quotes. Mend the range {part}.")
        indices += range(low - 1, high)
    return indices


class Tokenized(SpanIndex):
    """A document's tokens, cut wherever a unit, argument, connective or signal has an edge."""

    def __init__(self, document: Document, tokens: Iterable[Span] | None = None) -> None:
        marked = [edu.span for edu in document.edus or ()] + list(document.sentences or ())
        for relation in document.relations or ():
            marked += [*relation.arg1, *relation.arg2, *relation.connective]
        marked += [span for signal in document.signals or () for span in signal.spans]
        cuts = SpanIndex((edge, edge) for edge in sorted({edge for span in marked for edge in span}))
        pieces: list[Span] = []
        for start, end in token_spans(document) if tokens is None else tokens:
            edges = [start, *(cuts.starts[i] for i in cuts.touching((start, end))), end]
            pieces += zip(edges, edges[1:], strict=False)
        super().__init__(trim_all(document.text, pieces))
        self.forms = [one_line(document.text[start:end]) for start, end in self.spans]

    def text_of(self, spans: Iterable[Span]) -> str:
        return " ".join(self.forms[index] for index in self.touching_any(spans))
