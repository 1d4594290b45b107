"""A text from the overlapping stretches of it that the rows of a `rels` file quote."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from hypotaxis.document import Span
from hypotaxis.document.alignment import VisibleOffsets

GAP = "<*>"


class Quote(NamedTuple):
    """Consecutive tokens, which are its words unless the text is unspaced or a token holds a space."""

    first: int
    last: int
    words: tuple[str, ...]

    @property
    def is_counted(self) -> bool:
        return len(self.words) == self.last - self.first + 1


def quotes_of(pieces: list[tuple[int, int]], cell: str) -> list[Quote] | None:
    """One for each run of tokens, or None if the cell cannot be theirs."""
    words, sizes = cell.split(), [last - first + 1 for first, last in pieces]
    if len(words) != sum(sizes):
        words = [word for word in words if word != GAP]
    if len(words) == sum(sizes):
        parts = [words[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]
    else:
        parts = [part.split() for part in cell.split(GAP)]
    if len(parts) != len(pieces) or any(len("".join(p)) < size for p, size in zip(parts, sizes, strict=True)):
        return None
    return [Quote(*piece, tuple(part)) for piece, part in zip(pieces, parts, strict=True)]


class QuotedText:
    def __init__(self, quotes: Iterable[Quote]) -> None:
        visible, spaces, places, tokens = _laid_out(set(quotes))
        cuts = [*sorted(spaces), len(visible)]
        self.text = " ".join(visible[start:end] for start, end in zip(cuts, cuts[1:], strict=False))
        offsets = VisibleOffsets(self.text)
        self.places = {quote: offsets.span(place) for quote, place in places.items()}
        self.tokens = {index: offsets.span(tokens[index]) for index in sorted(tokens)}
        """By their index in the whole document; none, unless they make up the text."""
        if [tokens[index] for index in self.tokens] != list(zip(cuts, cuts[1:], strict=False)):
            self.tokens = {}

    def stretches(self) -> list[tuple[int, Span]]:
        """The first token and the span of each run of quotes that overlap."""
        found: list[tuple[int, Span]] = []
        for quote, (start, end) in sorted(self.places.items(), key=lambda item: item[1]):
            if found and start < found[-1][1][1]:
                first, (start, previous_end) = found.pop()
                found.append((first, (start, max(end, previous_end))))
            else:
                found.append((quote.first, (start, end)))
        return found


def _laid_out(quotes: set[Quote]) -> tuple[str, set[int], dict[Quote, Span], dict[int, Span]]:
    """The visible characters, those that follow a space, and where each quote and known token lies."""
    visible, spaces = "", set[int]()
    places: dict[Quote, Span] = {}
    tokens: dict[int, Span] = {}
    covered, previous, earliest = -1, 0, 0
    for quote in sorted(
        quotes, key=lambda quote: (quote.first, not quote.is_counted, -quote.last, quote.words)
    ):
        own = "".join(quote.words)
        # Each token since the previous quote's first has a character at least.
        earliest = len(visible) if quote.first > covered else earliest + quote.first - previous
        start = _find(own, visible, tokens[quote.first][0] if quote.first in tokens else earliest)
        edges = list(accumulate(map(len, quote.words), initial=start))
        spaces.update(edge for edge in edges[:-1] if edge >= len(visible))
        if edges[-1] > len(visible):
            visible += own[len(visible) - start :]
            covered = max(covered, quote.last)
        if quote.is_counted:
            for index, place in enumerate(zip(edges, edges[1:], strict=False), quote.first):
                tokens.setdefault(index, place)
        places[quote], previous, earliest = (start, edges[-1]), quote.first, min(start, earliest)
    return visible, spaces, places, tokens


def _find(quote: str, text: str, earliest: int) -> int:
    """Where the quote lies in the text or runs on from its end, and else that end."""
    if (found := text.find(quote, earliest)) >= 0:
        return found
    starts = range(max(earliest, len(text) - len(quote)), len(text))
    return next((start for start in starts if quote.startswith(text[start:])), len(text))
