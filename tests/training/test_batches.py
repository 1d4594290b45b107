"""A batch of several documents asks and answers what its documents would alone."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from hypotaxis.model.heads import tensors
from hypotaxis.recipes import load_recipe
from hypotaxis.training.joint import batches
from hypotaxis.training.joint.examples import IGNORED
from hypotaxis.training.joint.forward import head_scores
from hypotaxis.training.joint.learner import JointLearner
from hypotaxis.training.joint.losses import taught_loss
from tests.support import story


@pytest.fixture
def learner(tiny_settings, monkeypatch):
    for noise in (
        "WITHOUT_PARAGRAPHS",
        "SPACED_TOKENS",
        "LOWER_CASE",
        "WRONG_SENTENCE_BREAK",
        "UNMARKED_CONNECTIVE",
    ):
        monkeypatch.setattr(batches, f"_{noise}", 0)
    recipe = load_recipe("default", [*tiny_settings("default"), "word_dropout=0", "window_variety=1"])
    documents = [story(1), replace(story(2), relations=None), story(3), story(4)]
    learner = JointLearner(recipe, documents)
    learner.network.eval()
    return learner


def run(learner, indices):
    """The batch and its scores. Word states skip the convolution, which looks across a document's edge."""
    maker = batches.BatchMaker(learner.subwords, learner.recipe, learner.examples, [])
    batch = maker(batches.Draw(indices, True, 0))
    inputs, reader = tensors(batch.arrays), learner.network.reader
    subwords = reader.encode(inputs["ids"], inputs.get("mask")).unflatten(0, inputs["ids"].shape)
    states = reader.project(subwords[inputs["word_windows"], inputs["word_places"]])
    return inputs, head_scores(learner.network, states, inputs, batch.lengths)


def answered(inputs, scores):
    """Each span's probability of its right split, and each EDU's of its head."""
    spans = inputs["splits"][:, [0, 2]][np.unique(inputs["split_spans"], return_index=True)[1]]
    first = torch.searchsorted(inputs["unit_documents"], inputs["unit_documents"])
    right = scores["best_splits"].softmax(1).gather(1, inputs["best_splits"][:, None])[:, 0]
    splits = {
        (int(inputs["unit_documents"][a]), int(a - first[a]), int(b - first[a])): float(p)
        for (a, b), p in zip(spans, right, strict=True)
    }
    return splits, scores["parents"].softmax(1).gather(1, inputs["parents"][:, None])


@torch.no_grad()
def test_documents_in_a_batch_do_not_see_each_other(learner):
    inputs, together = run(learner, [0, 1, 2, 3])
    apart = [run(learner, [index]) for index in range(4)]
    assert "mask" in inputs
    for name in together.keys() - {"best_splits", "parents"}:
        expected = torch.cat([scores[name] for _, scores in apart if name in scores])
        assert torch.allclose(together[name], expected, atol=1e-4), name
    splits, parents = answered(inputs, together)
    alone = [answered(*pair) for pair in apart]
    assert torch.allclose(parents, torch.cat([own for _, own in alone]), atol=1e-4)
    own_splits = {(index, *key[1:]): p for index, (own, _) in enumerate(alone) for key, p in own.items()}
    shared = splits.keys() & own_splits.keys()
    assert {key[0] for key in shared} == {0, 1, 2, 3}
    assert [splits[key] for key in shared] == pytest.approx([own_splits[key] for key in shared], abs=1e-4)


@torch.no_grad()
def test_a_student_that_agrees_with_its_teachers_has_no_loss(learner):
    inputs, scores = run(learner, [0, 2])
    inputs["parents"][:] = IGNORED
    assert taught_loss(scores, [scores, scores], inputs) == pytest.approx(0, abs=1e-4)
    for name in scores.keys() - {"parents", "inserted"}:
        other = scores | {name: scores[name] + torch.randn_like(scores[name])}
        assert taught_loss(scores, [scores, other], inputs) > 1e-3, name
