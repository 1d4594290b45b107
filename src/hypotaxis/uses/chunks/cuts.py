"""What each cut costs, and the cheapest set of them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hypotaxis.document import Document
from hypotaxis.document.layers import VERBATIM_KINDS
from hypotaxis.text.units import document_units
from hypotaxis.text.words import INSIDE, SENTENCE_START
from hypotaxis.uses.chunks.atoms import Atoms
from hypotaxis.uses.chunks.surroundings import Surroundings

Arc = tuple[int, int, float]


@dataclass(frozen=True)
class Costs:
    """In arcs. The defaults were chosen on GUM's dev split, with `benchmarks/chunks.py --tune`."""

    boundaries: tuple[float, float, float, float] = (12.0, 5.0, 1.2, 0.0)
    """For a cut inside an EDU, between EDUs, between sentences, and between blocks."""
    within_thread: float = 0.6
    after_heading: float = 0.5
    # GUM has no tables, so this was set by reading chunks.
    against_layout: float = 6.0
    """For a cut after a marked heading or between rows. Twice, after a header or inside a row or code."""


def cut_costs(document: Document, atoms: Atoms, around: Surroundings, costs: Costs) -> list[float]:
    """The cost of a cut before each atom."""
    edus, found = document.edus or (), [costs.boundaries[INSIDE]] * len(atoms.spans)
    kinds = document_units(document).boundaries.tolist() if edus else []
    for index in range(1, len(edus)):
        atom, thread = atoms.of_edu[index], edus[index].thread
        if atoms.ends[atom - 1] < atoms.starts[atom] or kinds[index] >= SENTENCE_START:
            is_one_thread = thread is not None and thread == edus[index - 1].thread
            # A note mark that is a unit of its own shares its atom with the next sentence.
            cost = costs.boundaries[kinds[index]] + costs.within_thread * is_one_thread
            found[atom] = min(found[atom], cost)
    for atom, (previous, start) in enumerate(pairwise(atoms.starts), 1):
        before, block = around.block_at(previous), around.block_at(start)
        header = around.header_at(previous)
        if before.kind == "heading":
            found[atom] += costs.against_layout if before.level else costs.after_heading
        elif before is block and block.kind in VERBATIM_KINDS:
            found[atom] += 2 * costs.against_layout
        elif header and header is around.header_at(start):
            found[atom] += costs.against_layout * (1 + (before is header))
    return found


def best_cuts(prices: Sequence[float], arcs: Sequence[Arc], fits: Callable[[int, int], bool]) -> list[int]:
    """The first atom of each chunk, such that the costs of the cuts and of the arcs cut are least.

    An arc that a chunk keeps counts as a gain. `open_costs[i]` is the cost so far if the open chunk
    began at atom i, and only those that still fit are looked at, so the time is linear for a given limit.
    """
    closing = defaultdict(list)
    for a, b, weight in arcs:
        closing[max(a, b)].append((min(a, b), weight))
    open_costs, opened_at = np.zeros(len(prices)), []
    earliest, best = 0, 0.0
    for last, price in enumerate(prices):
        open_costs[last] = best + price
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
    firsts = [len(prices)]
    while firsts[-1]:
        firsts.append(opened_at[firsts[-1] - 1])
    return firsts[:0:-1]
