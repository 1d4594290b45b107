import importlib.util
import json
from dataclasses import replace

import numpy as np
import pytest

import hypotaxis
from hypotaxis import Edu, InputError, ModelError, UsageError
from hypotaxis.config.recipe import load_recipe, packaged_recipes
from hypotaxis.features.tagging import tag
from hypotaxis.features.vectors import load_vectors
from hypotaxis.nn.bridge import TorchScorer
from hypotaxis.runtime.folder import open_model
from hypotaxis.systems.base import Request
from hypotaxis.systems.joint import loading
from hypotaxis.training.joint.learner import JointLearner
from tests.support import ORCHARD, assert_sound, deep_tree, random_tree, run, story

UNSEEN = [story(seed) for seed in range(100, 110)]


def recipes(paper):
    return [name for name in packaged_recipes() if name.startswith(paper)]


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


@pytest.mark.parametrize("recipe", recipes("jia2018"))
def test_each_dependency_parser_learns(recipe, train_tiny, tmp_path):
    train_tiny(recipe, tmp_path / "model")
    assert scores_of(tmp_path / "model", "edus")["attachment"]["las"] > 80
    parsed = hypotaxis.load(tmp_path / "model").parse(ORCHARD)
    assert len(parsed.constituents()) == 1 and len(parsed.edus) > 5
    hypotaxis.write(parsed, tmp_path / "orchard.dis")


@pytest.mark.parametrize("recipe", recipes("dai2018"))
def test_each_sense_classifier_learns(recipe, train_tiny, tmp_path):
    train_tiny(recipe, tmp_path)
    scores = scores_of(tmp_path, "arguments")
    assert scores["implicit"]["accuracy"] > 90 and "parseval" not in scores
    assert not load_recipe(recipe).alpha or scores["explicit"]["accuracy"] > 80


def test_sense_options_and_the_vote(train_tiny, tmp_path):
    train_tiny("dai2018/untied", tmp_path / "binary", "one_versus_all=Temporal")
    assert {
        r.senses for r in hypotaxis.load(tmp_path / "binary").parse(story(1), keep="arguments").relations
    } <= {(), ("Temporal",)}
    for seed in (1, 2):
        train_tiny("dai2018/crf", tmp_path / str(seed), "level=2", f"seed={seed}")
    parsed = hypotaxis.load([tmp_path / "1", tmp_path / "2", tmp_path / "1"]).parse(ORCHARD)
    first = hypotaxis.load(tmp_path / "1").parse(ORCHARD)
    assert [r.senses for r in parsed.relations] == [r.senses for r in first.relations]
    assert {sense.count(".") for r in parsed.relations for sense in r.senses} == {1}


def test_mst_refuses_past_its_limit_and_has_a_second_decoder(train_tiny, tmp_path):
    train_tiny("jia2018/mst", tmp_path, "decoder=chu-liu-edmonds", "labels=coarse")
    assert scores_of(tmp_path, "edus")["attachment"]["las"] > 80
    with pytest.raises(InputError, match="1,000"):
        hypotaxis.load(tmp_path).parse(deep_tree(), keep="edus")


def test_crossing_trees_and_forests_are_counted(train_tiny, tmp_path):
    crossing = hypotaxis.Document(
        "a b c", "x", edus=(Edu(0, 1, 2, "r"), Edu(2, 3, order=0), Edu(4, 5, 1, "r"))
    )
    hypotaxis.write([crossing, random_tree(1, 6, forest=True)], tmp_path / "data" / "train", "json")
    hypotaxis.write([story(1)], tmp_path / "data" / "dev", "json")
    lines = []
    train_tiny("jia2018/perceptron", tmp_path / "model", log=lines.append, corpus=tmp_path / "data")
    assert any(line.startswith("1 training trees are non-projective") for line in lines)
    assert any(line.startswith("1 training documents are forests") for line in lines)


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


def test_a_missing_pipeline_names_its_install_command():
    with pytest.raises(ModelError, match="python -m spacy download en_absent"):
        tag("Some text.", "en_absent")


@pytest.mark.parametrize("header", ["", "2 3\n"])
def test_glove_and_word2vec_files(header, tmp_path):
    (tmp_path / "vectors.txt").write_text(f"{header}cat 1 2 3\n. . 4 5 6\n")
    assert load_vectors("", str(tmp_path / "vectors.txt")).lookup(["Cat", ". ."]).tolist() == [
        [1, 2, 3],
        [4, 5, 6],
    ]


@pytest.mark.skipif(
    importlib.util.find_spec("en_core_web_md") is None, reason="en_core_web_md is not installed"
)
def test_the_packaged_recipes_pipeline(train_tiny, tmp_path):
    tagged = tag("Ada slept.\n\nShe woke in Paris.", "en_core_web_md")
    assert (tagged.tags[1], tagged.entities[-2]) == ("VBD", "GPE")
    train_tiny("jia2018/refined", tmp_path, "pipeline=en_core_web_md")
    assert scores_of(tmp_path, "edus")["attachment"]["las"] > 80
