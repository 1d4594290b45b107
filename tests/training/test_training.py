import json
from dataclasses import replace

import numpy as np
import pytest

import hypotaxis
from hypotaxis import ModelError, UsageError
from hypotaxis.model.folder import open_model
from hypotaxis.model.system import Request
from hypotaxis.nn.bridge import TorchScorer
from hypotaxis.recipes import load_recipe
from hypotaxis.systems.joint import loading
from hypotaxis.training.joint.learner import JointLearner
from tests.support import ORCHARD, assert_sound, run, story

UNSEEN = [story(seed) for seed in range(100, 110)]


def scores_of(folder, keep):
    return hypotaxis.evaluate(UNSEEN, hypotaxis.load(folder).parse_many(UNSEEN, keep=keep))


def test_the_command_trains_a_joint_model_that_works(workshop, tiny_settings, tmp_path):
    settings = [part for setting in tiny_settings("default") for part in ("--set", setting)]
    result = run("train", "default", "--corpus", workshop / "corpus", "-o", tmp_path, "--seed", 2, *settings)
    assert result.returncode == 0, result.stderr
    assert "Limits" in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert load_recipe(str(tmp_path / "recipe.toml")).seed == 2
    scores = scores_of(tmp_path, None)
    assert min(scores["segmentation"]["f1"], scores["attachment"]["las"], scores["connectives"]["f1"]) > 80
    assert_sound(hypotaxis.load(tmp_path).parse(ORCHARD), ORCHARD)


def test_a_missing_device_or_encoder(train_tiny, tmp_path):
    with pytest.raises(UsageError, match="device=cpu"):
        train_tiny("default", tmp_path, "device=abacus")
    with pytest.raises(ModelError, match="cannot load the encoder"):
        train_tiny("default", tmp_path, f"encoder={tmp_path}")


@pytest.mark.parametrize(
    "recipe", ["default", "jia2018/refined", "jia2018/perceptron", "jia2018/mst", "dai2018/crf"]
)
def test_a_resumed_run_equals_an_unbroken_one(recipe, train_tiny, tmp_path):
    def interrupt(line):
        if line.startswith("epoch 1"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_tiny(recipe, tmp_path / "broken", "epochs=3", log=interrupt)
    with pytest.raises(UsageError, match="another recipe"):
        train_tiny(recipe, tmp_path / "broken", "epochs=4")
    records = []
    for name in ("broken", "whole"):
        train_tiny(recipe, tmp_path / name, "epochs=3")
        records.append(
            (
                json.loads((tmp_path / name / "scores.json").read_bytes())["training"]["epochs"],
                open_model(tmp_path / name).fingerprint,
            )
        )
    assert records[0] == records[1]


def test_starting_from_the_bundled_model_recovers_it_and_its_export_matches_torch():
    bundled = loading.load(open_model("default"), 1)
    learner = JointLearner(load_recipe("default", ["start_from=default"]), [story(1)])
    recovered = replace(bundled, scorer=TorchScorer(learner.network))
    for text in ("Short.", ORCHARD, ORCHARD * 5):
        exported, own = (
            system.segment(hypotaxis.Document(text), Request()).read.states for system in (bundled, recovered)
        )
        assert np.corrcoef(exported.ravel(), own.ravel())[0, 1] > 0.98
    for length in (1, 3, 50):
        units = np.random.default_rng(length).normal(size=(length, bundled.settings.width)).astype(np.float32)
        assert bundled.scorer.run("context", units=units)[0] == pytest.approx(
            recovered.scorer.run("context", units=units)[0], abs=1e-3
        )
    assert (
        hypotaxis.evaluate([story(1)], [learner.system().parse(story(1), Request())])["attachment"]["las"]
        > 60
    )


@pytest.mark.parametrize(
    ("overrides", "message"),
    [(["epoch=2"], "Did you mean `epochs`"), (["epochs=0"], "`epochs`"), (["format=2"], "too new")],
)
def test_a_bad_recipe(overrides, message):
    with pytest.raises(UsageError, match=message):
        load_recipe("default", overrides)


def test_a_recipe_saved_on_windows(tmp_path):
    (tmp_path / "r.toml").write_bytes(b'\xef\xbb\xbfsystem = "mst"\r\nepochs = 3\r\n')
    assert load_recipe(str(tmp_path / "r.toml")).epochs == 3
