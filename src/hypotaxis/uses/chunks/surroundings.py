"""What lies around a chunk: its headings, its pages, its table's header and the unit that it depends on."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from hypotaxis.document import Block, Document, Span, spans
from hypotaxis.document.layers import VERBATIM_KINDS
from hypotaxis.document.schemes import is_same_unit
from hypotaxis.text.sections import heading_text
from hypotaxis.uses.chunks.limit import Limit
from hypotaxis.uses.excerpt import text_at

# Every chunk repeats its headings, and a stray line of dashes can make one of a whole paragraph.
_LONGEST_TITLE = 300


class Surroundings:
    def __init__(self, document: Document, blocks: Sequence[Block], limit: Limit) -> None:
        self._text, self._limit = document.text, limit
        self._share = cache(lambda span: limit.share(document.text[slice(*span)]))
        self._titles = {b: heading_text(document, b)[:_LONGEST_TITLE] for b in blocks if b.kind == "heading"}
        self._blocks = blocks or [Block(0, len(document.text))]
        self._places = spans.SpanIndex(block.span for block in self._blocks)
        self._edus = spans.SpanIndex(edu.span for edu in document.edus or ())
        self._governors = _governors(document)
        self._paths: list[tuple[Block, ...]] = []
        self._headers: list[Block | None] = []
        path: tuple[Block, ...] = ()
        header = None
        for block in self._blocks:
            if block.kind == "heading":
                path = (*(above for above in path if _rank(above) < _rank(block)), block)
            header = None if block.kind != "row" else block if block.level else header or block
            self._paths.append(path)
            self._headers.append(header)

    def block_at(self, offset: int) -> Block:
        return self._blocks[self._places.at(offset)]

    def header_at(self, offset: int) -> Block | None:
        return self._headers[self._places.at(offset)]

    def headings(self, span: Span) -> tuple[str, ...]:
        """Those above the chunk's first text that is not itself a heading."""
        inside = self._places.touching(span) or [self._places.at(span[0])]
        body = next((i for i in inside if self._blocks[i].kind not in ("heading", "metadata")), inside[-1])
        return tuple(self._titles[block] for block in self._paths[body])

    def pages(self, span: Span) -> tuple[int, ...]:
        found: set[int] = set()
        for block in map(self._blocks.__getitem__, self._places.touching(span)):
            if block.page is not None:
                first, last = (bisect_right(block.page_starts, at) for at in (span[0], span[1] - 1))
                found.update(range(block.page + first, block.page + last + 1))
        return tuple(sorted(found))

    def section_start(self, offset: int) -> int:
        """Where the text under the nearest heading begins."""
        path = self._paths[self._places.at(offset)]
        return path[-1].end if path else 0

    def context(self, opening: Span, *, whole: bool) -> tuple[Span, ...]:
        """For a chunk that opens so: its table's header and, if `whole`, all that there is room for."""
        start, size = opening[0], self._limit.size
        header = self.header_at(start)
        wanted = [([header.span], size)] if header else []
        if whole:
            wanted += [([above.span], size // 2) for above in reversed(self._paths[self._places.at(start)])]
            wanted += [] if header else [(self._governor(start), size // 2)]
        found: tuple[Span, ...] = ()
        for part, room in wanted:
            more = tuple(sorted((*found, *(span for span in part if span[1] <= start))))
            is_modest = more != found and sum(map(self._share, more)) <= room
            if is_modest and self._limit.holds(self._text[slice(*opening)], text_at(self._text, more)):
                found = more
        return found

    def _governor(self, offset: int) -> list[Span]:
        found = self._governors[self._edus.at(offset)] if self._governors else []
        is_prose = found and self.block_at(found[0][0]).kind not in VERBATIM_KINDS
        return found if is_prose and found[0][0] >= self.section_start(offset) else []


def _rank(heading: Block) -> int:
    """A heading that is only guessed has no level, and encloses no other."""
    return heading.level or 1_000


def _governors(document: Document) -> list[list[Span]]:
    """For each EDU, the pieces of its nearest ancestor that comes before it."""
    edus = document.edus or ()
    pieces = defaultdict(list)
    earlier: list[int | None] = [None] * len(edus)
    for index in reversed(range(len(edus))):
        head = edus[index].head
        if is_same_unit(edus[index].relation):
            pieces[head].append(edus[index].span)
        while head is not None and head > index:
            head = earlier[head]
        earlier[index] = head
    return [[] if head is None else [edus[head].span, *pieces[head]] for head in earlier]
