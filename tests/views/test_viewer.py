"""The viewer in a browser, as a writer and a linguist use it."""

import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import hypotaxis
from hypotaxis.views.page import html_page
from tests.support import CASES, deep_tree, random_tree, story
from tests.views.samples import CLAIM, FERRY, SIGNALLED, changed, with_last_two_merged

HOSTILE = '</script><img src=x onerror="document.title=1"><!--'
TAB, ENTER, RIGHT, HOME = "\ue004", "\ue007", "\ue014", "\ue011"
LONG = random_tree(1, 300)


def selected(page, view=""):
    return page.shown(f"{view} [data-unit].selected", "Number(item.dataset.unit)")


def overflows(page, selector):
    return any(page.shown(selector, "item.scrollWidth > item.clientWidth || null"))


def test_the_text_has_its_own_language_and_direction(page):
    edus = (hypotaxis.Edu(0, 8, order=0), hypotaxis.Edu(9, 22, 0, "causal-result", "satellite", 0))
    page.show(html_page([hypotaxis.Document("Ada آمد، پس ما ماندیم.", edus=edus, language="fa")]))
    for part in (".text .block", ".outline .sentence"):
        assert page.shown(part, "item.lang + getComputedStyle(item).direction") == ["fartl"]


def test_it_opens_on_the_outline_in_plain_words(page, orchard):
    page.show(html_page([FERRY]))
    assert page.text(".outline .central") == f"Central claim {CLAIM}" and page.in_view(".central")
    assert page.text(".text .claim") == CLAIM
    assert "gives background for the claim The bell rings at six." in page.text(".outline")
    page.show(html_page([orchard]))
    jargon = (
        "Arg1",
        "T1",
        "satellite",
        "Contingency",
        *(edu.relation for edu in orchard.edus if edu.relation),
    )
    page.click('.text [data-unit="2"]')
    for view in ("Outline", "Diagram", "Arcs", "Relations"):
        page.press(view)
        assert not [word for word in jargon if word in page.text("main")]
    page.click("#labels")
    assert "Arg1" in page.text(".notes") and orchard.edus[2].relation in page.text(".details")


def test_an_unsure_claim_has_rivals_and_the_outline_opens_further(page):
    page.show(html_page([changed(FERRY, {3: {"confidence": 0.2}})]))
    assert "unsure" in page.text(".outline") and page.shown(".candidate")
    before = len(page.shown(".entry"))
    page.press("More detail")
    assert len(page.shown(".entry")) > before


def test_an_explanation_quotes_lights_and_leads_to_the_head(page):
    page.show(html_page([FERRY]))
    page.click('.text [data-unit="4"]')
    assert (
        page.text(".details")
        == "because the island needs it. gives the cause of The town should keep its ferry,"
    )
    assert "".join(page.shown(".text .referred")) == "The town should keep its ferry,"
    far = max(range(300), key=lambda index: abs(index - (LONG.edus[index].head or index)))
    page.show(html_page([LONG]), height=500)
    page.press("Diagram")
    page.click(f'.text [data-unit="{far}"]')
    page.click('.details [role="link"]')
    assert selected(page) == [LONG.edus[far].head] * 2
    assert page.in_view(".text .selected") and page.in_view(".diagram .selected")


def test_on_a_phone_the_quotation_leads_from_the_outline_to_the_text(page):
    page.show(html_page([FERRY]), 375, 640)
    page.click('.outline [data-unit="8"]')
    page.click('.details [role="link"]')
    assert selected(page, ".text") == [3] and page.in_view(".text .selected")


def test_nothing_in_the_diagram_is_clipped_or_overlaps(page):
    page.show(html_page([changed(SIGNALLED, {4: {"relation": "a-label-" * 8}})]))
    page.press("Diagram")
    page.click("#labels")
    assert "encourages the reader to act on 4" in page.text(".diagram") and not overflows(
        page, ".diagram > div"
    )
    boxes = page.shown(".diagram > div", "item.getBoundingClientRect()")
    for index, a in enumerate(boxes):
        for b in boxes[:index]:
            assert (
                a["left"] >= b["right"]
                or b["left"] >= a["right"]
                or a["top"] >= b["bottom"]
                or b["top"] >= a["bottom"]
            )


def test_thinning_keeps_who_says_it_and_a_selection_shows_what_is_hidden(page):
    page.show(html_page([FERRY]))
    page.find("[type=range]").send_keys(HOME, RIGHT)
    assert "Others say that a bridge is cheaper." in page.text(".text") and "gulls" not in page.text(".text")
    page.find("[type=range]").send_keys(HOME)
    assert page.text(".text .edu:not(.thinned)") == CLAIM
    page.press("Arcs")
    page.click('.arcs [data-unit="2"]')
    assert "Others say that a bridge is cheaper." in page.text(".text") and page.in_view(".text .selected")


