"""The choice of arguments and of senses against enumeration, and their calibration."""

from itertools import combinations_with_replacement, pairwise, product

import numpy as np
import pytest

from hypotaxis import Relation
from hypotaxis.document.schemes import SENSE_CLASSES
from hypotaxis.document.spans import SpanIndex
from hypotaxis.model.relations import arguments
from hypotaxis.model.relations.inputs import CANDIDATES, REACH, SenseScores
from hypotaxis.model.relations.learn import best_temperature
from hypotaxis.model.relations.senses import SenseChooser
from hypotaxis.model.stage import softmax

SENSES = [f"{name}.{kind}" for name in SENSE_CLASSES for kind in "AB"]


@pytest.mark.parametrize("seed", range(30))
def test_arguments_against_enumeration(seed, monkeypatch):
    monkeypatch.setattr(arguments, "_SHORTLIST", 21)
    rng, is_explicit = np.random.default_rng(seed), seed % 2 == 0
    places = range(-int(rng.integers(3)), int(rng.integers(1, 4)))
    edges = rng.normal(size=(1, CANDIDATES, 4))

    def is_valid(a, b, c, d):
        one, two = set(range(a, b + 1)), set(range(c, d + 1))
        is_inside = one <= set(range(c + 1, d)) or two <= set(range(a + 1, b))
        return (is_inside or not one & two) and (is_explicit or max(a, c) == 0)

    runs = list(combinations_with_replacement(places, 2))
    valid = [(*one, *two) for one, two in product(runs, runs) if is_valid(*one, *two)]
    reachable = np.isin(np.arange(CANDIDATES) - REACH, places)[None]
    (found,), (has_any,) = arguments.best_arguments(edges, reachable, np.array([is_explicit]))
    assert has_any == bool(valid)
    if valid:
        assert tuple(found) == max(valid, key=lambda own: edges[0, np.add(own, REACH), range(4)].sum())


@pytest.mark.parametrize("seed", range(10))
def test_senses_against_enumeration(seed):
    rng = np.random.default_rng(seed)
    transitions, scores = rng.normal(size=(4, 4)), rng.normal(size=(4, len(SENSES)), scale=2)
    chooser = SenseChooser(senses=SENSES, transitions=transitions.tolist(), implicit_temperature=2.0)
    # The third stands alone in its paragraph, and the others are listed out of order.
    starts, kinds = [30, 10, 60, 20], ["explicit", "implicit", "implicit", "explicit"]
    relations = [Relation(kind, ((0, 1),), ((at, at + 1),)) for kind, at in zip(kinds, starts, strict=True)]
    found = chooser.choose(relations, SenseScores(scores, scores), SpanIndex([(0, 50), (55, 70)]))

    fine = softmax(scores / np.array([[1], [2], [2], [1]])).reshape(4, 4, 2)
    marginals = np.zeros((4, 4))
    for path in product(range(4), repeat=4):
        chain = sum(transitions[path[a], path[b]] for a, b in pairwise([1, 3, 0]))
        marginals[range(4), path] += fine.sum(2)[range(4), path].prod() * np.exp(chain)
    for relation, own, classes in zip(found, fine, marginals / marginals[0].sum(), strict=True):
        assert relation.senses == (SENSES[2 * classes.argmax() + own[classes.argmax()].argmax()],)
        assert relation.confidence == pytest.approx(classes.max(), abs=1e-3)


def test_an_inserted_connective_suits_the_sense():
    by_sense = {sense: [2] if sense == SENSES[0] else [0, 1] for sense in SENSES}
    chooser = SenseChooser(senses=SENSES, inserted=["and", "so", "but"], inserted_by_sense=by_sense)
    relations = [Relation(kind, ((0, 1),), ((2, 3),)) for kind in ("implicit", "implicit", "explicit")]
    scores = SenseScores(9 * np.eye(len(SENSES))[[0, 3, 3]], np.array([[1, 2, 0], [1, 2, 3], [1, 2, 3]]))
    found = chooser.choose(relations, scores, SpanIndex([(0, 3)]))
    assert [relation.implicit_connective for relation in found] == ["but", "so", None]


@pytest.mark.parametrize("temperature", [1.0, 2.5])
def test_calibration_finds_how_far_scores_are_too_sure(temperature):
    rng = np.random.default_rng(0)
    honest = rng.normal(size=(8000, 4), scale=1.5)
    right = rng.multinomial(1, softmax(honest)).astype(bool)
    assert best_temperature(temperature * honest, right) == pytest.approx(temperature, abs=0.11)
