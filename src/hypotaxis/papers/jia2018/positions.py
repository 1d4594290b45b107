"""Position1 and Position2 (section 2.1): coarse as in the authors' program, or fine."""

from typing import NamedTuple

import numpy as np

from hypotaxis.papers.jia2018.edu_table import FAR, EduTable
from hypotaxis.papers.jia2018.recipe import NeuralHeads
from hypotaxis.text.units import BUCKETS, bucket
from hypotaxis.text.words import Ints

_LATER = 2
"""A coarse place is first, second or later."""


class Shapes(NamedTuple):
    """The number of columns, and of values in each."""

    position1: tuple[int, int]
    position2: tuple[int, int]


def shapes(heads: NeuralHeads) -> Shapes:
    if heads.fine_positions:
        return Shapes((7, BUCKETS), (4, BUCKETS))
    return Shapes((3, _LATER + 1), (2, FAR + 1))


def position1(table: EduTable, heads: NeuralHeads) -> Ints:
    """Fine places also count from the end, and include the paragraph's own place."""
    if heads.fine_positions:
        return bucket(np.column_stack([table.places(), table.places_from_end(), table.paragraph]))
    return table.places().clip(max=_LATER)


def position2(table: EduTable, tops: Ints, fronts: Ints, heads: NeuralHeads) -> Ints:
    """Fine distances are in EDUs, sentences and paragraphs, and go on past a paragraph's end."""
    coarse = np.array([table.position2(*pair) for pair in zip(tops.tolist(), fronts.tolist(), strict=True)])
    if not heads.fine_positions:
        return coarse
    gaps = [fronts - tops, *(group[fronts] - group[tops] for group in (table.sentence, table.paragraph))]
    return np.column_stack([coarse[:, 0], bucket(np.stack(gaps, 1)) * (tops[:, None] >= 0)])
