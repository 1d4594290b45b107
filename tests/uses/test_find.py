import csv
import json
from dataclasses import replace
from itertools import count, islice

import pytest

import hypotaxis
from hypotaxis import Document, Edu, Relation, UsageError
from hypotaxis.cli import app
from tests.support import story

STORIES = [story(seed) for seed in range(6)]


def command(*arguments):
    return app(["find", *map(str, arguments)], standalone_mode=False) or 0


def occurrences(word):
    return sum(document.text.count(word) for document in STORIES)


@pytest.mark.parametrize(
    ("label", "layer"),
    [
        *((name, "tree") for name in ("causal", "causal-cause", "cause", "CAUSAL")),
        *(
            (name, "relations")
            for name in ("Contingency", "contingency.cause", "Cause", "Cause.Reason", "Reason")
        ),
    ],
)
def test_a_label_matches_at_any_level_and_implies_its_layer(label, layer):
    rows = list(hypotaxis.find(STORIES, label))
    assert [row["layer"] for row in rows] == [layer] * occurrences("because") != []


def test_a_rows_offsets_hold_its_text():
    texts = {document.id: document.text for document in STORIES}
    for row in [*hypotaxis.find(STORIES), *hypotaxis.find(STORIES, type="explicit")]:
        text, names = texts[row["id"]], ("arg1", "arg2", "connective")[: 2 + bool(row["type"])]
        assert all(row[name] == text[row[f"{name}_start"] : row[f"{name}_end"]] for name in names)
        assert text[: row["arg1_start"]].strip().endswith(row["before"])
        assert text[row["arg2_end"] :].strip().startswith(row["after"])
        assert {*row["before"].split(), *row["after"].split()} <= {*text.split()} and row["genre"] in "ab"


def test_connectives_are_those_in_the_text_unless_implicit_ones_are_asked_for():
    assert len(list(hypotaxis.find(STORIES, connective="When"))) == occurrences("when") > 0
    assert not list(hypotaxis.find(STORIES, connective="and"))
    assert len(list(hypotaxis.find(STORIES, connective="and", type="implicit"))) == occurrences(". ")


def test_a_relations_overall_confidence_is_the_one_that_counts():
    senses = ("Temporal.Synchronous", "Contingency.Cause.Result")
    relation = Relation("implicit", ((0, 2),), ((3, 5),), senses, confidence=0.9, overall_confidence=0.4)
    document = Document("Ab cd", relations=(relation,))
    (row,) = hypotaxis.find(document, "Cause", min_confidence=0.4)
    assert (row["confidence"], row["sense_confidence"]) == (0.4, 0.9)
    assert (row["other_senses"], row["label"]) == senses
    assert not list(hypotaxis.find(document, "Cause", min_confidence=0.5))


def test_raw_text_is_parsed_lazily():
    texts = (f"Ferry {number} stayed in port because the wind rose." for number in count())
    assert [row["id"] for row in islice(hypotaxis.find(texts, connective="because"), 2)] == ["0", "1"]


def test_a_wrong_label_is_an_error_with_the_nearest(orchard):
    with pytest.raises(UsageError, match="nearest: causal"):
        next(hypotaxis.find((orchard for _ in count()), ["causal", "casual"]))
    with pytest.raises(UsageError, match="--layer relations"):
        list(hypotaxis.find(STORIES, "Temporal", layer="tree"))
    assert not list(hypotaxis.find(STORIES, "topic-question"))
    own = Document("Ab cd", scheme="mine", edus=(Edu(0, 2), Edu(3, 5, 0, "rebuttal")))
    assert len(list(hypotaxis.find([STORIES[0], own], "rebuttal"))) == 1


@pytest.mark.parametrize(
    "wrong", [{"type": "overt"}, {"min_confidence": 80}, {"layer": "tree", "connective": "so"}]
)
def test_wrong_options(wrong):
    with pytest.raises(UsageError):
        hypotaxis.find(STORIES, **wrong)


def test_tables_have_every_key_of_meta_and_no_formula(tmp_path):
    text = '=1+1, "café"\t\n@home'
    odd = Document(text, "-x", meta={"label": [1], "+n": -2}, edus=(Edu(0, 12), Edu(14, 19, 0, "joint-list")))
    hypotaxis.write([STORIES[0], odd], source := tmp_path / "in.jsonl")
    for name, dialect in (("out.csv", "excel"), ("out.tsv", "excel-tab")):
        assert command(source, "-o", tmp_path / name) == 0
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            first, *_, last = csv.DictReader(file, dialect=dialect)
        assert (first["genre"], last["genre"], last["meta_label"], last["'+n"]) == ("a", "", "[1]", "-2")
        assert (last["id"], last["arg1"], last["arg2"]) == ("'-x", '\'=1+1, "café"', "'@home")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    command(source, "-o", tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    assert list(map(json.loads, lines)) == list(hypotaxis.find(source))


def test_no_match_replaces_an_old_table_but_a_failure_does_not(tmp_path):
    hypotaxis.write(STORIES, source := tmp_path / "in.jsonl")
    (output := tmp_path / "out.csv").write_text("old")
    assert command(tmp_path / "missing.txt", "-o", output) == 1
    assert output.read_text() == "old"
    assert command(source, "--label", "topic", "-o", output) == 0
    assert len(output.read_bytes().splitlines()) == 1 and b"confidence" in output.read_bytes()


def test_the_concordance_lines_up_on_the_connective(tmp_path, capfd):
    hypotaxis.write([*STORIES, replace(STORIES[0], id="\x1b[2J")], source := tmp_path / "in.jsonl")
    command(source, "--type", "explicit")
    lines = capfd.readouterr().out.splitlines()
    assert len({line.index("│") for line in lines}) == 1 and "\x1b" not in "".join(lines)
    assert {line.partition("│")[2].split()[0] for line in lines} == {"BECAUSE", "ALTHOUGH", "WHEN"}
