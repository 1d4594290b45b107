"""From a parsed document to its chunks."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from hypotaxis.document import Document, Span, spans
from hypotaxis.document.layers import VERBATIM_KINDS
from hypotaxis.text.layout import LINE
from hypotaxis.text.scripts import counted_words
from hypotaxis.text.sections import blocks_of
from hypotaxis.uses.chunks.atoms import Atoms
from hypotaxis.uses.chunks.cuts import Costs, best_cuts, cut_costs
from hypotaxis.uses.chunks.limit import Limit
from hypotaxis.uses.chunks.surroundings import Surroundings
from hypotaxis.uses.excerpt import Excerpt, excerpt_of, text_at

Fits = Callable[[int, int], bool]
"""Whether the atoms from a first to a last make a chunk."""


def find_chunks(
    document: Document, limit: Limit, *, context: bool = False, costs: Costs | None = None
) -> list[Excerpt]:
    if not document.text.strip():
        return []
    return list(_Chunker(document, limit, context, costs or Costs()).chunks())


class _Chunker:
    def __init__(self, document: Document, limit: Limit, context: bool, costs: Costs) -> None:
        self.document, self.text, self.limit = document, document.text, limit
        blocks, edus = blocks_of(document), document.edus or ()
        self.atoms, self.around = Atoms(document, blocks, limit), Surroundings(document, blocks, limit)
        # Measuring every possible chunk would take longer than parsing. What an atom adds to the one before
        # it is nearly always what it adds to a chunk.
        added = (
            limit.length(self.text[start:further]) - limit.length(self.text[start:end])
            for (start, end), (_, further) in pairwise(self.atoms.spans)
        )
        self.totals = [0, *accumulate(added)]
        self.prices = cut_costs(document, self.atoms, self.around, costs)
        self.heads: list[list[int]] = [[] for _ in self.atoms.spans]
        for atom, edu in zip(self.atoms.of_edu, edus, strict=True):
            self.heads[atom] += [] if edu.head is None else [self.atoms.of_edu[edu.head]]
        self.sentence_starts = {start for start, _ in document.sentences or ()} | {b.start for b in blocks}
        self.contexts = [self.around.context(span, whole=context) for span in self._openings()]

    def _openings(self) -> list[Span]:
        """From each atom, what context must leave room for: the rest of its sentence, if that could fit."""
        found, last = [], len(self.totals) - 1
        for atom, (start, end) in reversed(list(enumerate(self.atoms.spans))):
            rest = self.totals[last] - self.totals[atom]
            could_fit = self.limit.measure(self.text[start:end]) + rest <= self.limit.size
            found.append((start, self.atoms.ends[last] if could_fit else end))
            last = atom - 1 if start in self.sentence_starts else last
        return found[::-1]

    def chunks(self) -> Iterator[Excerpt]:
        previous = None
        for first, last in self._ranges():
            own = self.atoms.starts[first], self.atoms.ends[last]
            span = (self._overlap_start(first, last, previous) if previous else own[0], own[1])
            context = self._context(first, span[0])
            yield replace(
                excerpt_of(self.document, (span,)),
                context=excerpt_of(self.document, context) if context else None,
                headings=self.around.headings(own),
                pages=self.around.pages(span),
            )
            previous = own

    def _ranges(self) -> Iterator[tuple[int, int]]:
        """The first and last atom of each chunk."""
        rooms = [
            self.limit.size - self._length(atom, atom) - self.limit.overlap * self._may_overlap(atom)
            for atom in range(len(self.totals))
        ]

        def seems_to_fit(first: int, last: int) -> bool:
            return self.totals[last] - self.totals[first] <= rooms[first]

        def fits(first: int, last: int) -> bool:
            return self._length(first, last) <= self.limit.size

        for section in self._sections():
            for chunk in self._cut(*section, seems_to_fit):
                yield from [chunk] if fits(*chunk) else self._cut(*chunk, fits)

    def _sections(self) -> Iterator[tuple[int, int]]:
        """A marked heading opens a chunk, so that all of a chunk lies under its `headings`."""
        first, has_body = 0, False
        for atom, start in enumerate(self.atoms.starts):
            block = self.around.block_at(start)
            if has_body and block.kind == "heading" and block.level:
                yield first, atom - 1
                first, has_body = atom, False
            has_body |= block.kind not in ("heading", "metadata")
        yield first, len(self.totals) - 1

    def _cut(self, first: int, last: int, fits: Fits) -> list[tuple[int, int]]:
        inside = range(first, last + 1)
        arcs = [(a - first, b - first, 1.0) for a in inside for b in self.heads[a] if b in inside]
        cuts = best_cuts(
            self.prices[first : last + 1], arcs, lambda a, b: a == b or fits(first + a, first + b)
        )
        return [(first + a, first + b - 1) for a, b in pairwise([*cuts, len(inside)])]

    def _length(self, first: int, last: int, start: int | None = None) -> int:
        """Of the text as it will be embedded. An overlap has an earlier `start`."""
        start = self.atoms.starts[first] if start is None else start
        context = text_at(self.text, self._context(first, start))
        return self.limit.measure(self.text[start : self.atoms.ends[last]], context)

    def _context(self, first: int, start: int) -> tuple[Span, ...]:
        return tuple(span for span in self.contexts[first] if span[0] < start)

    def _may_overlap(self, atom: int) -> bool:
        return atom > 0 and self.atoms.starts[atom - 1] >= self.around.section_start(self.atoms.starts[atom])

    def _overlap_start(self, first: int, last: int, previous: Span) -> int:
        """Repeats the whole sentences that fit; or else units; or else words, or lines of code."""

        def fits(start: int) -> bool:
            return (
                self.limit.share(self.text[start : previous[1]]) <= self.limit.overlap
                and self._length(first, last, start) <= self.limit.size
            )

        if self.limit.overlap and self._may_overlap(first):
            floor = max(previous[0] + 1, self.around.section_start(self.atoms.starts[first]))
            units = self.atoms.starts[bisect_left(self.atoms.starts, floor) : first]
            sentences = [start for start in units if start in self.sentence_starts]
            for starts in (sentences, units, self._word_starts(first - 1)):
                whole = [start for start in starts if not self.atoms.parts_a_note(start)]
                for start in filter(fits, whole[bisect_left(whole, True, key=fits) :]):
                    return start
        return self.atoms.starts[first]

    def _word_starts(self, atom: int) -> list[int]:
        start, end = self.atoms.spans[atom]
        if self.around.block_at(start).kind in VERBATIM_KINDS:
            lines = spans.trim_all(self.text, (line.span() for line in LINE.finditer(self.text, start, end)))
            return [low for low, _ in lines[1:]]
        return [start + low for low, _ in counted_words(self.text[start:end])[1:]]
