"""The bundled `fast` model, which must owe nothing to texts that forbid commercial use."""

import pytest

import hypotaxis
from hypotaxis.model.folder import open_model
from hypotaxis.recipes import load_recipe
from tests.support import CASES, ORCHARD, assert_sound

NON_COMMERCIAL = {"essay", "fiction", "letter", "podcast", "reddit", "whow"}


@pytest.fixture(scope="module")
def fast():
    return hypotaxis.load("fast")


def test_it_gives_every_layer(fast):
    document = fast.parse(ORCHARD)
    assert_sound(document, ORCHARD)
    assert document.threads and {"explicit", "implicit"} <= {own.type for own in document.relations}
    _, second = fast.parse("Cider will cost more because a frost hit the blossom.").edus
    assert (second.head, second.relation) == (0, "causal-cause")


@pytest.mark.parametrize("name", ["markdown.txt", "transcript.txt", "hard-wrapped.txt"])
def test_awkward_texts(fast, name):
    given = hypotaxis.read(CASES / name)
    assert_sound(fast.parse(given), given.text)


def test_it_and_its_teacher_learnt_from_open_genres_and_public_encoders_alone():
    student = load_recipe(str(open_model("fast").path / "recipe.toml"))
    (teacher,) = map(load_recipe, student.teaching.teachers)
    assert student.corpora == teacher.corpora
    assert not (student.training.start_from or teacher.training.start_from or teacher.teaching.unlabelled)
    card = (open_model("fast").path / "README.md").read_text(encoding="utf-8")
    seen = card.partition("in these genres: ")[2].partition(".")[0].split(", ")
    assert seen == student.corpora[0].genres and not NON_COMMERCIAL & set(seen)
    assert student.encoder.name in card and teacher.encoder.name in card
