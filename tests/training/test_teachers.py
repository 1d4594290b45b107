"""Adapted models, and students that learn from them over unlabelled text."""

import re
import shutil
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file

import hypotaxis
from hypotaxis import InputError, ModelError, UsageError
from hypotaxis.model.encoder.adapters import LowerLayerCache, add_adapters, merge_adapters
from hypotaxis.model.encoder.hub import load_encoder
from hypotaxis.model.folder import open_model
from hypotaxis.model.recipe import StyleName, Teaching
from hypotaxis.model.weights import load_weights
from hypotaxis.recipes import load_recipe
from hypotaxis.training import teachers, unlabelled
from tests.support import ORCHARD, assert_sound, random_tree, story

UNSEEN = [story(seed) for seed in range(100, 110)]
ADAPTED = ("frozen_layers=1", "layers=[1, 2]", "adapter_rank=2", "batch_documents=1", "panel=1")


def scores_of(folder):
    return hypotaxis.evaluate(UNSEEN, hypotaxis.load(folder).parse_many(UNSEEN))


@pytest.fixture(scope="module")
def teacher(train_tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    train_tiny("accurate", folder, *ADAPTED, "word_dropout=0", "window_variety=1")
    return folder


@pytest.fixture
def taught(teacher, tmp_path):
    texts = [hypotaxis.Document(story(seed).text, str(seed)) for seed in range(200, 260)]
    hypotaxis.write(texts, tmp_path / "texts.jsonl")
    return f"unlabelled={tmp_path / 'texts.jsonl'}", f"teachers=['{teacher}']", "epochs=1"


def test_an_adapted_model_stores_only_what_it_learnt(teacher):
    adapters = {name: w for name, w in load_weights(open_model(teacher)).items() if ".encoder." in name}
    assert adapters and all(re.search(r"layer\.1\..*\.(up|down)\.weight$", name) for name in adapters)
    assert all(weights.any() for weights in adapters.values())
    assert scores_of(teacher)["attachment"]["las"] > 80


def test_an_adapted_model_leaves_torchs_threads_alone_and_does_not_depend_on_its_own(teacher):
    before, texts = torch.get_num_threads(), [ORCHARD * 4, ORCHARD]
    one, three = (list(hypotaxis.load(teacher, threads=count).parse_many(texts)) for count in (1, 3))
    assert one == three and torch.get_num_threads() == before
    assert_sound(one[0], texts[0])


def test_the_environment_can_name_the_encoders_folder(teacher, workshop, tmp_path, monkeypatch):
    expected = hypotaxis.load(teacher).parse(ORCHARD)
    monkeypatch.setenv("HYPOTAXIS_ENCODER", str(tmp_path))
    with pytest.raises(ModelError, match="HYPOTAXIS_ENCODER"):
        hypotaxis.load(teacher)
    shutil.copytree(workshop / "encoder", tmp_path, dirs_exist_ok=True)
    assert hypotaxis.load(teacher).parse(ORCHARD) == expected
    weights = load_file(tmp_path / "model.safetensors")
    weights["encoder.layer.0.output.dense.bias"][0] += 0.01
    save_file(weights, tmp_path / "model.safetensors")
    with pytest.raises(ModelError, match="other weights than the encoder"):
        hypotaxis.load(teacher)


def test_remembered_lower_layers_change_nothing(workshop):
    encoder = load_encoder(str(workshop / "encoder"))[0].eval()
    add_adapters(encoder, 1, 2)
    cache = LowerLayerCache(encoder, 1)
    for ids in map(torch.tensor, ([[2, 5, 6, 3]], [[2, 7, 3]], [[2, 5, 6, 3]])):
        expected, found = encoder(ids, output_hidden_states=True).hidden_states, cache.hidden_states(ids)
        assert torch.allclose(torch.stack(expected[1:]), torch.stack([found[1], found[2]]), atol=5e-3)


@torch.no_grad()
def test_merged_adapters_change_nothing(workshop):
    encoder, ids = load_encoder(str(workshop / "encoder"))[0].eval(), torch.tensor([[2, 5, 6, 3]])
    plain = encoder(ids)[0]
    add_adapters(encoder, 0, 2)
    for weight in encoder.parameters():
        if weight.requires_grad:
            weight.normal_(std=0.3)
    adapted = encoder(ids)[0]
    merge_adapters(encoder)
    assert torch.allclose(encoder(ids)[0], adapted, atol=1e-4) and not torch.allclose(
        plain, adapted, atol=0.1
    )


def test_a_student_learns_what_its_treebank_lacks(train_tiny, taught, tmp_path):
    def without_although(seeds):
        return [document for document in map(story, seeds) if "although" not in document.text][:3]

    hypotaxis.write(without_although(range(40)), tmp_path / "corpus" / "train", "json")
    hypotaxis.write(map(story, range(40, 50)), tmp_path / "corpus" / "dev", "json")
    settings = *taught, "epochs=0", "unlabelled_epochs=8", "unlabelled_batch=4", "encoder_learning_rate=0.005"
    train_tiny("default", tmp_path / "student", *settings, corpus=tmp_path / "corpus")
    parsed = hypotaxis.load(tmp_path / "student").parse("The cat slept although a dog sang.")
    assert [edu.relation for edu in parsed.edus] == [None, "adversative-concession"]
    assert scores_of(tmp_path / "student")["attachment"]["las"] > 80
    assert (
        "model-labelled"
        in (tmp_path / "student" / "README.md").read_text(encoding="utf-8").split("## Dev")[0]
    )


def test_labelling_resumes_at_the_shard_where_it_stopped(train_tiny, teacher, taught, tmp_path, monkeypatch):
    write, written = teachers._write_shard, []

    def interrupted(system, texts, path, *rest):
        written.append(path)
        if len(written) == 2:
            raise KeyboardInterrupt
        write(system, texts, path, *rest)

    monkeypatch.setattr(teachers, "_write_shard", interrupted)
    settings = *ADAPTED, *taught, "unlabelled_epochs=1", f"teachers=['{teacher}', '{teacher}']"
    with pytest.raises(KeyboardInterrupt):
        train_tiny("accurate", tmp_path / "student", *settings)
    train_tiny("accurate", tmp_path / "student", *settings)
    assert written[1] == written[2] and written.count(written[0]) == 1


def test_a_sample_is_the_first_whole_shards(taught, monkeypatch):
    monkeypatch.setattr(teachers, "_SHARD_TEXTS", 5)
    whole, sample = (
        teachers.Teachers(load_recipe("default", [*taught, f"unlabelled_words={words}"]))
        for words in (0, 700)
    )
    assert sample.shards == whole.shards[: len(sample.shards)] != whole.shards
    assert sample.words - len(" ".join(sample.shards[-1]).split()) < 700 <= sample.words


def test_bfloat16_teaches_and_leaves_the_programs_precision_alone(train_tiny, taught, tmp_path):
    train_tiny("default", tmp_path / "student", *taught, "bfloat16=true", "epochs=1", "unlabelled_epochs=1")
    assert_sound(hypotaxis.load(tmp_path / "student").parse(ORCHARD), ORCHARD)
    assert torch.get_float32_matmul_precision() == "highest"


def test_a_teacher_in_int8_reads_nearly_as_in_floats(taught, tmp_path):
    tables = []
    for value in ("false", "true"):
        own = teachers.Teachers(load_recipe("default", [*taught, f"int8_teachers={value}"]))
        own.first.label(own.shards[-1:], tmp_path / value, with_parses=False)
        tables.append(np.load(own.first.shard(own.shards[-1], tmp_path / value)).astype(np.float32))
    assert 0 < np.abs(tables[0] - tables[1]).mean() < 0.05 * np.abs(tables[0]).mean()


def test_a_teacher_must_fit(train_tiny, taught, tmp_path):
    with pytest.raises(UsageError, match="cannot teach"):
        train_tiny("default", tmp_path / "a", *taught, "teachers=['default']")
    with pytest.raises(UsageError, match="width=24"):
        train_tiny("default", tmp_path / "b", *taught, "width=32")
    hypotaxis.write(
        [replace(random_tree(seed, 9), id=str(seed)) for seed in range(10)], tmp_path / "other", "json"
    )
    with pytest.raises(UsageError, match="different labels"):
        train_tiny("default", tmp_path / "c", *taught, corpus=tmp_path / "other")


def test_a_book_is_cut_into_pieces_that_lose_no_word(tmp_path):
    words = [f"w{number}" for number in range(5000)]
    (tmp_path / "book.txt").write_text(" ".join(words[:3000]) + "\n\n" + "\n\n".join(words[3000:]))
    teaching = Teaching(unlabelled=str(tmp_path / "book.txt"), restyled=0)
    pieces = [piece.split() for piece in unlabelled.read_unlabelled(teaching)]
    pieces.sort(key=lambda piece: int(piece[0][1:]))
    assert max(map(len, pieces)) <= 1200 and [word for piece in pieces for word in piece] == words
    (tmp_path / "book.txt").write_text("\n")
    with pytest.raises(InputError, match="holds no text"):
        unlabelled.read_unlabelled(teaching)


def test_a_recipe_chooses_the_styles(tmp_path):
    (tmp_path / "book.txt").write_text("The cat slept.\n\nA dog sang.")
    settings = f"unlabelled={tmp_path / 'book.txt'}", "restyled=1", "styles=['unbroken']"
    texts = unlabelled.read_unlabelled(load_recipe("default", settings).teaching)
    assert sorted(texts) == ["The cat slept.\n\nA dog sang.", "The cat slept. A dog sang."]
    with pytest.raises(UsageError, match="verse"):
        load_recipe("default", ["styles=['poem']"])


@pytest.mark.parametrize("name", get_args(StyleName))
def test_each_style_changes_the_text_and_takes_any(name):
    style, paragraphs = unlabelled.STYLES[name], ORCHARD.split("\n\n") * 5
    assert style(paragraphs, np.random.default_rng(0)) != paragraphs
    assert not "".join(style([], np.random.default_rng(0)))
