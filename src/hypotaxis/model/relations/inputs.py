"""The two stages of PDTB-style relations, and their inputs."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from hypotaxis.document import Relation
from hypotaxis.document.layers import RelationType
from hypotaxis.model.segments.inputs import UnitStates
from hypotaxis.model.stage import WIDTH, Stage, Values, floats, ints
from hypotaxis.text.units import Units
from hypotaxis.text.words import Flags, Ints, Words

REACH = 10
"""An argument's edges are sought this many EDUs to either side of its anchor."""
CANDIDATES = 2 * REACH + 1
CANDIDATE_FEATURES = 5
ARGUMENT_EDGES = 4
LINK_TYPES: tuple[RelationType, ...] = ("norel", "implicit", "entrel", "hypophora")
NO_CUE = -1
SENSE_FEATURES = 3
PARTS = 3
"""A relation's two arguments and its connective."""

_MAX_ARGUMENT_WORDS = 96
# Beyond these distances, in sentences or blocks, all are alike.
_CANDIDATE_SENTENCES, _CANDIDATE_BLOCKS, _ARGUMENT_SENTENCES = 4, 2, 3


class Anchors(NamedTuple):
    """An anchor is a connective, or the boundary before an EDU."""

    states: Annotated[Values, floats("units", WIDTH)]
    cues: Annotated[Values, floats("anchors", WIDTH)]
    """The state of a connective's first word, or zeros for a boundary."""
    candidates: Annotated[Ints, ints("anchors", CANDIDATES)]
    features: Annotated[Ints, ints("anchors", CANDIDATES, CANDIDATE_FEATURES)]


class LinkScores(NamedTuple):
    types: Annotated[Values, floats("anchors", len(LINK_TYPES))]
    edges: Annotated[Values, floats("anchors", CANDIDATES, ARGUMENT_EDGES)]
    """Each candidate as the first and last EDU of Arg1, and of Arg2."""


class SenseQuestions(NamedTuple):
    words: Annotated[Values, floats("words", WIDTH)]
    contexts: Annotated[Values, floats("words", WIDTH)]
    """The state of each word's EDU."""
    masks: Annotated[Ints, ints("relations", PARTS, "words")]
    firsts: Annotated[Ints, ints("relations", PARTS)]
    features: Annotated[Ints, ints("relations", SENSE_FEATURES)]


class SenseScores(NamedTuple):
    senses: Annotated[Values, floats("relations", None)]
    inserted: Annotated[Values, floats("relations", None)]
    """The connectives that could be put into an implicit relation."""


LINKS = Stage("links", Anchors, LinkScores)
SENSES = Stage("senses", SenseQuestions, SenseScores)


def anchors_of(units: Units, cue_words: Ints) -> tuple[Ints, Ints]:
    """Each anchor's EDU and cue word: the boundary before every EDU, and then the connectives."""
    hosts = np.concatenate([np.arange(len(units)), units.of_words(cue_words)])
    return hosts, np.concatenate([np.full(len(units), NO_CUE), cue_words])


def _around(hosts: Ints) -> Ints:
    return hosts[:, None] + np.arange(-REACH, REACH + 1)


def reachable(units: Units, hosts: Ints) -> Flags:
    around = _around(hosts)
    return (around >= 0) & (around < len(units))


def _distance(gaps: Ints, farthest: int) -> Ints:
    return np.asarray(gaps.clip(-farthest, farthest) + farthest)


def link_questions(states: Values, context: UnitStates, units: Units, hosts: Ints, cues: Ints) -> Anchors:
    candidates = _around(hosts).clip(0, len(units) - 1)
    features = [
        _distance(units.sentence[candidates] - units.sentence[hosts, None], _CANDIDATE_SENTENCES),
        _distance(units.block[candidates] - units.block[hosts, None], _CANDIDATE_BLOCKS),
        units.boundaries[candidates],
        units.boundaries[candidates + 1],
        np.broadcast_to(units.boundaries[hosts, None], candidates.shape),
    ]
    cue_states = states[cues]
    cue_states[cues == NO_CUE] = 0
    low, high = candidates.min(), candidates.max() + 1
    return Anchors(context.states[low:high], cue_states, candidates - low, np.stack(features, 2))


def sense_questions(
    states: Values, context: UnitStates, words: Words, units: Units, relations: Sequence[Relation]
) -> SenseQuestions:
    parts = [[_ends(words.within(part)) for part in (r.arg1, r.arg2, r.connective)] for r in relations]
    used = np.unique(np.concatenate([[0], *(part for triple in parts for part in triple)]))
    masks = np.zeros((len(relations), PARTS, len(used)), np.int64)
    for row, triple in enumerate(parts):
        for column, part in enumerate(triple):
            masks[row, column, np.searchsorted(used, part)] = 1
    firsts = masks.argmax(2)
    edus = units.of_words(used[firsts[:, :2]])
    features = [
        np.array([relation.type != "explicit" for relation in relations]),
        _distance(units.sentence[edus[:, 1]] - units.sentence[edus[:, 0]], _ARGUMENT_SENTENCES),
        units.boundaries[edus.max(1)] * 2 + (firsts[:, 0] > firsts[:, 1]),
    ]
    contexts = context.states[units.of_words(used)]
    return SenseQuestions(states[used], contexts, masks, firsts, np.stack(features, 1))


def _ends(part: Ints) -> Ints:
    """A long argument is read at its two ends."""
    if len(part) <= _MAX_ARGUMENT_WORDS:
        return part
    return np.concatenate([part[: _MAX_ARGUMENT_WORDS // 2], part[-_MAX_ARGUMENT_WORDS // 2 :]])