def test_headings_lists_and_line_breaks_keep_their_shape(page):
    page.show(html_page([FERRY]))
    assert page.shown(".text h2") == ["# Keep the ferry"]
    assert page.shown(".text ul > li") == ["- pupils to school", "- milk to the dairy"]
    assert page.shown(".text p")[-1] == "The bell rings at six.\nThe gulls follow it home."


@pytest.mark.parametrize("width", [375, 800])
def test_a_narrow_window_shows_the_selection_and_its_explanation(page, width):
    page.show(html_page([LONG]), 1280, 640)
    page.press("Arcs")
    page.click('.arcs [data-unit="250"]')
    page.resize(width, 640)
    assert page.in_view(".arcs .selected") and not overflows(page, "html, .tree")
    assert page.shown(".arcs svg", "item.clientHeight") == page.shown(".arcs", "item.offsetHeight")
    for view in ("Diagram", "Text"):
        page.press(view)
        assert page.in_view(".selected") and page.in_view(".details p") and not overflows(page, "html")


def test_the_keyboard_selects_and_the_focus_scrolls_nothing_away(page):
    page.show(html_page([story(1)]))
    page.press("Relations")
    page.click('.text [data-unit="0"]')
    page.type(RIGHT)
    assert selected(page) == [1] and page.shown(".notes .related")
    first = (LONG.edus[0].span,), (LONG.edus[1].span,)
    page.show(html_page([replace(LONG, relations=(hypotaxis.Relation("entrel", *first),))]), height=500)
    page.click('.text [data-unit="290"]')
    for view in ("Relations", "Diagram"):
        page.press(view)
        for _ in range(6):
            page.type(TAB)
            assert page.in_view(".text .selected") and (
                view == "Relations" or page.in_view(".tree .selected")
            )


def test_a_relation_lights_its_arguments_and_gives_its_overall_confidence(page):
    page.show(html_page([FERRY]))
    page.press("Relations")
    page.click(".notes .relation")
    page.click("#labels")
    assert [page.text(f".text .{part}") for part in ("arg1", "cue", "arg2")] == [
        "The town should keep its ferry",
        "because",
        "the island needs it",
    ]
    assert "70%" in page.text(".details")


def test_secondary_edges_and_signals_are_shown(page):
    page.show(html_page([SIGNALLED]))
    assert page.shown(".text .signal") == ["because", "six"]
    page.press("1 secondary edge, 3 signals")
    assert len(page.shown(".notes > div")) == 4 and "layout" in page.text(".notes")
    page.click('.text [data-unit="8"]')
    assert "joint-sequence · 9–10 → 6–8" in page.text(".details") and "indicative_word" in page.text(
        ".details"
    )
    for view in ("Diagram", "Arcs"):
        page.press(view)
        assert len(page.shown(".tree path.secondary:not(.tip)")) == 1


def test_folding_and_unfolding_keep_the_selection_in_view(page):
    page.show(html_page([LONG]))
    page.press("Diagram")
    page.click('.text [data-unit="280"]')
    page.press("Unfold all")
    assert len(page.shown(".diagram [data-unit]")) == 300 and page.in_view(".diagram .selected")
    page.press("Fold")
    assert len(page.shown(".diagram .box")) < 9 and page.in_view(".diagram .selected")
    page.find(".diagram .selected").send_keys(ENTER)
    assert page.run("return document.activeElement.ariaExpanded") == "true" and page.in_view(
        ".diagram .selected"
    )


def test_the_menu_shows_the_chosen_document_alone(page):
    drafts = [replace(random_tree(n, 40), id="draft", source=f"essays/d{n}/draft.txt") for n in range(1, 8)]
    page.show(html_page([*drafts, replace(FERRY, id="draft", source="essays/d8/draft.md")]), 800, 500)
    assert page.run("return [...documents.options].map((o) => o.text)") == [
        f"d{n}/draft" for n in range(1, 9)
    ]
    page.find("option:last-child").click()
    page.press("Text")
    page.click('.text [data-unit="9"]')
    assert len(page.shown(".edu")) == len(FERRY.edus) and page.in_view("#documents")
    assert page.download("JSON")[0] == "d8_draft.json"


def test_a_merged_gold_unit_is_explained_itself_with_both_extents(page):
    page.show(html_page([with_last_two_merged(FERRY)], [FERRY]))
    page.click('.trees > :last-child [data-unit="9"]')
    _, gold, predicted = page.shown(".details p")
    assert gold.startswith("Gold: The gulls follow it home. adds detail to The bell")
    assert predicted.startswith(
        "Predicted: The bell rings at six. The gulls follow it home. gives background"
    )
    assert (
        selected(page, ".tree") == [8, 9] and page.text(".text .gold-extent") == "The gulls follow it home."
    )
    assert page.text(".text .selected") == "The bell rings at six. The gulls follow it home."


