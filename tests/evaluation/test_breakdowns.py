import random
from dataclasses import replace

import pytest
from sklearn.metrics import cohen_kappa_score

import hypotaxis
from hypotaxis import Document, Edu, Relation, evaluate
from hypotaxis.document import nodes, spans
from hypotaxis.evaluation.relations import relations_right
from tests.evaluation.test_metrics import rival
from tests.support import NUCLEI, SATELLITES, random_tree


@pytest.mark.parametrize("seed", range(10))
def test_within_and_above_sentences_against_counted_brackets(seed):
    gold = random_tree(seed, 12)
    gold = replace(gold, sentences=spans.group([edu.span for edu in gold.edus], (4, 8)))
    other = replace(rival(gold, seed + 100), sentences=None)
    scores = evaluate([gold], [other])
    for name, is_above in (("within_sentences", False), ("above_sentences", True)):
        expected, found = (
            {
                (n.first, n.last)
                for n in nodes.walk(hypotaxis.binarize(d).constituents())
                if n.children and (n.first // 4 != n.last // 4) == is_above
            }
            for d in (gold, other)
        )
        assert scores[name]["gold"] == len(expected)
        assert scores[name]["span"] == pytest.approx(
            200 * len(expected & found) / (len(expected) + len(found)), abs=0.01
        )
    right = sum(
        scores[name]["full_recall"] * scores[name]["gold"] for name in ("within_sentences", "above_sentences")
    )
    assert right / 11 == pytest.approx(scores["parseval"]["full"], abs=0.02)
    roots = {[edu.head for edu in d.edus].index(None) // 4 for d in (gold, other)}
    assert scores["root"] == {"right_sentence": 100 * (len(roots) == 1), "documents": 1}
    assert "root" not in evaluate([other], [gold])


@pytest.mark.parametrize("seed", range(10))
def test_boundary_kappa_against_scikit_learn(seed):
    rng = random.Random(seed)
    text, words = spans.join(["猫"] * 40, "") if seed % 2 else spans.join(["word,"] * 40)
    first = [rng.random() < 0.3 for _ in words[1:]]
    second = [cut != (rng.random() < 0.2) for cut in first]
    sides = (
        [
            Document(
                text,
                edus=tuple(Edu(*s) for s in spans.group(words, (i for i, cut in enumerate(own, 1) if cut))),
            )
        ]
        for own in (first, second)
    )
    assert evaluate(*sides, agreement=True)["agreement"] == {
        "boundary_kappa": pytest.approx(100 * cohen_kappa_score(first, second), abs=0.01),
        "places": 39,
    }


@pytest.mark.parametrize("seed", range(10))
def test_label_kappa_against_scikit_learn(seed):
    rng, gold = random.Random(seed), random_tree(seed, 40)
    other = gold if seed % 2 else rival(gold, seed + 100)
    edus = (
        replace(e, relation=e.relation and rng.choice([e.relation, *SATELLITES, *NUCLEI])) for e in other.edus
    )
    other = replace(other, edus=tuple(edus))
    shared = [
        (a.relation, b.relation)
        for a, b in zip(gold.edus, other.edus, strict=True)
        if a.head == b.head and a.relation
    ]
    scores = evaluate([gold], [other], agreement=True, labels="fine")["agreement"]
    assert scores["shared_arcs"] == len(shared)
    assert scores["label_kappa"] == pytest.approx(
        100 * cohen_kappa_score(*zip(*shared, strict=True)), abs=0.01
    )


def test_overall_confidence_is_scored_on_type_class_and_overlap():
    cause = Relation("explicit", ((0, 3),), ((4, 7),), ("Contingency.Cause.Reason",))
    guesses = (
        replace(cause, arg1=((2, 3),), senses=("Contingency.Condition",), overall_confidence=0.9),
        replace(cause, type="implicit", overall_confidence=0.9),
        replace(cause, senses=("Temporal.Synchronous",), overall_confidence=0.2),
        replace(cause, arg2=((8, 9),), overall_confidence=0.2),
    )
    gold, predicted = (Document("a b c d e", relations=own) for own in ((cause,), guesses))
    assert relations_right(gold, predicted) == [True, False, False, False]
    scores = evaluate([gold], [hypotaxis.from_dict(hypotaxis.to_dict(predicted))], by=["overall_confidence"])
    assert scores["relation_calibration"] == {"error": 30}
    assert scores["by"]["overall_confidence"]["90-100"] == {"confidence": 90, "right": 50, "relations": 2}
    assert "relation_calibration" not in evaluate([gold], [gold])
