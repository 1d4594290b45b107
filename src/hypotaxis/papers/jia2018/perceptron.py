"""The arc-eager perceptron baseline, with a beam."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hypotaxis.model.folder import ModelFolder
from hypotaxis.papers.jia2018.arc_eager import KINDS, LEFT_ARC, NONE, RIGHT_ARC, ArcEager, State
from hypotaxis.papers.jia2018.base import ArcSettings, ArcSystem, load_tables
from hypotaxis.papers.jia2018.edu_table import EduTable
from hypotaxis.papers.jia2018.templates import Templates, atoms_of, attribute_table, each_unit
from hypotaxis.text.words import Floats, Ints

_MOST_SENTENCES, _MOST_HEADLESS = 6, 4
# s0 and s1 are the top of the stack, b0 and b1 the front of the buffer, and p the EDU before b0.
_UNITS = ("s0", "s1", "b0", "b1", "p")
_ATOMS = [
    *atoms_of(*_UNITS),
    "link",
    "distance",
    "sentences",
    "link1",
    "arc0",
    "arc1",
    "a1",
    "a2",
    "headless",
]
TEMPLATES = [
    *each_unit(
        "s0 b0",
        "@.w1, @.w2, @.w1 @.w2, @.wz, @.wy, @.t1, @.t1 @.t2, @.t1 @.t2 @.t3, @.tz @.ty, @.w1 @.t2, @.verb,"
        "@.length, @.insentence @.sentenceleft, @.inparagraph, @.paragraphleft, @.intext, @.textleft,"
        "@.sentence, @.sentencesleft, @.w1 link, @.w1 @.w2 link, @.t1 @.t2 link, @.wz link, @.verb link,"
        "@.length link, @.w1 arc0, @.t1 arc0 link, @.w1 @.insentence link",
    ),
    *each_unit("s1 b1", "@.w1, @.w1 @.w2, @.t1 @.t2, @.wz, @.verb, @.insentence link, @.w1 link"),
    *each_unit(
        "-",
        "link, link distance, sentences, link link1, link arc0, link arc0 arc1, link link1 arc0, a1, a1 a2,"
        "a1 link, headless link, headless b0.textleft, arc0 distance, s0.w1 b0.w1, s0.t1 b0.t1 link,"
        "s0.wz b0.w1, s0.wz b0.t1 link, s0.ty s0.tz b0.t1, s0.t1 b0.w1 distance, s0.w1 b0.t1 link,"
        "s0.length b0.length link, s0.insentence b0.insentence link, s0.sentence b0.sentence,"
        "s0.sentenceleft b0.sentenceleft link, s1.w1 b0.w1, s1.t1 s0.t1 b0.t1, p.wz b0.w1 distance,"
        "p.wz b0.t1 distance, b0.w1 b1.w1 link, s0.inparagraph b0.inparagraph link",
    ),
]


class PerceptronSettings(ArcSettings):
    beam: int
    hash_bits: int

    @property
    def shape(self) -> tuple[int, int]:
        return 2**self.hash_bits, KINDS + len(ArcEager(len(self.labels)))


@dataclass(frozen=True)
class Beam:
    states: list[State]
    scores: Floats


class StateFeatures:
    def __init__(self, table: EduTable, templates: Templates) -> None:
        self.table, self.templates, self.attributes = table, templates, attribute_table(table)

    def __call__(self, states: Sequence[State]) -> Ints:
        rows = np.array([self._row(state) for state in states])
        return self.templates.features(
            np.hstack(
                [self.attributes[rows[:, : len(_UNITS)]].reshape(len(rows), -1), rows[:, len(_UNITS) :]]
            )
        )

    def _row(self, state: State) -> tuple[int, ...]:
        table, front, first = self.table, state.front, state.stack
        second = first.below if first else None
        below = second.edu if second else NONE
        return (
            *(state.top, below, front, front + 1, front - 1),
            *table.position2(state.top, front),
            min(table.sentence[front] - table.sentence[state.top], _MOST_SENTENCES) if first else NONE,
            table.position2(below, front)[0],
            *(item.action if item else NONE for item in (first, second)),
            *state.history()[:2],
            min(state.headless, _MOST_HEADLESS),
        )


class PerceptronSystem(ArcSystem):
    """A feature has a weight for each kind of action, and another for each labelled action."""

    settings: PerceptronSettings

    def __init__(self, settings: PerceptronSettings, weights: Floats) -> None:
        self.settings, self.weights = settings, weights
        self.transitions = ArcEager(len(settings.labels))
        self.templates = Templates(TEMPLATES, _ATOMS, settings.hash_bits)

    def advance(self, beam: Beam, features: StateFeatures) -> Beam:
        """One step for each state. A finished state stays, and competes with its score as it is."""
        count, actions = len(features.table), len(self.transitions)
        open_rows = [row for row, state in enumerate(beam.states) if state.front < count]
        states = [beam.states[row] for row in open_rows]
        summed = self.weights[features(states)].sum(1)
        legal = np.array([self.transitions.legal(state, count) for state in states])
        gains = np.full((len(beam.states), actions), -np.inf, np.float32)
        gains[:, 0] = 0
        gains[open_rows] = np.where(legal, summed[:, self.transitions.kinds] + summed[:, KINDS:], -np.inf)
        # Only the best label of each kind goes on, or the beam would fill with one structure.
        for arcs in (gains[:, LEFT_ARC::2], gains[:, RIGHT_ARC::2]):
            arcs[np.arange(arcs.shape[1]) != arcs.argmax(1)[:, None]] = -np.inf
        scores = (beam.scores[:, None] + gains).ravel()
        best = np.argsort(-scores, kind="stable")[: self.settings.beam]
        best = best[np.isfinite(scores[best])]
        chosen = ((beam.states[index // actions], index % actions) for index in best.tolist())
        return Beam([self.transitions.apply(s, a) if s.front < count else s for s, a in chosen], scores[best])

    def predict(self, table: EduTable) -> tuple[list[int], list[int]]:
        features, beam = StateFeatures(table, self.templates), Beam([State()], np.zeros(1, np.float32))
        while any(state.front < len(table) for state in beam.states):
            beam = self.advance(beam, features)
        return self.transitions.arcs(beam.states[0])


def load(folder: ModelFolder, threads: int) -> PerceptronSystem:
    settings = folder.settings(PerceptronSettings)
    return PerceptronSystem(settings, *load_tables(folder, actions=settings.shape))
