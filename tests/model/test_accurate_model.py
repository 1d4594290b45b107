"""The bundled `accurate` model. Its encoder is 1.4 GB, so no test downloads it."""

import re

import pytest

import hypotaxis
from hypotaxis.model.folder import bundled_models, open_model
from hypotaxis.recipes import load_recipe
from tests.support import ORCHARD, ROOT, assert_sound, needs_large_encoder, run

ENCODER = load_recipe("accurate").encoder.name


@needs_large_encoder
def test_it_gives_every_layer():
    parser = hypotaxis.load("accurate")
    document = parser.parse(ORCHARD)
    assert_sound(document, ORCHARD)
    assert document.relations and document.threads
    _, second = parser.parse("Cider will cost more because a frost hit the blossom.").edus
    assert (second.head, second.relation) == (0, "causal-cause")


def test_offline_it_says_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    result = run("parse", "--model", "accurate", stdin="It rained.")
    notice, error = result.stderr.splitlines()
    assert result.returncode == 1 and "downloading" in notice and ENCODER in error and "connection" in error


@pytest.mark.parametrize("name", bundled_models())
def test_the_docs_give_the_command_that_made_each_model(name):
    manual = (ROOT / "docs" / "models.md").read_text(encoding="utf-8")
    ((recipe, options),) = re.findall(rf"hypotaxis train (\S+) .* -o my-{name}(.*)", manual)
    stored = load_recipe(str(open_model(name).path / "recipe.toml"))
    assert stored == load_recipe(recipe, options.split(" --set ")[1:])
