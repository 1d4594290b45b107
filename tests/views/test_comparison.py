"""What differs between two trees, which documents are paired, and what `view` writes."""

from dataclasses import replace
from itertools import combinations

import pytest
from typer.testing import CliRunner

import hypotaxis
from hypotaxis.cli import app
from hypotaxis.document import nodes
from hypotaxis.errors import InputError, UsageError
from hypotaxis.views.comparison import differences
from hypotaxis.views.page import distinct_names, html_page
from tests.support import random_tree, story
from tests.views.samples import FERRY, changed, with_last_two_merged


def view(*arguments):
    return CliRunner().invoke(app, ["view", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("wrong", "expected"),
    [
        (FERRY, {}),
        (with_last_two_merged(FERRY), {8: ["extent"], 9: ["extent"]}),
        (changed(FERRY, {8: {"head": None}}), {8: ["root"]}),
        (changed(FERRY, {9: {"head": 3, "relation": "mode-means", "order": 9}}), {9: ["head", "relation"]}),
        (changed(FERRY, {7: {"nuclearity": "satellite"}}), {7: ["nuclearity"]}),
        (changed(FERRY, {4: {"relation": "causal-result"}}), {4: ["subtype"]}),
        (changed(FERRY, {2: {"order": 2}, 8: {"order": 3}}), {2: ["order"], 8: ["order"]}),
    ],
)
def test_each_kind_of_difference(wrong, expected):
    assert {index: kinds for index, kinds in enumerate(differences(FERRY, wrong)) if kinds} == expected


def test_trees_have_no_difference_exactly_when_their_constituents_are_equal():
    def shape(tree):
        return [(n.first, n.last, n.nuclearity, n.relation) for n in nodes.walk(tree.constituents())]

    def on_one_text(tree):
        edus = (replace(e, start=n, end=n + 1, relation=e.nuclearity) for n, e in enumerate(tree.edus))
        return hypotaxis.Document("abcd", edus=tuple(edus))

    trees = [on_one_text(random_tree(seed, 4)) for seed in range(80)]
    for first, second in combinations(trees, 2):
        assert any(differences(first, second)) == (shape(first) != shape(second))


def test_namesakes_find_their_own_gold_and_names():
    drafts = [replace(story(n), id="draft", source=f"essays/d{n}/draft.txt") for n in (1, 2)]
    assert '"differences":["' not in html_page(drafts, drafts[::-1])
    assert distinct_names([*drafts, FERRY, FERRY]) == ["d1/draft", "d2/draft", "ferry (1)", "ferry (2)"]


def test_gold_without_a_tree_is_an_error():
    with pytest.raises(InputError, match="has no tree"):
        html_page([FERRY], [hypotaxis.Document(FERRY.text)])


def test_a_document_without_gold_fails_alone(tmp_path):
    hypotaxis.write([FERRY, story(1)], tmp_path / "parsed.jsonl")
    hypotaxis.write(FERRY, tmp_path / "gold.json")
    result = view(tmp_path / "parsed.jsonl", "--gold", tmp_path / "gold.json")
    assert result.exit_code == 1 and "story1: no gold" in result.stderr and "<title>ferry" in result.stdout


def test_the_extension_decides_what_view_writes(tmp_path):
    hypotaxis.write(FERRY, source := tmp_path / "ferry.json")
    view(source, "-o", tmp_path / "x.svg")
    assert (tmp_path / "x.svg").read_text(encoding="utf-8") == hypotaxis.dumps(FERRY, "svg")
    for name, *options in (["x.png"], ["x.rs3"], ["y.svg", "--gold", source]):
        with pytest.raises(UsageError, match=r"Name a \.html"):
            view(source, "-o", tmp_path / name, *options)
        assert not (tmp_path / name).exists()


def test_the_terminal_gives_a_relations_overall_confidence():
    assert "(Contingency.Cause.Reason) 70%" in hypotaxis.dumps(FERRY, "tree")