def test_every_difference_is_marked_counted_and_reached(page):
    wrong = changed(FERRY, {7: {"nuclearity": "satellite"}, 8: {"head": None, "relation": None}})
    page.show(html_page([wrong], [FERRY]))
    assert page.shown(".diagram .box .delta") == ["Δ\xa0nuclearity", "Δ\xa0root"] * 2
    page.press("Fold")
    assert page.shown(".trees > :last-child .box .delta") == ["Δ 2 inside"]
    reached = []
    for _ in range(3):
        page.press("Next difference")
        reached += selected(page, ".trees > :last-child")
        assert page.in_view(".trees > :last-child .selected")
    assert reached == [7, 8, 7] and page.text(".differences output") == "1 of 2"


def test_downloads_are_what_the_commands_write(page):
    document = replace(SIGNALLED, id="färja")
    page.show(html_page([document]))
    for format in ("JSON", "rs3", "rs4", "SVG"):
        name, content = page.download(format)
        assert (name, content.decode()) == (
            f"färja.{format.lower()}",
            hypotaxis.dumps(document, format.lower()),
        )
    rows = list(csv.DictReader(io.StringIO(page.download("CSV")[1].decode("utf-8-sig"))))
    assert [row["layer"] for row in rows] == ["tree"] * 9 + ["relations"] and rows[-1][
        "connective"
    ] == "because"


def test_users_text_stays_text(page):
    document = random_tree(3, 4, words=[HOSTILE])
    document = changed(replace(document, id=HOSTILE), {n: {"relation": HOSTILE} for n in range(4)})
    page.show(html_page([document, story(1)]))
    page.click("#labels")
    page.click(".edu")
    for view in ("Diagram", "Arcs"):
        page.press(view)
    assert page.run("return [document.images.length, documents.value]") == [0, HOSTILE]
    assert page.text(".text") == document.text == json.loads(page.download("JSON")[1])["text"]
    assert ElementTree.fromstring(hypotaxis.dumps(document, "svg"))[0].text == HOSTILE


def test_two_documents_in_a_notebook_keep_apart(page):
    page.show(story(1)._repr_html_() + story(2)._repr_html_())
    page.driver.switch_to.frame(0)
    page.click('.text [data-unit="1"]')
    assert selected(page, ".text") == [1]
    page.driver.switch_to.default_content()
    page.driver.switch_to.frame(1)
    assert page.shown(".edu") and not selected(page)


def test_awkward_documents_on_a_phone(page, parser):
    names = ["empty", "one-word", "persian-zwnj", "control-chars", "format-metachars", "chinese-unspaced"]
    documents = [parser.parse(hypotaxis.read(CASES / f"{name}.txt")) for name in names]
    documents += [hypotaxis.read(CASES / name) for name in ("given-edus.edus", "unattached-heading.rs3")]
    documents.append(replace(FERRY, edus=None))
    page.show(html_page(documents), 360, 700)
    for number, document in enumerate(documents, 1):
        page.find(f"option:nth-child({number})").click()
        page.run("for (const tab of document.querySelectorAll('nav button')) tab.click()")
        page.press("Text")
        assert len(page.shown(".edu")) == len(document.edus or ()) and not overflows(page, "html, .text")
        direction = page.shown(".text p", "getComputedStyle(item).direction")[0]
        assert direction == ("rtl" if "persian" in document.id else "ltr")


def test_a_deep_tree_stays_usable(page):
    page.show(html_page([deep_tree()]))
    page.click('.text [data-unit="1400"]')
    page.press("Diagram")
    assert selected(page) == [1400, 1400] and page.in_view(".diagram .selected")


def test_no_svg_label_overlaps_or_is_clipped(page):
    for seed in range(4):
        document = random_tree(seed, 12, forest=seed % 2, words=["W" * 21, "a", "cider", "猫猫猫"])
        page.show(hypotaxis.dumps(document, "svg"), suffix=".svg")
        width, height = (int(page.find("svg").get_dom_attribute(side)) for side in ("width", "height"))
        boxes = page.shown(
            "text", "((b) => [b.x, b.y + 2, b.x + b.width, b.y + b.height - 2])(item.getBBox())"
        )
        assert boxes
        for index, (left, top, right, bottom) in enumerate(boxes):
            assert left >= 0 and top >= 0 and right <= width and bottom <= height
            assert not any(left < c and a < right and top < d and b < bottom for a, b, c, d in boxes[:index])
