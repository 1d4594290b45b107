import random

import pytest

import hypotaxis
from hypotaxis.document import Block, Document
from hypotaxis.text.sections import blocks_of, heading_text, marked_blocks
from tests.formats.documents.makers import layout, read
from tests.support import CASES


def test_code_is_never_a_heading():
    document = hypotaxis.read(CASES / "odd-fences.md")
    headings = [(b.level, heading_text(document, b)) for b in document.blocks if b.kind == "heading"]
    assert headings == [(1, "Backups"), (2, "Restores")]
    assert [block.kind for block in document.blocks].count("code") == 4
    assert marked_blocks(Document(document.text)) == document.blocks


def test_front_matter_is_one_block():
    kinds = [block.kind for block in hypotaxis.read(CASES / "front-matter.md").blocks]
    assert kinds == ["metadata", "paragraph", "paragraph"]
    assert layout(read('+++\ntitle = "Plums"\n+++\nThey ripen.', "a.md")[0])[0][0] == "metadata"
    assert ("paragraph", None, "It rained.") in layout(read("---\n\nIt rained.\n\n---\n", "a.md")[0])


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_each_kind_keeps_its_place_in_the_file(newline):
    expected = [
        ("heading", 1, "Cider\n====="),
        ("item", 1, "- press"),
        ("item", 2, "- slowly"),
        ("quote", None, "> Drink it cold."),
        ("row", 1, "| a | b |\n|---|---|"),
        ("row", None, "| 1 | 2 |"),
        ("paragraph", None, "It keeps.[^1]"),
        ("code", None, "make cider"),
        ("note", None, "[^1]: For a year."),
    ]
    gaps = ["\n\n", "\n  ", "\n\n", "\n\n", "\n", "\n\n", "\n\n    ", "\n\n", "\n"]
    text = "".join(item[2] + gap for item, gap in zip(expected, gaps, strict=True)).replace("\n", newline)
    [document] = read(text, "a.md")
    assert document.text == text
    assert layout(document) == [(kind, level, t.replace("\n", newline)) for kind, level, t in expected]


@pytest.mark.parametrize(
    "text",
    [
        "\tThe barn stood empty.\n\n\tNobody came\nfor a year.",
        "1984. It was cold.\n1985. It was colder.",
        "It ended.\n\n* * *\n\nIt began.\n\n- Who is there?\n\n- Nobody.",
        "It ended.\n\n~~~\n\nThe ferry came back in the spring.\n\n~~~\n\nIt began.",
    ],
)
def test_plain_prose_is_not_markdown(text):
    assert read(text, "a.txt")[0].blocks is None
    assert {block.kind for block in blocks_of(Document(f"# One\n\n{text}"))[1:]} <= {
        "paragraph",
        "metadata",
        "item",
    }


def test_headings_are_guessed_only_where_none_is_marked():
    assert blocks_of(Document("The Frost\n\nIt came."))[0] == Block(0, 9, "heading")
    assert blocks_of(Document("# A\n\nThe Frost\n\nIt came."))[1].kind == "paragraph"


def test_a_heading_loses_its_marks():
    [document] = read("## The `--to` *flag* of [parse](a.md) ##", "a.md")
    assert heading_text(document, document.blocks[0]) == "The --to flag of parse"


def test_every_visible_character_is_in_one_block():
    rng = random.Random(1)
    marks = [
        "# ",
        "- ",
        "1. ",
        "> ",
        "```",
        "~~~",
        "---",
        "|a|b|",
        "|-|-|",
        "[^1]: ",
        "[a]: b",
        "<div>",
        "===",
    ]
    marks += ["word", "    ", "\t", "\0", "\f", "\u2028", "\r", "\r\n", *["\n"] * 8]
    for text in [">" * 500 + " a", *("".join(rng.choices(marks, k=30)) for _ in range(1500))]:
        for name in ("a.md", "a.txt"):
            pieces = [text[block.start : block.end] for block in blocks_of(read(text, name)[0])]
            assert "".join("".join(pieces).split()) == "".join(text.split())
            assert all(piece == piece.strip() for piece in pieces)
