from functools import cache
from itertools import product

import networkx
import numpy as np
import pytest

from hypotaxis.papers.jia2018.arc_eager import NONE, ArcEager, State, join_forest
from hypotaxis.papers.jia2018.spanning import chu_liu_edmonds, eisner


def is_tree(heads):
    graph = networkx.DiGraph((head, node) for node, head in enumerate(heads))
    return heads.count(NONE) == 1 and networkx.is_arborescence(graph)


@cache
def projective_trees(size):
    def is_projective(heads):
        spans = [sorted(arc) for arc in enumerate(heads)]
        return not any(a < c < b < d for a, b in spans for c, d in spans)

    return [list(h) for h in product(range(NONE, size), repeat=size) if is_projective(h) and is_tree(h)]


def score(heads, arcs, roots):
    return sum(roots[node] if head == NONE else arcs[node, head] for node, head in enumerate(heads))


@pytest.mark.parametrize("size", range(1, 7))
def test_the_oracle_rebuilds_every_projective_tree_by_legal_actions(size):
    system = ArcEager(3)
    for heads in projective_trees(size):
        labels = [NONE if head == NONE else node % 3 for node, head in enumerate(heads)]
        final = system.oracle(heads, labels)[-1]
        assert system.arcs(final) == (heads, labels)
        assert all(system.legal(state, size)[action] for state, action in final.steps())


@pytest.mark.parametrize("open_end", [False, True])
def test_legal_actions_lead_to_exactly_the_projective_trees_with_one_root(open_end):
    system, agenda, reached = ArcEager(1, open_end=open_end), [State()], set()
    while agenda:
        state = agenda.pop()
        if state.front == 5:
            heads = system.arcs(state)[0]
            reached.add(tuple(join_forest(heads) if open_end else heads))
            continue
        legal = np.flatnonzero(system.legal(state, 5)).tolist()
        assert legal
        agenda += [system.apply(state, action) for action in legal]
    assert reached == set(map(tuple, projective_trees(5)))


def test_a_forest_is_joined_under_its_largest_tree():
    # The first tree has the more children, and the second the more EDUs.
    assert join_forest([NONE, 0, 0, NONE, 3, 4, 5, 6, NONE]) == [3, 0, 0, NONE, 3, 4, 5, 6, 3]


@pytest.mark.parametrize("seed", range(30))
def test_eisner_against_enumeration(seed):
    rng, size = np.random.default_rng(seed), seed % 5 + 1
    arcs, roots = rng.normal(size=(size, size)), rng.normal(size=size)
    assert eisner(arcs, roots) == max(projective_trees(size), key=lambda heads: score(heads, arcs, roots))


@pytest.mark.parametrize("seed", range(30))
def test_chu_liu_edmonds_against_networkx(seed):
    rng, size = np.random.default_rng(seed), seed % 9 + 2
    arcs, roots = rng.normal(size=(size, size)), rng.normal(size=size)

    def best_under(root):
        graph = networkx.DiGraph()
        graph.add_weighted_edges_from(
            (h, d, arcs[d, h] + 10) for d, h in np.ndindex(size, size) if d not in (h, root)
        )
        return roots[root] + sum(arcs[d, h] for h, d in networkx.maximum_spanning_arborescence(graph).edges)

    heads = chu_liu_edmonds(arcs, roots)
    assert is_tree(heads)
    assert score(heads, arcs, roots) == pytest.approx(max(map(best_under, range(size))))
