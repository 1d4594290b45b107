import random
from dataclasses import replace

import pytest

import hypotaxis
from hypotaxis import Document, Edu, InputError
from hypotaxis.document import nodes
from hypotaxis.document.alignment import move_onto
from hypotaxis.document.conversions import contiguous_nodes, lift_crossing
from hypotaxis.document.schemes import coarse_class
from tests.support import arcs, deep_tree, random_tree, story


@pytest.mark.parametrize("seed", range(40))
def test_arcs_and_constituents_determine_each_other(seed):
    document = random_tree(seed, forest=seed % 2)
    bare = replace(document, edus=tuple(Edu(*edu.span) for edu in document.edus))
    assert hypotaxis.from_constituents(bare, document.constituents()) == document


@pytest.mark.parametrize("seed", range(40))
def test_binarising_keeps_every_constituent_and_adds_only_binary_ones(seed):
    document = random_tree(seed)
    before, after = (nodes.walk(d.constituents()) for d in (document, hypotaxis.binarize(document)))
    assert {len(node.children) for node in after} <= {0, 2}
    assert {(n.first, n.last) for n in before} <= {(n.first, n.last) for n in after}


def test_the_three_dependency_schemes():
    member = (1, "joint-list", "nucleus", 0)
    edus = (
        Edu(0, 1, order=0),
        Edu(2, 3, 0, "causal-cause", "satellite", 0),
        Edu(4, 5, *member),
        Edu(6, 7, *member),
    )
    document = Document("X A B C", edus=edus)
    chain, hirao = (hypotaxis.to_dependencies(document, scheme) for scheme in ("chain", "hirao"))
    assert [edu.head for edu in chain.edus] == [None, 0, 1, 2]
    assert [(edu.head, edu.relation) for edu in hirao.edus[1:]] == [(0, "causal-cause")] * 3
    assert hypotaxis.from_chain(chain) == document
    assert arcs(hypotaxis.binarize(document)) == arcs(chain)


@pytest.mark.parametrize("seed", range(60))
def test_lifting_leaves_no_crossing_arc(seed):
    rng = random.Random(seed)
    order = rng.sample(range(8), 8)
    heads = [None] * 8
    for place, node in enumerate(order[1:], 1):
        heads[node] = rng.choice(order[:place])
    spans = [sorted((node, 8 if head is None else head)) for node, head in enumerate(lift_crossing(heads))]
    assert not any(a < c < b < d for a, b in spans for c, d in spans)
    edus = [Edu(2 * i, 2 * i + 1, head, "r") for i, head in enumerate(heads)]
    assert nodes.first_gap(contiguous_nodes(edus)) is None


def test_crossing_arcs_are_held_but_have_no_constituents():
    document = Document("a b c", edus=(Edu(0, 1, 2, "r"), Edu(2, 3, order=0), Edu(4, 5, 1, "r")))
    with pytest.raises(InputError, match="crossing"):
        document.constituents()


@pytest.mark.parametrize(
    ("edus", "message"),
    [
        ((Edu(0, 1, 1), Edu(2, 3, 0)), "cycle"),
        ((Edu(0, 1, 5),), "head 5"),
        ((Edu(0, 9),), "outside"),
        ((Edu(0, 3), Edu(2, 3)), "overlap"),
    ],
)
def test_a_bad_document_cannot_be_built(edus, message):
    with pytest.raises(InputError, match=message):
        Document("a b", edus=edus)


def test_a_deep_tree_needs_no_recursion():
    assert len(nodes.walk(hypotaxis.binarize(deep_tree()).constituents())) == 3001


def test_annotation_moves_onto_a_text_that_is_spaced_differently():
    document = story(1)
    moved = move_onto(document, document.text.replace(".", " .").replace(" ", "  "))
    assert moved.edus[1].text.endswith("  .")
    assert move_onto(moved, document.text) == document


@pytest.mark.parametrize(
    ("label", "scheme", "expected"),
    [
        ("joint-list", "gum", "joint"),
        ("same-unit", "gum", "same-unit"),
        ("elaboration-object-attribute-e", "rstdt", "elaboration"),
        ("Consequence-n-e", "rstdt", "cause"),
        ("bg-goal", "scidtb", "background"),
        ("manner-means", "scidtb", "manner-means"),
        ("e-elaboration", "custom", "e-elaboration"),
    ],
)
def test_coarse_classes(label, scheme, expected):
    assert coarse_class(label, scheme) == expected
