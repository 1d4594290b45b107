"""What chunks keep whole, and what they say of their place."""

import pytest
import regex

import hypotaxis
from hypotaxis import Block, Document, Edu

ROWS = [
    f"| {name} | Sold by the plank. It dries because it is thin. |" for name in ("Oak", "Ash", "Elm", "Yew")
]
HEADER = "| Wood | Note |\n|---|---|"
TABLE = "\n".join(["# Timber", "", HEADER, *ROWS, "", "Prices change each spring."])


def cut_at(text, *starts, **layers):
    """A document whose units start at these offsets, however unwisely."""
    edges = [0, *starts, len(text)]
    edus = (Edu(a, b, 0 if a else None, order=0) for a, b in zip(edges, edges[1:], strict=False))
    return Document(text, edus=tuple(edus), **layers)


def test_headings_are_the_path_above_all_of_a_chunk():
    text = (
        "---\ntitle: Farm\n---\n\n# The *farm*\n\n## Trees\n\nThey grow.\n\n### Pears ###\n\nThey fall.\n\n"
        "Bees\n----\n\nThey hum."
    )
    chunks = hypotaxis.chunk(text, 500, context=True)
    assert [chunk.headings[1:] for chunk in chunks] == [("Trees",), ("Trees", "Pears"), ("Bees",)]
    assert {chunk.headings[0] for chunk in chunks} == {"The farm"}
    assert chunks[1].text_with_context == "# The *farm* ## Trees\n\n### Pears ###\n\nThey fall."


def test_a_guessed_heading_names_a_chunk_but_forces_no_cut():
    text = "Trees\n\nThey grow slowly.\n\nBees\n\nThey hum all day."
    assert [chunk.headings for chunk in hypotaxis.chunk(text, 6)] == [("Trees",), ("Bees",)]
    assert len(hypotaxis.chunk(text, 60)) == 1


def test_pages_follow_a_paragraph_across_a_break():
    text = "One two. Three four. Five six.\n\nSeven eight."
    blocks = (Block(0, 30, page=3, page_starts=(15,)), Block(32, 44, page=5))
    document = cut_at(text, 8, 20, 30, blocks=blocks)
    assert [chunk.pages for chunk in hypotaxis.chunk(document, 2)] == [(3,), (3, 4), (4,), (5,)]
    assert hypotaxis.chunk(document, 9)[0].to_dict()["pages"] == [3, 4, 5]


@pytest.mark.parametrize("overlap", [0, 10])
@pytest.mark.parametrize("limit", [14, 22, 36, 50])
def test_a_table_is_cut_between_rows_and_carries_its_header(parser, limit, overlap):
    chunks = hypotaxis.chunk(TABLE, limit, overlap=overlap, parser=parser)
    for chunk in chunks:
        rows = [line for line in chunk.text.splitlines() if "plank" in line or "thin" in line]
        assert set(rows) <= set(ROWS)
        assert len(chunk.text_with_context.split()) <= limit
        if rows and limit > 14:
            assert chunk.text_with_context.count(HEADER) == 1


def test_each_table_has_its_own_header():
    text = "| a | b |\n|---|---|\n| 1 | 2 |\n\n| c | d |\n|---|---|\n| 3 | 4 |\n| 5 | 6 |"
    assert hypotaxis.chunk(text, 11)[-1].text_with_context == "| c | d |\n|---|---|\n\n| 5 | 6 |"


def test_long_code_is_cut_between_lines():
    lines = [f"x{n} = f({n}) + 1" for n in range(12)]
    chunks = hypotaxis.chunk("\n".join(["```", *lines, "```"]), 13, overlap=6)
    assert len(chunks) > 4
    assert {line for chunk in chunks for line in chunk.text.splitlines()} == {"```", *lines}


@pytest.mark.parametrize(
    "mark", ["12", "13,14", "¹⁵", "(3)", "*", "[2][3]", "[citation needed]", " [4]", "[^a]"]
)
def test_a_note_mark_stays_with_its_sentence(mark):
    text = f"Marsh beats pasture.{mark} Grazing halves it."
    document = cut_at(text, text.index(".") + 1)
    limits = [{"max_words": n} for n in range(2, 8)] + [{"max_chars": n} for n in range(len(mark) + 8, 50)]
    for limit in limits:
        assert any(f"pasture.{mark}" in chunk.text for chunk in hypotaxis.chunk(document, **limit)), limit
    for chunk in hypotaxis.chunk(document, 5, overlap=1):
        assert chunk.text.split()[0] in text.replace(mark, "").split() or f".{mark}" in chunk.text


def test_a_mark_that_is_its_own_unit_hides_no_sentence_end():
    text = "It ran.[1] It took cattle until May."
    heads = {(0, 7): None, (7, 10): 0, (11, 25): 0, (26, 36): 0}
    edus = tuple(Edu(*span, head, order=0) for span, head in heads.items())
    document = Document(text, edus=edus, sentences=((0, 10), (11, 36)))
    assert [chunk.text for chunk in hypotaxis.chunk(document, 5)] == [text[:10], text[11:]]


@pytest.mark.parametrize("limit", range(5, 16))
def test_a_note_mark_stays_in_unspaced_text(limit):
    text = "渡船很早就开始运行了。[1]它运送牲畜。[2]记录很少。"
    chunks = hypotaxis.chunk(cut_at(text), max_chars=limit)
    assert sum(len(regex.findall(r"\w。\[\d\]", chunk.text)) for chunk in chunks) == 2


@pytest.mark.parametrize("limit", range(7, 24))
def test_no_cut_splits_an_emoji_or_an_accented_letter(limit):
    text = "Trip " + "👨‍👩‍👧‍👦" * 4 + "🇳🇴🇵🇹" * 5 + "e\u0301" * 12 + " home."
    chunks = hypotaxis.chunk(cut_at(text, 7, 34, 54), max_chars=limit, overlap=limit // 3)
    edges = {match.start() for match in regex.finditer(r"\X|$", text)}
    assert {edge for chunk in chunks for edge in chunk.spans[0]} <= edges


def test_chunks_and_summaries_carry_meta_and_turn_into_dictionaries():
    document = cut_at("It rained. We left.", 10, meta={"year": 1999}, source="a.txt")
    first, second = hypotaxis.chunk(document, 2)
    place = {"id": "document", "spans": [[0, 10]], "text": "It rained.", "meta": {"year": 1999}}
    assert hypotaxis.to_dict(first) == place | {"source": "a.txt", "headings": []}
    assert hypotaxis.to_dict(hypotaxis.summarize(document, 2)).keys() == place.keys()
    first.meta["year"] = 0
    assert second.meta == document.meta == {"year": 1999} and len({first, second}) == 2
