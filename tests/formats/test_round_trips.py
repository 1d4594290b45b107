import json
from collections import Counter
from dataclasses import replace

import jsonschema
import pytest

import hypotaxis
from hypotaxis import Document, HypotaxisWarning, SecondaryEdge, Signal
from hypotaxis.formats import json_schema
from tests.support import CASES, ROOT, arcs, deep_tree, random_tree, story

TREE_FORMATS = ("json", "rs3", "rs4", "rsd", "dis")
FILE_FORMATS = (
    *TREE_FORMATS,
    "scidtb",
    "edus",
    "conllu",
    "tok",
    "rels",
    "conllu-2023",
    "tok-2023",
    "rels-2023",
)
FOLDER_FORMATS = ("pdtb", "pdtb2", "conll16")


def again(document, format, folder):
    hypotaxis.write(document, folder / document.id, format)
    return hypotaxis.read(folder / document.id, format)


@pytest.mark.parametrize("format", TREE_FORMATS)
def test_generated_trees_survive(format, tmp_path):
    for seed in range(60):
        document = random_tree(seed, forest=seed % 3 == 0)
        back = again(document, format, tmp_path)
        assert (back.text, back.edus) == (document.text, document.edus)


@pytest.mark.parametrize("format", ["rs4", "rsd", "json"])
def test_secondary_edges_and_signals_survive(format, tmp_path):
    document = story(2)
    cue = document.relations[0].connective
    signals = (
        Signal("dm", "dm", cue, (1, 1), status="gold"),
        Signal("graphical", "layout", secondary_edge=0),
    )
    edges = (SecondaryEdge((2, 3), (0, 1), "causal-result"),)
    back = again(replace(document, secondary_edges=edges, signals=signals), format, tmp_path)
    assert (back.secondary_edges, set(back.signals)) == (edges, set(signals))


@pytest.mark.parametrize("format", FOLDER_FORMATS)
def test_relations_survive_with_their_raw_text(format, tmp_path):
    documents = [replace(story(seed), text=story(seed).text + "\r\né") for seed in range(3)]
    hypotaxis.write(documents, tmp_path, format)
    back = list(hypotaxis.read_all(tmp_path, format))
    assert [(d.id, d.text, d.relations) for d in back] == [(d.id, d.text, d.relations) for d in documents]


@pytest.mark.parametrize("format", ["conllu", "tok", "conllu-2023", "tok-2023"])
def test_disrpt_tokens_keep_units_and_connectives(format, tmp_path):
    document = story(3)
    back = again(document, format, tmp_path)
    assert (back.text, [edu.span for edu in back.edus]) == (
        document.text,
        [edu.span for edu in document.edus],
    )
    assert [r.connective for r in back.relations] == [
        r.connective for r in document.relations if r.connective
    ]


@pytest.mark.parametrize("format", ["rels", "rels-2023"])
def test_rels_keeps_senses_and_numbers_tokens_as_conllu_does(format, tmp_path):
    document = story(3)
    assert [r.senses for r in again(document, format, tmp_path).relations] == [
        r.senses for r in document.relations
    ]
    forms = [line.split("\t")[1] for line in hypotaxis.dumps(document, "tok").splitlines() if "\t" in line]
    row = hypotaxis.dumps(document, format).splitlines()[2].split("\t")
    first, last = map(int, row[2].split("-"))
    assert " ".join(forms[first - 1 : last]) == row[4]


@pytest.mark.parametrize("format", FILE_FORMATS)
def test_a_tree_1500_levels_deep(format, tmp_path):
    document = deep_tree()
    back = again(document, format, tmp_path)
    if format.startswith("rels"):
        assert len(back.relations) == 1500
    else:
        assert hypotaxis.evaluate([document], [back])["segmentation"]["f1"] == 100
        assert not back.has_tree or arcs(back) == arcs(document)


@pytest.mark.parametrize("format", FILE_FORMATS + FOLDER_FORMATS)
def test_parses_of_awkward_texts_read_back(format, parser, tmp_path):
    for name in (
        "empty",
        "one-word",
        "punctuation-only",
        "format-metachars",
        "control-chars",
        "markdown",
        "bom-crlf",
    ):
        document = parser.parse(hypotaxis.read(CASES / f"{name}.txt"))
        back = again(document, format, tmp_path)
        if format in FOLDER_FORMATS or format.startswith("rels"):
            # In rels, "and" and "then" over the same arguments come back as one pair with both senses.
            senses = [Counter(s for r in d.relations for s in r.senses) for d in (back, document)]
            assert senses[0] == senses[1]
        else:
            assert len(back.edus) == len(document.edus)
            assert name == "control-chars" or "".join(back.text.split()) == "".join(document.text.split())


@pytest.mark.parametrize("format", FILE_FORMATS)
@pytest.mark.parametrize(
    "resave",
    [lambda t: "\ufeff" + t, lambda t: t.replace("\n", "\r\n"), lambda t: f"\n{t}\n\n", str.rstrip],
    ids=["bom", "crlf", "blank lines", "no last newline"],
)
def test_files_saved_another_way_read_the_same(format, resave, tmp_path):
    clean = again(story(4), format, tmp_path)
    path = tmp_path / "story4"
    path.write_bytes(resave(path.read_text(encoding="utf-8")).encode())
    other = hypotaxis.read(path, format.upper())
    assert (
        other == clean if format != "edus" else [e.text for e in other.edus] == [e.text for e in clean.edus]
    )


def test_a_dropped_layer_is_reported_once(tmp_path):
    with pytest.warns(HypotaxisWarning, match="drops them: sentences, relations") as caught:
        hypotaxis.write([story(1), story(2)], tmp_path, "rs3")
    assert len(caught) == 1


def test_characters_that_xml_forbids_are_replaced_with_a_warning(parser):
    with pytest.warns(HypotaxisWarning, match="FFFD"):
        assert "a\ufffdb" in hypotaxis.dumps(parser.parse("a\x00b"), "rs3")


def test_json_keeps_lone_surrogates_and_stays_on_one_line(tmp_path):
    document = Document("a\ud800b\u2028c", meta={"deep": [1, {"k": None}]})
    assert len(hypotaxis.dumps(document).splitlines()) == 1
    assert again(document, "json", tmp_path) == document


def test_the_published_schema_is_current_and_accepts_a_parse(orchard):
    published = json.loads((ROOT / "docs" / "document.schema.json").read_bytes())
    assert published == json_schema.Document.model_json_schema()
    jsonschema.validate(hypotaxis.to_dict(orchard), published)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"text": "a", "edus": [{"span": [0]}]}, published)
