"""One tiny model of two corpora, each with its own language, labels and way of cutting units."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from fastapi.testclient import TestClient
from torch import nn

import hypotaxis
from hypotaxis import Edu, InputError, UsageError
from hypotaxis.integrations.server.app import create_app
from hypotaxis.model.encoder.adapters import LowRankLinear
from hypotaxis.model.encoder.int8 import round_frozen_layers
from hypotaxis.model.encoder.side_by_side import side_by_side
from hypotaxis.model.encoder.windows import Encoder
from hypotaxis.model.folder import open_model
from hypotaxis.model.network import BatchRunner, TorchRunner, load_network
from hypotaxis.model.parser import read_settings, words_of
from hypotaxis.recipes import load_recipe
from hypotaxis.training.batches import epoch_share
from hypotaxis.training.corpora import open_corpora
from hypotaxis.training.run import train
from tests.support import assert_sound, run, story

GERMAN = "Der Apfelwein wird teurer, weil ein später Frost die Blüte getroffen hat. Die Bauern sind besorgt."
RECIPE = """
system = "adapted"
[encoder]
layers = [1, 2]
frozen_layers = 1
int8 = true
[training]
head_epochs = 2
batch_words = 30
[[corpora]]
path = "clauses"
[[corpora]]
path = "sentences"
language = "de"
label_set = "pcc"
splits = "splits.tsv"
credit = "Made up for this test."
"""


def by_sentence(seed):
    """Each sentence is one unit, and comes next after the one before."""
    document = story(seed)
    first, *rest = document.sentences
    edus = [Edu(*first, order=0), *(Edu(*span, 0, "sequence", "nucleus", 0) for span in rest)]
    return replace(document, edus=tuple(edus), relations=None, scheme="pcc")


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpora")
    hypotaxis.write(map(story, range(20)), root / "clauses" / "train", "json")
    hypotaxis.write(map(story, range(20, 24)), root / "clauses" / "dev", "json")
    hypotaxis.write(map(by_sentence, range(30, 50)), root / "sentences", "json")
    rows = (f"{'train' if seed < 46 else 'dev'}\tstory{seed}" for seed in range(30, 50))
    (root / "splits.tsv").write_text("\n".join(["split\tdocument", *rows]))
    (root / "recipe.toml").write_text(RECIPE)
    return root


@pytest.fixture(scope="module")
def recipe(corpora, tiny_settings):
    return load_recipe(str(corpora / "recipe.toml"), [*tiny_settings("accurate"), "epochs=9"])


@pytest.fixture(scope="module")
def model(corpora, recipe):
    train(recipe, open_corpora(recipe, corpora), corpora / "model", print)
    return corpora / "model"


def test_each_scheme_has_its_own_units_labels_and_confidences(model):
    parser = hypotaxis.load(model)
    assert parser.schemes == ("gum", "pcc")
    for scheme, make in {None: story, "pcc": by_sentence}.items():
        gold = [make(seed) for seed in range(100, 106)]
        parses = list(parser.parse_many(gold, scheme=scheme))
        assert {parse.scheme for parse in parses} == {gold[0].scheme}
        scores = hypotaxis.evaluate(gold, parses)
        assert scores["segmentation"]["f1"] > 90 and scores["attachment"]["las"] > 70
    tree = read_settings(open_model(model))[1][1]
    assert tree.arc_weights and tree.in_scheme("pcc").arc_weights not in ({}, tree.arc_weights)
    card = (model / "README.md").read_text(encoding="utf-8")
    assert "- Made up for this test." in card and "sentences (de)" in card


def test_boundary_epochs_follow_the_others_and_leave_them_as_they_were(corpora, tiny_settings):
    def epoch_scores(count):
        settings = [*tiny_settings("accurate"), "epochs=2", f"boundary_epochs={count}"]
        recipe, folder = load_recipe(str(corpora / "recipe.toml"), settings), corpora / f"boundaries-{count}"
        train(recipe, open_corpora(recipe, corpora), folder, print)
        return json.loads((folder / "scores.json").read_text())["training"]["epochs"]

    *first, last = epoch_scores(1)
    assert first == pytest.approx(epoch_scores(0)) and last != first[-1]


def test_training_goes_on_from_it_with_one_treebank(model, corpora, train_tiny, tmp_path):
    settings = (f"start_from={model}", "layers=[2]", "frozen_layers=0", "epochs=1", "learning_rate=0.0001")
    scores = train_tiny("accurate", tmp_path, *settings, corpus=corpora / "clauses")
    assert scores["raw_text"]["attachment"]["las"] > 70 and hypotaxis.load(tmp_path).schemes == ("gum",)


def test_the_language_is_the_users_then_the_files_then_the_identifiers(model):
    parser, declared = hypotaxis.load(model), hypotaxis.Document(GERMAN, language="de-AT")
    assert parser.parse(GERMAN).language == "de"
    assert parser.parse(declared).language == "de-AT"
    assert parser.parse(declared, language="nl_be").language == "nl-BE"
    assert parser.parse("Ja.").language is None
    with pytest.raises(UsageError, match="not a language tag"):
        parser.parse(GERMAN, language="German")
    for text in ("因为下雨，他说：“我们不去了。”", "ฝนตกหนัก เราจึงอยู่บ้าน", "باران آمد، پس ماندیم. چرا؟"):
        assert_sound(parser.parse(text), text)


def test_the_scheme_reaches_the_command_and_the_server(model):
    text = story(100).text
    printed = run(
        "parse", "--model", model, "--scheme", "pcc", "--language", "de", "--to", "json", stdin=text
    )
    client = TestClient(create_app(hypotaxis.load(model), workers=1, max_bytes=10_000, max_requests=2))
    served = client.post("/parse", json={"text": text, "id": "stdin", "scheme": "pcc", "language": "de"})
    assert served.json() == json.loads(printed.stdout)
    assert (served.json()["scheme"], served.json()["language"]) == ("pcc", "de")
    refused = client.post("/parse", json={"text": text, "scheme": "rrt"})
    assert refused.status_code == 422 and "gum, pcc" in refused.json()["detail"]


def test_a_device_that_is_absent_or_of_no_use_is_refused(model):
    with pytest.raises(UsageError, match="no device 'cuda:9'"):
        hypotaxis.load(model, device="cuda:9")
    with pytest.raises(UsageError, match="only on the CPU"):
        hypotaxis.load("default", device="cuda")


def test_windows_in_a_batch_read_as_they_do_alone(model, monkeypatch):
    monkeypatch.setattr("hypotaxis.model.network.runs_in_int8", lambda *_: False)
    (network, subwords), (settings, _) = load_network(open_model(model)), read_settings(open_model(model))
    words = words_of(hypotaxis.Document(" ".join(story(seed).text for seed in range(30))), settings, subwords)
    assert len(words) > 33 * settings.encoder.window / 3
    alone, together = (
        Encoder(subwords, settings, kind(network, 2)).read(words) for kind in (TorchRunner, BatchRunner)
    )
    np.testing.assert_allclose(alone.states, together.states, atol=0.01)


def test_int8_side_by_side_gives_nearly_the_gradients_of_plain_floats():
    torch.manual_seed(0)
    adapted = (LowRankLinear(nn.Linear(*sizes).requires_grad_(False), 4) for sizes in ((64, 96), (96, 32)))
    network = nn.Sequential(next(adapted), nn.GELU(), next(adapted))
    weights = [network[0].up.weight, network[2].up.weight]
    windows = [torch.randn(1, length, 64) * torch.tensor([80.0] + [1.0] * 63) for length in (5, 9, 3)]
    exact = torch.autograd.grad(sum(network(window).square().sum() for window in windows), weights)
    round_frozen_layers(network)
    loss = sum(states.square().sum() for states in side_by_side(network, windows, weights))
    for wanted, found in zip(exact, torch.autograd.grad(loss, weights), strict=True):
        assert 0 < (wanted - found).norm() < 0.03 * wanted.norm()


@pytest.mark.parametrize("weight", [0.3, 1, 2.5])
def test_a_weight_reaches_every_document_equally_often(weight):
    seen = Counter(item for epoch in range(1, 11) for item in epoch_share(range(7), weight, epoch, seed=3))
    assert seen == dict.fromkeys(range(7), round(10 * weight))


def test_genres_and_tables_of_splits_are_checked(tmp_path, recipe):
    documents = [replace(story(seed), meta={"genre": "news" if seed % 2 else "essay"}) for seed in range(6)]
    hypotaxis.write(documents, tmp_path / "all", "json")
    (tmp_path / "t.tsv").write_text("document\tsplit\n" + "".join(f"story{n}\ttrain\n" for n in range(6)))

    def training_ids(**entry):
        own = recipe.corpora[1].model_copy(update={"path": "all", "splits": "t.tsv"} | entry)
        corpus = open_corpora(recipe.model_copy(update={"corpora": [own]}), tmp_path)
        return [document.id for document in corpus.split("train")]

    assert training_ids(genres=["news"]) == ["story1", "story3", "story5"]
    with pytest.raises(UsageError, match="'nwes'"):
        training_ids(genres=["nwes"])
    (tmp_path / "t.tsv").write_text("document\tsplit\nstory0\ttrain\n")
    with pytest.raises(InputError, match="story1 is not listed"):
        training_ids()
