"""Chunks within a hard limit, cut where they break the fewest of the tree's arcs."""

from hypotaxis.uses.chunks.chunker import find_chunks
from hypotaxis.uses.chunks.cuts import Costs, best_cuts
from hypotaxis.uses.chunks.limit import Limit, load_tokenizer

__all__ = ["Costs", "Limit", "best_cuts", "find_chunks", "load_tokenizer"]
