"""The archive holds a tiny model of each system, with its parses, as the first release wrote them."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import hypotaxis
from hypotaxis import ModelError
from hypotaxis.model.folder import open_model
from hypotaxis.model.weights import load_weights, save_weights
from hypotaxis.recipes import load_recipe
from hypotaxis.registry import load_system

SYSTEMS = ["refined", "stack-lstm", "perceptron", "mst", "crf"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(Path(__file__).with_name("models-1.zip"), folder)
    return folder


def answers(document):
    arcs = [(edu.head, edu.relation, edu.nuclearity) for edu in document.edus or ()]
    return arcs, [(relation.senses, relation.confidence) for relation in document.relations or ()]


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_folder_of_format_1_gives_the_parses_that_it_gave(name, stored, monkeypatch):
    monkeypatch.chdir(stored)  # The folders name their file of vectors by a relative path.
    before = list(hypotaxis.read_all(f"{name}.jsonl"))
    now = hypotaxis.load(name).parse_many(before, keep="arguments" if name == "crf" else "edus")
    assert list(map(answers, now)) == list(map(answers, before))
    assert load_recipe(f"{name}/recipe.toml").training.epochs == 12


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_missing_extra_or_misshapen_weight_is_named(name, stored, monkeypatch, tmp_path):
    monkeypatch.chdir(stored)
    folder = open_model(name)
    weights = load_weights(folder)
    faults = [("spare", weights | {"spare": np.zeros(1)})]
    for key in [key for key in weights if key == max(weights) or key.endswith(("projection", ".shape"))]:
        faults.append((key, {other: weights[other] for other in weights.keys() - {key}}))
        if not key.endswith(".values"):
            faults.append((key.removesuffix(".shape"), weights | {key: np.concatenate([weights[key]] * 2)}))
    for culprit, changed in faults:
        save_weights(tmp_path, changed)
        with pytest.raises(ModelError, match=f"the weight {culprit}"):
            load_system(replace(folder, path=tmp_path), 1)
