"""Further sets of heads on one encoder."""

import numpy as np
import pytest
import torch

import hypotaxis
from hypotaxis.model.folder import open_model
from hypotaxis.model.heads import learnt_weights
from hypotaxis.model.lessons import Lesson, decide
from hypotaxis.model.panel import is_in_panel
from hypotaxis.model.segments import task as segments
from hypotaxis.model.system import Request
from hypotaxis.model.weights import load_weights
from hypotaxis.recipes import load_recipe
from hypotaxis.training.batches import make_batch
from hypotaxis.training.learner import JointLearner
from tests.support import ORCHARD, assert_sound, story

ADAPTED = ("frozen_layers=1", "layers=[1, 2]", "adapter_rank=2", "panel=2")
STORIES = [story(seed) for seed in range(1, 5)]


@pytest.fixture
def learner(tiny_settings):
    torch.manual_seed(0)
    learner = JointLearner(load_recipe("accurate", [*tiny_settings("accurate"), *ADAPTED]), STORIES)
    learner.network.eval()
    return learner


def first_lessons(learner):
    random = np.random.default_rng(0)
    batch = make_batch(learner.corpora[0][:1], learner.model.subwords, learner.recipe, random)
    return batch.examples[0], [lesson for (lesson,) in learner.lessons(batch, random)]


@torch.no_grad()
def test_the_panel_has_half_the_vote_on_all_but_the_words_tags(learner):
    example, alone = first_lessons(learner)
    read = learner.system().start(STORIES[0], Request()).read
    tags = {name: torch.from_numpy(own) for name, own in read.tags.items()}
    together = Lesson(example.words, example.units, torch.from_numpy(read[:]), tags, learner.model.network, 0)
    for lesson in alone:
        lesson.seed = 0
    found, *seats = (decide(learner.learners, lesson, example.targets) for lesson in (together, *alone))
    for name in tags:
        assert torch.allclose(found.pop(name).scores, seats[0][name].scores, atol=5e-3)
    assert {"splits", "labels_by_heads", "edges", "senses"} <= found.keys()
    for name, decision in found.items():
        main, first, second = (seat[name].scores for seat in seats)
        assert torch.allclose(decision.scores, main / 2 + first / 4 + second / 4, atol=5e-3), name
        assert not torch.allclose(decision.scores, main, atol=5e-3), name


def test_a_members_mistakes_change_only_its_own_weights(learner):
    example, lessons = first_lessons(learner)
    sum(own.scores.sum() for own in decide(learner.learners, lessons[2], example.targets).values()).backward()
    moved = [
        name for name, weight in learnt_weights(learner.model.network).items() if weight.grad is not None
    ]
    assert moved and all(".panel.1." in name for name in moved)


def test_a_long_text_is_read_in_stretches(learner, monkeypatch):
    monkeypatch.setattr(segments, "_EDUS_IN_ORDER", 6)
    monkeypatch.setattr(segments, "_EDU_MARGIN", 1)
    assert_sound(learner.system().parse(hypotaxis.Document(ORCHARD * 5), Request()), ORCHARD * 5)


def test_going_on_from_a_model_keeps_its_panel(train_tiny, tmp_path):
    train_tiny("accurate", tmp_path / "first", *ADAPTED, "epochs=1")
    unchanged = "learning_rate=1e-9", "encoder_learning_rate=0", "epochs=1", "seed=2"
    train_tiny(
        "accurate", tmp_path / "next", *ADAPTED, "panel=0", f"start_from={tmp_path / 'first'}", *unchanged
    )
    first, later = (load_weights(open_model(tmp_path / name)) for name in ("first", "next"))
    assert first.keys() == later.keys() and any(map(is_in_panel, later))
    assert all(np.allclose(first[name], later[name], atol=1e-5) for name in first)
