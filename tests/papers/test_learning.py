import importlib.util

import pytest

import hypotaxis
from hypotaxis import Edu, InputError, ModelError
from hypotaxis.papers.tagging import tag
from hypotaxis.papers.vectors import load_vectors
from hypotaxis.recipes import load_recipe, packaged_recipes
from tests.support import ORCHARD, deep_tree, random_tree, story

UNSEEN = [story(seed) for seed in range(100, 110)]


def scores_of(folder, keep):
    return hypotaxis.evaluate(UNSEEN, hypotaxis.load(folder).parse_many(UNSEEN, keep=keep))


def recipes(paper):
    return [name for name in packaged_recipes() if name.startswith(paper)]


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
    assert not load_recipe(recipe).training.alpha or scores["explicit"]["accuracy"] > 80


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
