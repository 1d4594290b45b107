"""The tree's two stages, and their inputs. A split is a row of (first, last of the left half, last)."""

from typing import Annotated, NamedTuple

import numpy as np

from hypotaxis.model.segments.inputs import SPLIT_CORNERS, UnitStates
from hypotaxis.model.stage import WIDTH, Stage, Values, Wide, floats, ints
from hypotaxis.text.units import Units, bucket
from hypotaxis.text.words import Ints

SPLIT_FEATURES = 10
HEAD_FEATURES = 3
_MOST_ROWS_SENT_WHOLE = 1024


class SplitQuestions(NamedTuple):
    edges: Annotated[Values, floats("units", Wide(SPLIT_CORNERS))]
    sums: Annotated[Values, floats("boundaries", Wide(plus=1))]
    splits: Annotated[Ints, ints("splits", 3)]
    features: Annotated[Ints, ints("splits", SPLIT_FEATURES)]


class SplitScores(NamedTuple):
    scores: Annotated[Values, floats("splits")]


class LabelQuestions(NamedTuple):
    states: Annotated[Values, floats("units", WIDTH)]
    sums: Annotated[Values, floats("boundaries", Wide(plus=1))]
    splits: Annotated[Ints, ints("splits", 3)]
    heads: Annotated[Ints, ints("splits", 2)]
    """The head EDU of each half."""
    features: Annotated[Ints, ints("splits", SPLIT_FEATURES + HEAD_FEATURES)]


class LabelScores(NamedTuple):
    """Two opinions on nuclearity and relation: from the halves, and from their head EDUs."""

    by_halves: Annotated[Values, floats("splits", None)]
    """It has one more score than there are labels: that the right half continues the same list of nuclei."""
    by_heads: Annotated[Values, floats("splits", None)]

    @property
    def continues(self) -> Values:
        return self.by_halves[:, -1]


SPLITS = Stage("splits", SplitQuestions, SplitScores)
LABELS = Stage("labels", LabelQuestions, LabelScores)


def split_questions(context: UnitStates, units: Units, splits: Ints) -> SplitQuestions:
    edges, sums, places = _rows_read(context.edges, context.sums, splits)
    return SplitQuestions(edges, sums, places, _split_features(units, splits))


def label_questions(context: UnitStates, units: Units, splits: Ints, heads: Ints) -> LabelQuestions:
    states, sums, places = _rows_read(context.states, context.sums, np.hstack([splits, heads]))
    left, right = heads.T
    gaps = [left - splits[:, 0], right - splits[:, 1] - 1, units.sentence[right] - units.sentence[left]]
    features = np.column_stack([_split_features(units, splits), *map(bucket, gaps)])
    splits, heads = np.hsplit(places, [splits.shape[1]])
    return LabelQuestions(states, sums, splits, heads, features)


def _split_features(units: Units, splits: Ints) -> Ints:
    first, middle, last = splits.T
    columns = [units.boundaries[first], units.boundaries[middle + 1], units.boundaries[last + 1]]
    columns += [bucket(middle - first), bucket(last - middle - 1)]
    for position in (units.sentence, units.block):
        columns.append(bucket(position[middle] - position[first]))
        columns.append(bucket(position[last] - position[middle + 1]))
    columns.append((first == 0) * 2 + (last == len(units) - 1))
    return np.stack(columns, 1)


def _rows_read(table: Values, sums: Values, places: Ints) -> tuple[Values, Values, Ints]:
    """Of a long text, the rows that a call reads. The runtime would copy whole tables each time."""
    if len(sums) <= _MOST_ROWS_SENT_WHOLE:
        return table, sums, places
    # A head also reads the row after an index, which so stays next to it.
    rows = np.unique([places, places + 1])
    return table[rows.clip(max=len(table) - 1)], sums[rows], np.searchsorted(rows, places)
