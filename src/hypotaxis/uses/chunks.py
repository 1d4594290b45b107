"""Chunks within a hard limit, cut where they break the fewest of the tree's arcs."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hypotaxis.document import Document, Span, spans
from hypotaxis.document.centrality import depths
from hypotaxis.document.schemes import is_same_unit
from hypotaxis.errors import UsageError
from hypotaxis.text.sections import Sections, find_sections
from hypotaxis.text.units import document_units
from hypotaxis.text.words import INSIDE
from hypotaxis.uses.excerpt import Excerpt, excerpt_of

Length = Callable[[str], int]


@dataclass(frozen=True)
class Costs:
    """In arcs. The defaults were chosen on GUM's dev split, with `benchmarks/chunks.py --tune`."""

    chunk: float = 0.05
    """For each EDU that a full chunk would hold: the longer the chunks, the more arcs one more must save."""
    boundaries: tuple[float, float, float, float] = (6.0, 2.2, 1.2, 0.0)
    """For a cut inside an EDU, between EDUs, between sentences, and between blocks."""
    within_thread: float = 0.6
    after_heading: float = 0.5
    # GUM has no Markdown, so these two were set by reading chunks.
    against_markdown: float = 5.0
    """For a cut inside code or a table, or after a marked heading."""
    before_marked_heading: float = 1.5


def count_words(text: str) -> int:
    return len(text.split())


def find_chunks(
    document: Document,
    limit: int,
    length: Length | None = None,
    *,
    context: bool = False,
    costs: Costs | None = None,
) -> list[Excerpt]:
    text, edus, length, costs = document.text, document.edus or (), length or count_words, costs or Costs()
    if not text.strip():
        return []
    edges = [0, *(edu.start for edu in edus[1:]), len(text)]
    atoms: list[Span] = []
    atom_of = []
    for span in pairwise(edges):
        atom_of.append(len(atoms))
        atoms += _fitting(text, spans.trim(text, *span), limit, length)
    sections = find_sections(text)
    per_chunk = costs.chunk * len(edus) * min(limit / max(length(text), 1), 1)
    cut_costs = [per_chunk + cost for cost in _cut_costs(document, atoms, atom_of, sections, costs)]
    arcs = [(atom_of[i], atom_of[edu.head], 1.0) for i, edu in enumerate(edus) if edu.head is not None]
    firsts = best_cuts(cut_costs, arcs, _fits(text, atoms, limit, length))
    places = spans.group(atoms, firsts)
    contexts = _contexts(document, places, sections.headings) if context else [None] * len(places)
    return [excerpt_of(document, (place,), around) for place, around in zip(places, contexts, strict=True)]


def _cut_costs(
    document: Document, atoms: list[Span], atom_of: list[int], sections: Sections, costs: Costs
) -> list[float]:
    """The cost of a cut before each atom. `atom_of` gives each EDU's first."""
    edus, found = document.edus or (), [costs.boundaries[INSIDE]] * len(atoms)
    kinds = document_units(document).boundaries.tolist() if edus else []
    for index in range(1, len(edus)):
        atom, thread = atom_of[index], edus[index].thread
        if atoms[atom - 1][1] < atoms[atom][0]:
            is_one_thread = thread is not None and thread == edus[index - 1].thread
            found[atom] = costs.boundaries[kinds[index]] + costs.within_thread * is_one_thread
    places = spans.SpanIndex(atoms)
    for block in sections.verbatim:
        for atom in places.touching(block)[1:]:
            found[atom] += costs.against_markdown
    for heading in map(places.touching, sections.headings):
        for atom in range(heading.start + 1, min(heading.stop + 1, len(atoms))):
            found[atom] += costs.against_markdown if sections.are_marked else costs.after_heading
        found[heading.start] -= costs.before_marked_heading * sections.are_marked
    return found


def best_cuts(
    cut_costs: Sequence[float], arcs: Sequence[tuple[int, int, float]], fits: Callable[[int, int], bool]
) -> list[int]:
    """The first atom of each chunk, such that the costs of the cuts and of the arcs cut are least.

    An arc that a chunk keeps counts as a gain. `open_costs[i]` is the cost so far if the open chunk
    began at atom i, and only those that still fit are looked at, so the time is linear for a given limit.
    """
    closing = defaultdict(list)
    for a, b, weight in arcs:
        closing[max(a, b)].append((min(a, b), weight))
    open_costs, opened_at = np.zeros(len(cut_costs)), []
    earliest, best = 0, 0.0
    for last, cut_cost in enumerate(cut_costs):
        open_costs[last] = best + cut_cost
        while earliest < last and not fits(earliest, last):
            earliest += 1
        for other, weight in closing[last]:
            open_costs[earliest : other + 1] -= weight
        candidates = open_costs[earliest : last + 1].copy()
        # A tokenizer may make more of a shorter text, so the choice itself is checked.
        while not fits(first := earliest + int(candidates.argmin()), last):
            candidates[first - earliest] = np.inf
        opened_at.append(first)
        best = float(open_costs[first])
    firsts = [len(cut_costs)]
    while firsts[-1]:
        firsts.append(opened_at[firsts[-1] - 1])
    return firsts[:0:-1]


def _fits(text: str, atoms: list[Span], limit: int, length: Length) -> Callable[[int, int], bool]:
    if length is not count_words:
        return lambda first, last: first == last or length(text[atoms[first][0] : atoms[last][1]]) <= limit
    words = spans.SpanIndex(spans.split_at_spaces(text))
    return lambda first, last: len(words.touching((atoms[first][0], atoms[last][1]))) <= limit


def _fitting(text: str, span: Span, limit: int, length: Length) -> Iterator[Span]:
    """A unit that is too long becomes its words, and a word that is too long its characters."""
    start, end = span
    if length(text[start:end]) <= limit:
        yield span
    elif len(words := spans.split_at_spaces(text[start:end])) > 1:
        for low, high in words:
            yield from _fitting(text, (start + low, start + high), limit, length)
    elif end - start > 1:
        yield from _fitting(text, (start, (start + end) // 2), limit, length)
        yield from _fitting(text, ((start + end) // 2, end), limit, length)
    else:
        raise UsageError(
            f"the character {text[start]!r} alone is over the limit of {limit}. Raise the limit."
        )


def _contexts(document: Document, places: Sequence[Span], headings: Sequence[Span]) -> list[Excerpt | None]:
    """The heading above a chunk or, without one, the unit that its most central one depends on."""
    edus = document.edus or ()
    units, depth, starts = (
        spans.SpanIndex(edu.span for edu in edus),
        depths(edus),
        [start for start, _ in headings],
    )
    pieces = defaultdict(list)
    for edu in edus:
        if is_same_unit(edu.relation):
            pieces[edu.head].append(edu.span)
    found: list[Excerpt | None] = []
    for place in places:
        own = units.touching(place)
        outward = [index for index in own if edus[index].head is not None and edus[index].head not in own]
        if heading := bisect_right(starts, place[0]):
            around = [headings[heading - 1]] * (headings[heading - 1][1] <= place[0])
        elif outward and all(edus[index].head is not None for index in own):
            head = edus[min(outward, key=depth.__getitem__)].head or 0
            around = sorted([edus[head].span, *pieces[head]])
        else:
            around = []
        found.append(excerpt_of(document, tuple(around)) if around else None)
    return found
