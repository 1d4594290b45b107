"""A model loads whole, on the encoder that it learnt with, or not at all."""

import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import hypotaxis
from hypotaxis import ModelError
from hypotaxis.model.encoder.hub import load_encoder
from hypotaxis.model.folder import bundled_models, checksum, open_model
from hypotaxis.model.parser import read_settings
from hypotaxis.uses.glossary import sense_glossary, tree_glossary
from tests.support import FIXTURES, ORCHARD

STORED = FIXTURES / "stored"
NAME = "labels.heads.weight"


def rewritten(source, target, change=lambda manifest: None, weights=None):
    """A copy whose checksums are right, so that only its contents can be at fault."""
    manifest = open_model(shutil.copytree(source, target)).manifest.model_dump(mode="json")
    if weights:
        stored = load_file(target / "weights.safetensors")
        weights(stored)
        save_file(stored, target / "weights.safetensors")
    change(manifest)
    manifest["checksums"] = {name: checksum(target / name) for name in manifest["checksums"]}
    (target / "manifest.json").write_text(json.dumps(manifest))
    return target


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda weights: weights.pop(NAME), f"{NAME} is missing"),
        (lambda weights: weights.update(stray=np.zeros(1)), "stray is not one of its own"),
        (lambda weights: weights.update({NAME: weights[NAME][1:]}), f"{NAME} has the shape"),
    ],
)
def test_a_wrong_weight_is_named(change, message, tmp_path, monkeypatch):
    monkeypatch.setenv("HYPOTAXIS_ENCODER", str(STORED / "encoder"))
    with pytest.raises(ModelError, match=message):
        hypotaxis.load(rewritten(STORED / "adapted-1", tmp_path / "model", weights=change))


def arc_weights(manifest):
    return manifest["settings"]["tasks"]["tree"]["arc_weights"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: arc_weights(m).pop("arc.bias"), "arc.bias is missing"),
        (lambda m: arc_weights(m).update(luck=1), "luck is not one of its own"),
        (lambda m: m["stages"].remove("links"), "differ in `links`"),
        (lambda m: m["checksums"].pop("links.onnx"), "does not list links.onnx"),
        (lambda m: m["output_names"].pop("splits"), "splits.onnx and its stage differ"),
        (lambda m: m["settings"].update(splitter=99), "no word splitter 99"),
        (lambda m: m["settings"]["tasks"].update(irony={}), "'irony' is not known"),
    ],
)
def test_a_wrong_manifest_is_explained(change, message, tmp_path):
    with pytest.raises(ModelError, match=message):
        hypotaxis.load(rewritten(STORED / "model-1", tmp_path / "model", change)).parse(ORCHARD)


def test_calibration_weights_are_matched_by_name(tmp_path):
    def reverse(manifest):
        manifest["settings"]["tasks"]["tree"]["arc_weights"] = dict(reversed(arc_weights(manifest).items()))

    folders = STORED / "model-1", rewritten(STORED / "model-1", tmp_path / "model", reverse)
    assert hypotaxis.load(folders[0]).parse(ORCHARD) == hypotaxis.load(folders[1]).parse(ORCHARD)


def resave(folder, change):
    save_file(change(load_file(folder / "model.safetensors")), folder / "model.safetensors")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: [path.unlink() for path in folder.glob("tokenizer*")], "tokenizer files are missing"),
        (lambda folder: resave(folder, lambda all: {f"x.{n}": w for n, w in all.items()}), "weights lack"),
        (lambda folder: resave(folder, lambda all: {n: w[1:] for n, w in all.items()}), "another shape"),
        (
            lambda folder: (path := folder / "model.safetensors").write_bytes(path.read_bytes()[:9000]),
            "cut short",
        ),
    ],
)
def test_a_damaged_encoder_is_refused(damage, message, tmp_path):
    damage(folder := shutil.copytree(STORED / "encoder", tmp_path / "encoder"))
    with pytest.raises(ModelError, match=message):
        load_encoder(str(folder))


@pytest.mark.parametrize("name", bundled_models())
def test_a_bundled_models_folder_explains_every_label(name):
    settings, (_, tree, relations, _) = read_settings(open_model(name))
    glossary = tree_glossary(settings.label_set) + sense_glossary()
    explained = {line.split()[0] for line in glossary.splitlines() if ": " in line}
    assert {label for _, label in tree.labels} | set(relations.senses) <= explained
