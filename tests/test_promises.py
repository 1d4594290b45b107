"""What was public stays public, and what users stored still opens. Add to these, and never take away."""

import inspect
import json
import tomllib

import pytest
import typer

import hypotaxis
from hypotaxis.cli import app
from hypotaxis.integrations.server.app import create_app
from hypotaxis.recipes import load_recipe
from tests.support import FIXTURES, story

STORED = FIXTURES / "stored"


def public_surface():
    names = {f"python {name}" for name in hypotaxis.__all__}
    objects = {name: getattr(hypotaxis, name) for name in hypotaxis.__all__}
    for owner, found in list(objects.items()):
        if inspect.isclass(found) and not issubclass(found, Exception):
            objects |= {f"{owner}.{name}": member for name, member in vars(found).items() if name[0] != "_"}
    for name, found in objects.items():
        names.add(f"python {name}")
        if inspect.isfunction(found):
            names |= {
                f"python {name}({parameter})"
                for parameter in inspect.signature(found).parameters
                if parameter != "self"
            }
    for name, command in typer.main.get_command(app).commands.items():
        names |= {
            f"command {name} {flag}"
            for parameter in command.params
            for flag in parameter.opts
            if flag[0] == "-"
        }
    routes = create_app(None, workers=1, max_bytes=1, max_requests=1).openapi()
    names |= {
        f"route {method.upper()} {path}" for path, methods in routes["paths"].items() for method in methods
    }
    bodies = {
        name: schema for name, schema in routes["components"]["schemas"].items() if name.endswith("Body")
    }
    return names | {
        f"body {name} {field}" for name, schema in bodies.items() for field in schema["properties"]
    }


def test_the_public_surface_is_the_pinned_one():
    assert public_surface() == set((STORED / "public.txt").read_text().splitlines())


def test_a_document_of_format_1_opens_whole():
    path = STORED / "document-1.json"
    stored, now = json.loads(path.read_bytes()), hypotaxis.to_dict(hypotaxis.read(path))
    assert {key: now[key] for key in stored if key != "format"} == {
        k: v for k, v in stored.items() if k != "format"
    }


def test_a_recipe_of_format_1_opens():
    recipe = load_recipe(str(STORED / "model-1" / "recipe.toml"))
    assert (recipe.system, recipe.heads.width) == ("joint", 16)


@pytest.mark.parametrize("name", ["model-1", "adapted-1"])
def test_every_key_of_a_recipe_of_format_1_keeps_its_value_and_can_be_set(name, tmp_path):
    path = STORED / name / "recipe.toml"
    flat, recipe = tomllib.loads(path.read_text()), load_recipe(str(path))
    tables = recipe.model_dump(exclude={"format", "system"})
    now = {key: value for table in [*tables.pop("corpora"), *tables.values()] for key, value in table.items()}
    now |= {"encoder": now["name"], "format": 1, "system": recipe.system}
    assert {key: now[key] for key in flat} == flat
    overrides = [f"{key}={json.dumps(value)}" for key, value in flat.items()]
    (tmp_path / "bare.toml").write_text("format = 2")
    assert load_recipe(str(tmp_path / "bare.toml"), overrides) == recipe


def test_an_adapted_model_of_format_1_parses_as_it_did(monkeypatch):
    monkeypatch.setenv("HYPOTAXIS_ENCODER", str(STORED / "encoder"))
    before = hypotaxis.read(STORED / "adapted-1.json")
    assert hypotaxis.load(STORED / "adapted-1").parse(hypotaxis.Document(before.text, "story")) == before


@pytest.mark.parametrize("seed", [100, 101])
def test_a_model_of_format_1_still_parses(seed):
    parsed = hypotaxis.load(STORED / "model-1").parse(story(seed))
    assert [edu.span for edu in parsed.edus] == [edu.span for edu in story(seed).edus]
    assert parsed.edus[1].relation == story(seed).edus[1].relation
