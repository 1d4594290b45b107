import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import hypotaxis
from hypotaxis import Document, Edu, UsageError
from hypotaxis.cli import app
from hypotaxis.document import spans
from tests.support import CASES, deep_tree, random_tree


def essay(confidence=None):
    text = (
        "Keep the mill\n\nThe mill should stay, since we need it. It is sound.\n\n"
        "It grinds well. Bakers queue for its flour.\n\nIt draws <b>visitors</b> *too*.\n\n"
        "Repairs cost money."
    )
    arcs = [
        ("Keep the mill", 1, "organization-heading", "satellite"),
        ("The mill should stay,", None, None, None),
        ("since we need it.", 1, "causal-cause", "satellite"),
        ("It is sound.", 1, "elaboration-additional", "satellite"),
        ("It grinds well.", 1, "explanation-evidence", "satellite"),
        ("Bakers queue for its flour.", 4, "explanation-evidence", "satellite"),
        ("It draws <b>visitors</b> *too*.", 4, "joint-list", "nucleus"),
        ("Repairs cost money.", 6, "adversative-concession", "satellite"),
    ]
    edus = (
        Edu(text.index(unit), text.index(unit) + len(unit), *arc, confidence=confidence)
        for unit, *arc in arcs
    )
    return Document(text, "mill", edus=tuple(edus))


def test_each_paragraph_has_its_main_sentence_under_what_it_serves():
    outline = hypotaxis.outline(essay())
    assert (outline.title, outline.hidden, outline.is_unsure) == ("Keep the mill", 2, False)
    assert [(entry.depth, entry.parent, entry.label, entry.text) for entry in outline.entries] == [
        (0, None, None, "The mill should stay, since we need it."),
        (1, 0, "explanation-evidence", "It grinds well."),
        (1, 0, "explanation-evidence", "It draws <b>visitors</b> *too*."),
        (2, 2, "adversative-concession", "Repairs cost money."),
    ]
    assert outline.entries[1].role == "gives evidence for"
    assert [len(hypotaxis.outline(essay(), depth).entries) for depth in (0, 2)] == [1, 6]


def test_an_unsure_parser_gives_other_candidates():
    assert not hypotaxis.outline(essay(0.8)).candidates
    outline = hypotaxis.outline(essay(0.3))
    assert outline.is_unsure and len(outline.candidates) == 2
    assert outline.claim.span not in {candidate.span for candidate in outline.candidates}


@given(st.integers(0, 500))
def test_each_depth_adds_to_the_one_before(seed):
    document = random_tree(seed, 30, forest=seed % 2, words=["Rain fell.", "mill", "It stood.\n\nSo", "Yes."])
    before = set()
    for depth in (0, 1, 2, 3, 99):
        outline = hypotaxis.outline(document, depth)
        shown = {entry.span for entry in outline.entries}
        assert before <= shown and len(shown) == len(outline.entries)
        for place, entry in enumerate(outline.entries[1:], 1):
            assert entry.parent < place and entry.depth == outline.entries[entry.parent].depth + 1
        before = shown
    assert outline.hidden == 0


def test_a_long_text_opens_on_its_sections():
    units = [unit for n in range(5) for unit in (f"# Part {n}", *(f"Point {n} {k} holds." for k in range(4)))]
    text, places = spans.join(units, "\n\n")
    heads = [i + 1 if i % 5 == 0 else 1 if i % 5 == 1 else i - i % 5 + 1 for i in range(25)]
    edus = [Edu(*place, head, "elaboration-additional") for place, head in zip(places, heads, strict=True)]
    document = Document(text, edus=(edus[0], replace(edus[1], head=None), *edus[2:]))
    assert [e.text for e in hypotaxis.outline(document).entries] == [f"Point {n} 0 holds." for n in range(5)]
    assert len(hypotaxis.outline(document, 2).entries) == 20


def test_what_is_not_prose_is_left_out():
    outline = hypotaxis.outline(
        "---\na: b\n---\n\n# Tea\n\n```\n# brew\n```\n\n- Warm the pot.\n\nA | B\n-|-\n1|2", 9
    )
    assert (outline.title, [entry.text for entry in outline.entries]) == ("Tea", ["Warm the pot."])
    assert hypotaxis.outline(hypotaxis.read(CASES / "unattached-heading.rs3")).title == "Flood notes"


def test_empty_and_deep_texts_and_a_bad_depth():
    assert hypotaxis.outline(" ").claim is None
    assert len(hypotaxis.outline(deep_tree()).entries) == 1
    with pytest.raises(UsageError):
        hypotaxis.outline(essay(), -1)


def test_the_commands_three_forms(tmp_path, capfd):
    hypotaxis.write(essay(0.3), source := tmp_path / "mill.json")
    for output in ("-", tmp_path / "out.md", tmp_path / "out.jsonl"):
        assert not app(["outline", str(source), "-o", str(output)], standalone_mode=False)
    printed = capfd.readouterr().out
    assert "(30% sure): The mill should stay" in printed and "unsure" in printed
    assert "\n  └ gives evidence for it: It grinds well.\n" in printed
    page = MarkdownIt().render((tmp_path / "out.md").read_text(encoding="utf-8"))
    assert "It draws &lt;b&gt;visitors&lt;/b&gt; *too*." in page and page.count("<ul>") == 3
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["entries"][1]["text"] == "It grinds well."
