import random
from dataclasses import replace
from itertools import product

import pytest
from sklearn import metrics

import hypotaxis
from hypotaxis import Document, Edu, InputError, Relation, compare, evaluate
from hypotaxis.document import nodes
from hypotaxis.document.alignment import move_onto
from hypotaxis.document.schemes import SENSE_CLASSES
from tests.support import random_tree, story


def rival(document, seed):
    """Another tree over the same EDUs."""
    return hypotaxis.from_constituents(document, random_tree(seed, len(document.edus)).constituents())


def test_a_worked_example():
    text = "a b c"
    gold = (
        Edu(0, 1, order=0),
        Edu(2, 3, 0, "causal-cause", "satellite", 0),
        Edu(4, 5, 0, "joint-list", "nucleus", 1),
    )
    other = (
        Edu(0, 1, order=0),
        Edu(2, 3, 0, "causal-result", "satellite", 0),
        Edu(4, 5, 1, "joint-list", "nucleus", 0),
    )
    sides = [Document(text, edus=gold)], [Document(text, edus=other)]
    scores = evaluate(*sides, by=["length", "relation"], confusion=True)
    assert scores["parseval"] == {"span": 50, "nuclearity": 0, "relation": 0, "full": 0}
    assert scores["attachment"] == {"uas": 66.67, "las": 66.67}
    assert evaluate(*sides, labels="fine")["attachment"]["las"] == 33.33
    assert scores["by"]["length"]["2"] == {"uas": 0, "las": 0, "gold": 1}
    assert scores["confusion"]["tree"]["causal"] == {"causal": 1}


@pytest.mark.parametrize("seed", range(20))
def test_the_two_parsevals_against_counted_brackets(seed):
    gold = random_tree(seed, 9)
    other = rival(gold, seed + 100)
    brackets = [
        {(n.first, n.last) for n in nodes.walk(hypotaxis.binarize(d).constituents()) if n.children}
        for d in (gold, other)
    ]
    shared = len(brackets[0] & brackets[1])
    assert evaluate([gold], [other])["parseval"]["span"] == pytest.approx(100 * shared / 8, abs=0.01)
    assert evaluate([gold], [other], parseval="rst")["parseval"]["span"] == pytest.approx(
        100 * (8 + shared) / 16, abs=0.01
    )


def test_macro_averages_over_documents():
    gold = [random_tree(1, 3), random_tree(2, 12)]
    other = [rival(document, 7) for document in gold]
    each = [evaluate([a], [b])["parseval"]["span"] for a, b in zip(gold, other, strict=True)]
    assert evaluate(gold, other, average="macro")["parseval"]["span"] == pytest.approx(
        sum(each) / 2, abs=0.01
    )


def test_tokenisation_does_not_matter_but_units_do():
    gold = story(5)
    scores = evaluate([gold], [move_onto(gold, gold.text.replace(".", " ."))], by=["genre"])
    assert (
        scores["parseval"]["full"]
        == scores["end_to_end"]["exact"]
        == scores["by"]["genre"]["b"]["connectives"]["f1"]
        == 100
    )
    sentences = evaluate([gold], [replace(gold, edus=tuple(Edu(*span) for span in gold.sentences))])[
        "segmentation"
    ]
    assert (sentences["precision"], sentences["recall"], sentences["internal_f1"]) == (100, 50, 0)


def with_senses(senses):
    relations = (
        Relation("implicit", ((i, i + 1),), ((i + 1, i + 2),), tuple(own)) for i, own in enumerate(senses)
    )
    return [Document("x" * (len(senses) + 1), relations=tuple(relations))]


@pytest.mark.parametrize("seed", range(10))
def test_sense_metrics_against_scikit_learn(seed):
    rng = random.Random(seed)
    gold = [rng.sample(SENSE_CLASSES, rng.choice([1, 1, 2])) for _ in range(seed * 4 + 3)]
    guesses = rng.choices(SENSE_CLASSES, k=len(gold))
    references = [guess if guess in own else own[0] for guess, own in zip(guesses, gold, strict=True)]
    scores = evaluate(with_senses(gold), with_senses([[guess] for guess in guesses]))["implicit"]
    assert scores["accuracy"] == pytest.approx(100 * metrics.accuracy_score(references, guesses), abs=0.01)
    assert scores["macro_f1"] == pytest.approx(
        100 * metrics.f1_score(references, guesses, average="macro"), abs=0.01
    )
    by_class = [row["f1"] for row in scores["classes"].values()]
    assert by_class == pytest.approx(100 * metrics.f1_score(references, guesses, average=None), abs=0.01)


def test_levels_and_missing_relations():
    gold = with_senses([["Contingency.Cause.Reason"], ["Expansion.Exception"]])
    other = with_senses([["Contingency.Cause.Result"], ["Expansion.Conjunction"]])
    accuracies = [
        evaluate(gold, other, **how)["implicit"]["accuracy"]
        for how in ({}, {"level": 2}, {"level": 2, "classes": "pdtb3"})
    ]
    assert accuracies == [100, 50, 100]
    assert evaluate(gold, other)["end_to_end"] == {"exact": 100, "overlap": 100, "conll16": 0}
    assert evaluate(gold, [replace(other[0], relations=other[0].relations[:1])])["implicit"]["accuracy"] == 50


def test_unpaired_and_differing_documents_are_named():
    with pytest.raises(InputError, match="story2: no predicted"):
        evaluate([story(1), story(2)], [story(1)])
    with pytest.raises(InputError, match="story1: the texts differ"):
        evaluate([story(1)], [replace(story(2), id="story1")])


def test_a_prediction_without_a_tree_is_not_left_out():
    bare = replace(story(2), edus=tuple(Edu(*edu.span) for edu in story(2).edus))
    with pytest.raises(InputError, match="story2: the prediction has no tree"):
        evaluate([story(1), story(2)], [story(1), bare])


def test_the_randomisation_test_against_every_swap():
    gold = [random_tree(seed, 8) for seed in range(6)]
    a, b = [rival(d, 50 + i) for i, d in enumerate(gold)], [*gold[:2], *(rival(d, 70) for d in gold[2:])]
    gaps = [
        round((evaluate([g], [y])["attachment"]["uas"] - evaluate([g], [x])["attachment"]["uas"]) / 12.5)
        for g, x, y in zip(gold, a, b, strict=True)
    ]
    sums = [
        abs(sum(s * gap for s, gap in zip(signs, gaps, strict=True))) for signs in product((1, -1), repeat=6)
    ]
    result = compare(gold, a, b)["attachment"]["uas"]
    assert result["p"] == pytest.approx(sum(total >= abs(sum(gaps)) for total in sums) / 64, abs=0.03)
    assert result["interval"][0] < result["difference"] < result["interval"][1]
    assert compare(gold, a, b, trials=50) == compare(gold, a, b, trials=50)
    assert compare(gold, a, a, trials=50)["parseval"]["full"]["p"] == 1
