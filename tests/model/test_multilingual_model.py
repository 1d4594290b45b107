"""The bundled `multilingual` model. Its encoder is 2.2 GB, so no test downloads it."""

import pytest

import hypotaxis
from hypotaxis.model.folder import open_model
from tests.support import assert_sound, needs_multilingual_encoder

CAUSES = {
    "de": ("Der Apfelwein wird teurer,", " ", "weil ein später Frost die Blüte getroffen hat."),
    "es": ("La sidra costará más este año", " ", "porque una helada dañó las flores de los manzanos."),
    "ru": ("Сидр в этом году подорожает,", " ", "потому что мороз погубил цветы."),
    "zh": ("今年的苹果酒会涨价，", "", "因为霜冻冻坏了苹果花。"),
}


@pytest.fixture(scope="module")
def multilingual():
    return hypotaxis.load("multilingual")


@needs_multilingual_encoder
@pytest.mark.parametrize("language", CAUSES)
def test_it_finds_a_cause_with_gums_label_in_any_language(multilingual, language):
    effect, _, cause = CAUSES[language]
    document = multilingual.parse(text := "".join(CAUSES[language]))
    assert_sound(document, text)
    assert document.language == language and [edu.text for edu in document.edus] == [effect, cause]
    assert (document.edus[1].head, document.edus[1].relation) == (0, "causal-cause")


@needs_multilingual_encoder
def test_a_scheme_gives_a_treebanks_own_label(multilingual):
    document = multilingual.parse("".join(CAUSES["de"]), scheme="pcc")
    assert document.scheme == "pcc" and document.edus[1].relation in ("cause", "reason")


def test_the_card_credits_every_corpus():
    card = (open_model("multilingual").path / "README.md").read_text(encoding="utf-8")
    for name in ("GUM", "GCDT", "Russian RST Treebank", "Persian RST Corpus", "Potsdam Commentary Corpus"):
        assert any(name in line and ("CC BY" in line or "Apache" in line) for line in card.splitlines()), name
