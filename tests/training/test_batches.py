"""What the learner asks of its network, and what it makes of the answers."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from hypotaxis import Document, Edu
from hypotaxis.model.lessons import IGNORED, Decision, decide
from hypotaxis.model.system import Request
from hypotaxis.recipes import load_recipe
from hypotaxis.training.batches import make_batch, make_example
from hypotaxis.training.learner import JointLearner
from hypotaxis.training.losses import batch_loss, gold_loss, taught_loss
from tests.support import story


@pytest.fixture(scope="module")
def learner(tiny_settings):
    recipe = load_recipe("default", [*tiny_settings("default"), "word_dropout=0", "window_variety=1"])
    learner = JointLearner(recipe, [story(1), replace(story(2), relations=None), story(3), story(4)])
    learner.network.eval()
    return learner


@torch.no_grad()
def decisions(learner, examples):
    """From subwords to scores, through the convolution, which could look across a document's edge."""
    random = np.random.default_rng(0)
    batch = make_batch(examples, learner.model.subwords, learner.recipe, random)
    lessons = [replace(lesson, seed=0) for lesson in learner.lessons(batch, random)[0]]
    return batch, [
        decide(learner.learners, *pair) for pair in zip(lessons, (e.targets for e in examples), strict=True)
    ]


def test_documents_in_a_batch_do_not_see_each_other(learner):
    batch, together = decisions(learner, learner.corpora[0])
    assert batch.mask is not None and "senses" in together[0].keys() - together[1].keys()
    for example, found in zip(learner.corpora[0], together, strict=True):
        (alone,) = decisions(learner, [example])[1]
        assert found.keys() == alone.keys()
        for name in alone:
            assert torch.allclose(found[name].scores, alone[name].scores, atol=1e-4), name


def test_training_scores_what_parsing_does(learner):
    (found,) = decisions(learner, learner.corpora[0][:1])[1]
    parsed = learner.system().start(story(1), Request())
    for name, tags in parsed.read.tags.items():
        assert tags == pytest.approx(found[name].scores.numpy(), abs=1e-4)


@pytest.mark.parametrize(("text", "cut", "words"), [("Itrained so", 2, 2), ("下雨了我们走", 3, 6)])
def test_gold_edus_never_cut_a_word(learner, text, cut, words):
    edus = (Edu(0, cut, order=0), Edu(cut, len(text), 0, "causal-cause", "satellite", 0))
    model = learner.model
    example = make_example(Document(text, edus=edus), model.settings, model.subwords, learner.learners)
    assert example.words.forms == learner.system().start(Document(text), Request()).words.forms
    assert len(example.words) == words
    assert (
        batch_loss({n: gold_loss(d) for n, d in own.items()} for own in decisions(learner, [example])[1]) > 0
    )


def test_a_student_that_agrees_with_its_teachers_has_no_loss(learner):
    for name, own in decisions(learner, learner.corpora[0][:1])[1][0].items():
        assert taught_loss(own, [own, own]).weighted_sum == pytest.approx(0, abs=1e-3)
        if own.scores.shape[1] > 1:
            other = replace(own, scores=own.scores.index_fill(1, torch.tensor(0), 5.0))
            assert taught_loss(own, [own, other]).weighted_sum > 1e-3, name


def test_the_loss_is_the_mean_over_the_batchs_answered_questions():
    scores, right = torch.randn(5, 3), np.array([0, IGNORED, 2, 1, 1])
    parts = [{"a": gold_loss(Decision(scores[rows], right[rows], 2.0))} for rows in (slice(2), slice(2, 5))]
    assert batch_loss(parts) == pytest.approx(
        2 * torch.nn.functional.cross_entropy(scores, torch.tensor(right)).item()
    )
    either = gold_loss(Decision(scores[:1], np.array([[True, False, True]]), 1.0))
    assert either.weighted_sum == pytest.approx(-scores[0].softmax(0)[[0, 2]].sum().log().item(), abs=1e-5)
