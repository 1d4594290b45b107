import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import hypotaxis
from hypotaxis import ModelError, UsageError
from hypotaxis.model.folder import open_model
from hypotaxis.model.migrations import _TABLE_OF
from hypotaxis.model.parser import load, read_settings
from hypotaxis.model.segments.inputs import CONTEXT, UnitsInOrder
from hypotaxis.model.system import Request
from hypotaxis.model.tasks import TASKS
from hypotaxis.recipes import load_recipe, recipe_keys
from hypotaxis.registry import SYSTEMS, recipe_class
from hypotaxis.training.corpora import open_corpora
from hypotaxis.training.learner import JointLearner
from hypotaxis.training.run import train
from tests.support import ORCHARD, assert_sound, run, story
from tests.training.questions import Questions

UNSEEN = [story(seed) for seed in range(100, 110)]


def scores_of(folder, keep):
    return hypotaxis.evaluate(UNSEEN, hypotaxis.load(folder).parse_many(UNSEEN, keep=keep))


def test_the_command_trains_a_joint_model_that_works(workshop, tiny_settings, tmp_path):
    settings = [part for setting in tiny_settings("default") for part in ("--set", setting)]
    result = run("train", "default", "--corpus", workshop / "corpus", "-o", tmp_path, "--seed", 2, *settings)
    assert result.returncode == 0, result.stderr
    assert "Limits" in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert load_recipe(str(tmp_path / "recipe.toml")).training.seed == 2
    scores = scores_of(tmp_path, None)
    assert min(scores["segmentation"]["f1"], scores["attachment"]["las"], scores["connectives"]["f1"]) > 80
    assert_sound(hypotaxis.load(tmp_path).parse(ORCHARD), ORCHARD)


def test_layers_above_those_that_the_heads_read_are_dropped(train_tiny, tmp_path):
    train_tiny("default", tmp_path, "layers=[0, 1]", "epochs=1")
    assert json.loads((tmp_path / "encoder.json").read_bytes())["num_hidden_layers"] == 1
    learner = JointLearner(load_recipe("default", [f"start_from={tmp_path}", "window=48"]), [story(1)])
    assert_sound(learner.system().parse(story(1), Request()), story(1).text)


def test_a_new_task_takes_one_module_and_one_line(train_tiny, tmp_path):
    def asking(seed):
        """Its "when" clauses end in question marks."""
        text = re.sub(r"(when [^.]*)\.", r"\1?", story(seed).text)
        return replace(story(seed), text=text, relations=None)

    for split, seeds in {"train": range(24), "dev": range(24, 30)}.items():
        hypotaxis.write(map(asking, seeds), tmp_path / "corpus" / split, "json")
    TASKS.append(Questions)
    try:
        train_tiny("default", tmp_path / "model", "epochs=8", corpus=tmp_path / "corpus")
        parsed = list(
            hypotaxis.load(tmp_path / "model").parse_many(map(asking, range(100, 106)), keep="edus")
        )
    finally:
        TASKS.remove(Questions)
    expected = [[i for i, edu in enumerate(document.edus) if edu.text[-1] == "?"] for document in parsed]
    assert [document.meta["questions"] for document in parsed] == expected and any(expected)
    stages = open_model(tmp_path / "model").manifest.stages
    assert stages == ["reader", "units", "context", "splits", "labels", "kinship", "asking"]


def test_several_corpora_and_a_label_set_of_ones_own(tiny_settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, seeds in {"a/train": range(3), "a/dev": [3], "b/train": range(4, 6)}.items():
        hypotaxis.write(map(story, seeds), tmp_path / name, "json")
    Path("mine.toml").write_text(
        'name = "mine"\n[labels]\ncausal-cause = {coarse = "why", gloss = "explains"}'
    )
    Path("r.toml").write_text('system = "joint"\n[[corpora]]\npath = "a"\n[[corpora]]\npath = "b"\n')
    recipe = load_recipe(
        "r.toml", [*tiny_settings("default"), "epochs=1", "label_set=mine.toml", "language=de"]
    )
    corpus = open_corpora(recipe, tmp_path)
    assert {document.id for document in corpus.split("train")} >= {"story0", "story4"}
    train(recipe, corpus, tmp_path / "model", print)
    Path("mine.toml").unlink()
    settings, _ = read_settings(open_model("model"))
    assert (settings.language.tag, settings.language.paired_connectives) == ("de", ())
    assert settings.label_set.coarse_class("causal-cause") == "why"
    assert settings.label_set.labels["joint-sequence"].nuclearity == "nucleus"
    assert load_recipe("model/recipe.toml") == recipe
    assert hypotaxis.load("model").parse(ORCHARD).scheme == "mine"
    assert "causal-cause            explains X" in run("labels", "--model", "model").stdout


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_key_has_one_table_and_the_migration_agrees(system):
    kind = recipe_class(system)
    tables = [field.annotation for field in kind.model_fields.values()]
    keys = [key for table in tables for key in getattr(table, "model_fields", ())]
    assert len(keys) == len(set(keys))
    assert all(_TABLE_OF.get(key, table) == table for key, table in recipe_keys(kind).items())


def test_a_missing_device_or_encoder(train_tiny, tmp_path):
    with pytest.raises(UsageError, match="no device 'abacus'"):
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
    bundled = load(open_model("default"), 1)
    learner = JointLearner(load_recipe("default", ["start_from=default"]), [story(1)])
    recovered = learner.system()
    for text in ("Short.", ORCHARD, ORCHARD * 5):
        exported, own = (
            system.start(hypotaxis.Document(text), Request()).read.states for system in (bundled, recovered)
        )
        assert np.corrcoef(exported.ravel(), own.ravel())[0, 1] > 0.98
    for length in (1, 3, 50):
        units = np.random.default_rng(length).normal(size=(length, bundled.settings.width)).astype(np.float32)
        exported, own = (system.runner.run(CONTEXT, UnitsInOrder(units)) for system in (bundled, recovered))
        assert exported.states == pytest.approx(own.states, abs=1e-3)
    assert (
        hypotaxis.evaluate([story(1)], [learner.system().parse(story(1), Request())])["attachment"]["las"]
        > 60
    )


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["epoch=2"], "Did you mean `epochs`"),
        (["epochs=-1"], "`training.epochs`"),
        (["epochs=0"], "only when `unlabelled`"),
        (["format=3"], "too new"),
        (["heads.epochs=2"], "under .training"),
    ],
)
def test_a_bad_recipe(overrides, message):
    with pytest.raises(UsageError, match=message):
        load_recipe("default", overrides)


def test_a_recipe_saved_on_windows(tmp_path):
    (tmp_path / "r.toml").write_bytes(b'\xef\xbb\xbfsystem = "mst"\r\nepochs = 3\r\n')
    assert load_recipe(str(tmp_path / "r.toml")).training.epochs == 3
