from dataclasses import replace
from xml.etree import ElementTree

import pytest

import hypotaxis
from hypotaxis.document.schemes import GUM_LABELS
from hypotaxis.model.folder import open_model
from hypotaxis.uses.glossary import glossary_text
from hypotaxis.views.page import html_page
from tests.support import CASES, deep_tree, random_tree, story

HOSTILE = '</script><img src=x onerror="document.title=1"><!--'


@pytest.fixture
def show(browser):
    problems, pages = [], []

    def open_page(content, **options):
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: problems.append(request.url))
        page.set_content(content)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


def selected(page):
    return [item.get_attribute("data-unit") for item in page.locator("[data-unit].selected").all()]


def test_selection_is_shared_by_mouse_and_keyboard(show):
    page = show(html_page([story(1)]))
    page.click('.text [data-unit="1"]')
    assert selected(page) == ["1", "1"] and page.locator(".relations .selected").count() >= 1
    assert "unit 1" in page.inner_text(".details")
    page.keyboard.press("ArrowRight")
    assert selected(page) == ["2", "2"]
    page.click("text=Arcs")
    page.click('.tree [data-unit="0"]')
    assert selected(page) == ["0", "0"]


def test_a_relation_lights_both_arguments_on_focus(show):
    document = story(1)
    page = show(html_page([document]))
    page.focus(".relations li")
    lit = [page.inner_text(f".text .{name}") for name in ("arg1", "arg2")]
    assert lit == [
        document.text[slice(*part[0])] for part in (document.relations[0].arg1, document.relations[0].arg2)
    ]


def test_folding_and_thinning(show):
    document = story(1)
    page = show(html_page([document]))
    page.focus('[data-node="0"]')
    page.keyboard.press("Enter")
    assert page.locator(".tree [data-unit]").count() == 0
    page.click('.text [data-unit="1"]')
    assert selected(page) == ["1", "1"]
    page.fill("input[type=range]", "0")
    assert page.locator(".text .thinned").count() == len(document.edus) // 2


def test_gold_beside_predicted_and_doubtful_arcs(show):
    gold = story(1)
    wrong = replace(
        gold,
        edus=(gold.edus[0], replace(gold.edus[1], relation="mode-means", confidence=0.2), *gold.edus[2:]),
    )
    page = show(html_page([wrong], [gold]))
    assert [
        page.locator(name).count() for name in (".tree", ".label.differs", ".edu.differs", "path.doubtful")
    ] == [2, 2, 1, 1]


def test_users_text_stays_text(show):
    document = random_tree(3, 4, words=[HOSTILE])
    document = replace(
        document, id=HOSTILE, edus=tuple(replace(e, relation=e.relation and HOSTILE) for e in document.edus)
    )
    page = show(html_page([document, story(1)]))
    assert page.locator("img").count() == 0 and page.inner_text("h1") == HOSTILE
    assert page.text_content(".text").strip() == document.text
    assert ElementTree.fromstring(hypotaxis.dumps(document, "svg"))[0].text == HOSTILE


def test_two_documents_in_a_notebook_keep_apart(show):
    page = show(story(1)._repr_html_() + story(2)._repr_html_())
    first, second = page.frames[1:]
    first.click('.text [data-unit="1"]')
    assert (selected(first), selected(second)) == (["1", "1"], [])


@pytest.mark.parametrize("name", ["empty", "one-word", "persian-zwnj", "control-chars", "format-metachars"])
def test_awkward_texts_on_a_dark_phone(show, parser, name):
    document = parser.parse(hypotaxis.read(CASES / f"{name}.txt"))
    page = show(html_page([document]), viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert page.locator(".edu").count() == len(document.edus)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.querySelector('.text p')).direction") == (
        "rtl" if "persian" in name else "ltr"
    )


@pytest.mark.parametrize("document", [random_tree(1, 2000), deep_tree()], ids=["wide", "deep"])
def test_a_long_document_stays_usable(show, document):
    page = show(html_page([document]))
    page.click('.text [data-unit="1400"]')
    assert selected(page) == ["1400", "1400"]


@pytest.mark.parametrize("seed", range(4))
def test_no_svg_label_overlaps_or_is_clipped(show, seed):
    page = show(
        hypotaxis.dumps(
            random_tree(seed, 12, forest=seed % 2, words=["WWWWWWWWWWWWWWWWWWWWW", "a", "cider", "猫猫猫"]),
            "svg",
        )
    )
    width, height = (int(page.get_attribute("svg", side)) for side in ("width", "height"))
    boxes = page.eval_on_selector_all(
        "text", "all => all.map(t => t.getBBox()).map(b => [b.x, b.y + 2, b.x + b.width, b.y + b.height - 2])"
    )
    for index, (left, top, right, bottom) in enumerate(boxes):
        assert left >= 0 and top >= 0 and right <= width and bottom <= height
        assert not any(left < c and a < right and top < d and b < bottom for a, b, c, d in boxes[:index])


def test_every_label_of_the_bundled_model_is_explained():
    settings = open_model("default").manifest.settings
    explained = {line.split()[0] for line in glossary_text(["gum", "pdtb"]).splitlines() if line}
    assert {label for _, label in settings["labels"]} <= GUM_LABELS <= explained
    assert set(settings["senses"]) <= explained
