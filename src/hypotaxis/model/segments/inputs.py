"""The two stages that turn the states of words into those of EDUs."""

from typing import Annotated, NamedTuple

import numpy as np

from hypotaxis.model.stage import WIDTH, Stage, Values, Wide, floats, ints
from hypotaxis.text.units import Units, bucket
from hypotaxis.text.words import Ints

UNIT_FEATURES = 3
SPLIT_CORNERS = 4
"""A split's halves each have a first and a last EDU."""


class UnitWords(NamedTuple):
    words: Annotated[Values, floats("words", WIDTH)]
    ranges: Annotated[Ints, ints("units", 2)]
    """Each EDU's first and last word."""
    features: Annotated[Ints, ints("units", UNIT_FEATURES)]


class PooledUnits(NamedTuple):
    pooled: Annotated[Values, floats("units", WIDTH)]


class UnitsInOrder(NamedTuple):
    units: Annotated[Values, floats("units", WIDTH)]


class UnitStates(NamedTuple):
    states: Annotated[Values, floats("units", WIDTH)]
    edges: Annotated[Values, floats("units", Wide(SPLIT_CORNERS))]
    """What each EDU adds to a split's score, in each of its corners."""
    sums: Annotated[Values, floats("boundaries", Wide(plus=1))]
    """Running sums of the states weighted by salience, and of those weights."""


UNITS = Stage("units", UnitWords, PooledUnits)
CONTEXT = Stage("context", UnitsInOrder, UnitStates)


def unit_words(states: Values, units: Units, chosen: slice) -> UnitWords:
    firsts, ends = units.firsts[chosen], units.ends[chosen]
    features = [units.boundaries[:-1][chosen], units.boundaries[1:][chosen], bucket(ends - firsts)]
    ranges = np.stack([firsts, ends - 1], 1) - firsts[0]
    return UnitWords(states[firsts[0] : ends[-1]], ranges, np.stack(features, 1))
