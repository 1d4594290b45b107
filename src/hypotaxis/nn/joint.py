"""The joint network: one reader, and a head for each stage of parsing."""

from typing import Any

from torch import nn

from hypotaxis.nn.reader import Kinship, WindowReader
from hypotaxis.nn.relation_heads import LinkScorer, SenseScorer
from hypotaxis.nn.tree_heads import HeadFinder, LabelScorer, SplitScorer, UnitContext, UnitPooler


class JointNetwork(nn.Module):
    def __init__(
        self,
        encoder: Any,
        *,
        layers: list[int],
        width: int,
        dropout: float,
        labels: int,
        link_types: int,
        senses: int,
        inserted: int,
        syntax_tags: int,
        slots: int,
    ) -> None:
        super().__init__()
        self.reader = WindowReader(encoder, layers, width, dropout)
        self.units = UnitPooler(width)
        self.context = UnitContext(width, dropout, slots)
        self.splits = SplitScorer(width, dropout)
        self.labels = LabelScorer(width, max(labels, 1), dropout)
        self.links = LinkScorer(width, link_types, dropout)
        self.senses = SenseScorer(width, max(senses, 1), max(inserted, 1), dropout)
        self.kinship = Kinship()
        # These two only give the shared layers more to learn from, and are not exported.
        self.head_finder = HeadFinder(width)
        self.syntax = nn.Linear(width, max(syntax_tags, 1))
