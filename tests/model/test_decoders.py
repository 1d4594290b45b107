import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from hypotaxis.document.conversions import binarize
from hypotaxis.model.encoder.subwords import cover
from hypotaxis.model.logistic import fit_weights
from hypotaxis.model.threads.decode import modular_clusters
from hypotaxis.model.tree import decode
from hypotaxis.model.tree.confidence import arc_confidences, arc_features
from hypotaxis.model.tree.decode import split_top_down
from hypotaxis.model.tree.gold import gold_splits
from hypotaxis.model.tree.labels import Arcs, label_bottom_up
from tests.support import random_tree


@pytest.mark.parametrize("seed", range(40))
def test_gold_scores_decode_to_the_gold_tree(seed):
    document = random_tree(seed)
    gold = {(split.first, split.middle, split.last): split for split in gold_splits(document.edus)}
    labels = sorted({split.label for split in gold.values()}) or [("NS", "none")]

    def score_splits(splits):
        return np.array([9.0 * (tuple(row) in gold) for row in splits.tolist()])

    def score_labels(splits, heads):
        found = [gold[tuple(row)] for row in splits.tolist()]
        assert [split.heads for split in found] == list(map(tuple, heads.tolist()))
        return np.eye(len(labels))[[labels.index(s.label) for s in found]], np.array(
            [s.continues for s in found], float
        )

    flat = np.ones(len(document.edus), int)
    arcs = label_bottom_up(split_top_down(flat, flat, score_splits), flat, flat, labels, score_labels)
    assert arcs.heads.tolist() == [-1 if edu.head is None else edu.head for edu in document.edus]
    assert len(gold) == sum(edu.head is not None for edu in binarize(document).edus)


def _log_chance(levels):
    return sum(np.log(level.probabilities).sum() for level in levels)


def _every_tree(scores, first, last):
    """The log-probability of each binary tree."""
    if first == last:
        return [0.0]
    logs = log_softmax(scores[first, first:last, last])
    return [
        logs[middle - first] + left + right
        for middle in range(first, last)
        for left in _every_tree(scores, first, middle)
        for right in _every_tree(scores, middle + 1, last)
    ]


def test_detours_find_likelier_trees_and_enough_of_them_the_likeliest(monkeypatch):
    flat, tables = np.ones(7, int), np.random.default_rng(0).normal(size=(30, 7, 7, 7))

    def found(detours):
        scorers = (lambda splits, own=own: own[tuple(splits.T)] for own in tables)
        return np.array([_log_chance(split_top_down(flat, flat, own, detours)) for own in scorers])

    gains = found(1) - found(0)
    assert gains.min() > -1e-5 and gains.max() > 0.1
    monkeypatch.setattr(decode, "_RIVALS", 7)
    monkeypatch.setattr(decode, "_LEAST_ODDS", 0)
    assert found(7) == pytest.approx([max(_every_tree(own, 0, 6)) for own in tables], abs=1e-4)


def test_a_scorer_that_is_always_in_doubt_costs_nearly_linear_time():
    def cost(size):
        noise, scored = np.random.default_rng(0), []
        flat = np.ones(size, int)
        split_top_down(flat, flat, lambda own: scored.append(len(own)) or noise.normal(0, 0.1, len(own)))
        return sum(scored)

    assert cost(10_000) < 8 * cost(2_000)


def test_a_right_branching_scorer_costs_linear_time():
    def cost(size):
        scored = []
        split_top_down(
            np.ones(size, int),
            np.ones(size, int),
            lambda splits: scored.append(len(splits)) or -splits[:, 1].astype(float),
        )
        return sum(scored)

    assert cost(20_000) < 8 * cost(4_000)


@pytest.mark.parametrize("length", [1, 47, 48, 49, 100, 1001])
def test_windows_keep_each_subword_once_with_its_margin(length):
    windows = cover(length, 48, 8)
    assert [i for w in windows for i in range(w.keep_start, w.keep_end)] == list(range(length))
    for window in windows:
        assert window.end - window.start <= 48
        assert window.keep_start - window.start >= 8 or window.start == 0
        assert window.end - window.keep_end >= 8 or window.end == length


def test_calibration_weights_against_scikit_learn():
    rng = np.random.default_rng(1)
    features = rng.normal(size=(300, 4)).astype(np.float32)
    right = features[:, 0] + rng.normal(size=300) > 0
    expected = LogisticRegression(fit_intercept=False, tol=1e-8).fit(features, right).coef_[0]
    assert [*fit_weights([dict(zip("abcd", features.T, strict=True))], right).values()] == pytest.approx(
        expected, abs=1e-3
    )


@pytest.mark.parametrize("groups", [2, 3, 5])
def test_the_number_of_clusters_comes_from_the_data(groups):
    truth = np.arange(30) % groups
    noise = np.random.default_rng(groups).random((30, 30)) / 20
    found = modular_clusters((truth[:, None] == truth) + noise + noise.T)
    assert ((found[:, None] == found) == (truth[:, None] == truth)).all()


def test_confidence_can_tell_near_certainty_from_certainty():
    rng, count = np.random.default_rng(0), 4000
    doubts = rng.choice([1e-2, 1e-4], count)
    arcs = Arcs.unattached(count)
    arcs.heads[:], arcs.evidence["label"] = 0, np.log1p(-doubts)
    features = arc_features(arcs, np.zeros(count, np.float32), arcs.heads)
    chances = np.where(doubts > 1e-3, 0.6, 0.95)
    weights = fit_weights([features], rng.random(count) < chances)
    assert arc_confidences(features, weights) == pytest.approx(chances, abs=0.03)
