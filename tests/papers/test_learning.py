import importlib.util
from dataclasses import replace

import numpy as np
import pytest
from transformers import AutoModel, AutoTokenizer

import hypotaxis
from hypotaxis import Edu, InputError, ModelError
from hypotaxis.papers.states import load_states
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
    # Words reach the stack LSTM's classifier through three LSTMs. In so few steps it only learns them
    # at the full rate, and with few positions to lean on.
    changes = ("fine_positions=false", "decay=false") if recipe.endswith("stack-lstm") else ()
    train_tiny(recipe, tmp_path / "model", *changes)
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


def test_two_relations_on_one_boundary_get_different_senses(train_tiny, tmp_path):
    def doubled(seed):
        """Each explicit relation gets an implicit twin, as "and" does when it also means "then"."""
        document = story(seed)
        explicit = [r for r in document.relations if r.type == "explicit"]
        twins = [replace(r, type="implicit", connective=(), senses=("Expansion.Manner",)) for r in explicit]
        return replace(document, relations=(*explicit, *twins))

    for split, seeds in (("train", range(24)), ("dev", range(24, 30))):
        hypotaxis.write(map(doubled, seeds), tmp_path / "data" / split, "json")
    scores = train_tiny("dai2018/basic", tmp_path / "model", corpus=tmp_path / "data")["gold_arguments"]
    assert min(scores[kind]["accuracy"] for kind in ("implicit", "explicit")) > 90


def test_an_encoders_states_replace_the_word_vectors(train_tiny, workshop, tmp_path):
    changes = (f"encoder={workshop / 'encoder'}", "layers=[0, -1]", "vectors=absent.txt")
    train_tiny("jia2018/refined", tmp_path / "tree", *changes, "fine_positions=false")
    assert scores_of(tmp_path / "tree", "edus")["attachment"]["las"] > 80
    train_tiny("dai2018/crf", tmp_path / "senses", *changes)
    assert scores_of(tmp_path / "senses", "arguments")["explicit"]["accuracy"] > 80
    with pytest.raises(ModelError, match="has 2 layers"):
        train_tiny("dai2018/crf", tmp_path / "deep", changes[0], "layers=[3]")


def test_states_are_the_encoders_own_for_the_given_tokens_alone(workshop):
    tagged = tag("the cat slept because a dog sang . " * 20, str(workshop / "pipeline"))
    states = load_states(str(workshop / "encoder"), (-1,))
    inputs = AutoTokenizer.from_pretrained(workshop / "encoder")("slept because a dog", return_tensors="pt")
    expected = AutoModel.from_pretrained(workshop / "encoder")(**inputs).last_hidden_state[0, 1:-1]
    assert states.read(tagged, np.arange(2, 6)) == pytest.approx(expected.detach().numpy(), abs=0.005)
    assert states.read(tagged, np.arange(160)).shape == (160, states.width)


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
    importlib.util.find_spec("en_core_web_lg") is None, reason="en_core_web_lg is not installed"
)
def test_the_packaged_recipes_pipeline(train_tiny, tmp_path):
    tagged = tag("Ada slept.\n\nShe woke in Paris.", "en_core_web_lg")
    vectors = load_vectors("en_core_web_lg", "").lookup(["although", "before", "since"])
    assert len({tuple(vector) for vector in vectors}) == 3
    assert (tagged.tags[1], tagged.entities[-2]) == ("VBD", "GPE")
    train_tiny("jia2018/refined", tmp_path, "pipeline=en_core_web_lg")
    assert scores_of(tmp_path, "edus")["attachment"]["las"] > 80
