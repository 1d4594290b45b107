"""A parse respects a document's blocks, note marks and missing spaces."""

import random
from itertools import groupby

import numpy as np
import pytest

import hypotaxis
from hypotaxis import Block, Document, Edu
from hypotaxis.document import spans
from hypotaxis.document.language import ENGLISH
from hypotaxis.document.layers import VERBATIM_KINDS
from hypotaxis.document.schemes import senses_at
from hypotaxis.model.stage import softmax
from hypotaxis.model.tree.decode import split_top_down
from hypotaxis.model.tree.labels import label_bottom_up
from hypotaxis.model.tree.nesting import nesting_depths, unit_ranks
from hypotaxis.text.stops import HiddenStops, find_hidden_stops
from tests.support import CASES, ORCHARD, assert_sound

LABELS = [("NS", "a"), ("SN", "a"), ("NN", "list")]


def assert_respects_blocks(edus, blocks):
    def is_subtree(run):
        inside = {i for i, edu in enumerate(edus) if run[0].start <= edu.start < run[-1].end}
        return sum(edus[i].head not in inside for i in inside) == 1

    for index, block in enumerate(blocks):
        if block.kind == "heading":
            later = (
                i
                for i, b in enumerate(blocks)
                if i > index and b.kind == "heading" and b.level <= block.level
            )
            assert is_subtree(blocks[index : next(later, None)])
    assert all(
        is_subtree(list(run)) for kind, run in groupby(blocks, lambda b: b.kind) if kind in ("item", "row")
    )
    (root,) = (edu for edu in edus if edu.head is None)
    prose = [block for block in blocks if block.kind in ("paragraph", "item")]
    assert not prose or any(block.start <= root.start < block.end for block in prose)


@pytest.mark.parametrize("seed", range(150))
def test_any_scores_give_a_tree_that_respects_the_blocks(seed):
    rng, noise, blocks = random.Random(seed), np.random.default_rng(seed), []
    for kind in rng.choices(
        ["heading", "paragraph", "item", "item", "row", "row", "code"], k=rng.randint(1, 14)
    ):
        start, level = (
            blocks[-1].end if blocks else 0,
            rng.randint(1, 3) if kind in ("heading", "item") else None,
        )
        blocks.append(Block(start, start + rng.randint(1, 3), kind, level))
    starts = np.arange(blocks[-1].end)
    nesting = nesting_depths(blocks, starts)
    levels = split_top_down(np.ones_like(starts), nesting, lambda splits: noise.normal(size=len(splits)))

    def score(splits, heads):
        return softmax(noise.normal(size=(len(splits), 3)) + np.array([0, 0, 2])), np.ones(len(splits))

    heads = label_bottom_up(levels, nesting, unit_ranks(blocks, starts), LABELS, score).heads.tolist()
    assert_respects_blocks(
        [Edu(i, i + 1, None if head < 0 else head) for i, head in enumerate(heads)], blocks
    )


@pytest.mark.parametrize("name", ["odd-fences.md", "front-matter.md", "table-piped.md", "markdown.txt"])
def test_markdown_as_a_plain_string(parser, name):
    text = (CASES / name).read_text(encoding="utf-8")
    parsed = parser.parse(text)
    assert_sound(parsed, text)
    assert_respects_blocks(parsed.edus, parsed.blocks)
    verbatim = spans.SpanIndex(block.span for block in parsed.blocks if block.kind in VERBATIM_KINDS)
    openings = {*verbatim.starts, *(start for start, _ in parsed.paragraphs)}
    assert verbatim.spans and all(e.start in openings for e in parsed.edus if verbatim.touching(e.span))
    assert not any(verbatim.touching_any(r.arg1 + r.arg2 + r.connective) for r in parsed.relations)


def test_blocks_that_cover_only_some_of_the_text(parser):
    text = "Run it twice. if it fails, because it may, then stop. Then rest."
    parsed = parser.parse(Document(text, blocks=(Block(14, 53, "code"),)))
    assert [edu.text for edu in parsed.edus] == [text[:13], text[14:53], text[54:]]


def sentences(parser, text):
    return [text[start:end] for start, end in parser.parse(text).sentences]


def test_note_marks_stay_with_their_sentences(parser):
    found = sentences(parser, hypotaxis.read(CASES / "footnote-markers.txt").text)
    assert len(found) == 10 and all(sentence[0].isupper() for sentence in found)


@pytest.mark.parametrize(
    "expected",
    [
        ["Sheep prefer the pasture.(3) ", "Goats climb.* ", "Cows do not."],
        ["It rained all day.", "The road flooded. ", "Who knew?", "Nobody did."],
        ["We lost the harvest.", "Farmers blamed the frost."],
    ],
)
def test_stops_that_are_hard_to_see(parser, expected):
    assert sentences(parser, "".join(expected)) == [sentence.strip() for sentence in expected]


@pytest.mark.parametrize(
    "text",
    ["She went to No.10 Downing Street with Dr.Who at 3.15 PM.", "Use ASP.NET, java.util.List or `os.Exit`."],
)
def test_numbers_and_dotted_names_hide_no_stop(text):
    assert find_hidden_stops(text, ENGLISH) == HiddenStops([], [], [])


def test_arguments_start_with_a_word_and_no_relation_is_said_twice(parser):
    text = (
        ORCHARD + "\nWe walked. However, it rained. So we left. The rain, meanwhile, stopped. Then, we ate."
    )
    relations = parser.parse(text).relations
    assert not any(text[start] == "," for r in relations for start, _ in r.arg1 + r.arg2)
    claims = [(r.arg1[-1][1], r.arg2[-1][1], *senses_at(r.senses, 1), r.type) for r in relations]
    assert not {c[:-1] for c in claims if c[-1] == "explicit"} & {
        c[:-1] for c in claims if c[-1] == "implicit"
    }
