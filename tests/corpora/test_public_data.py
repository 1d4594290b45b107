"""Checks against files that other people wrote."""

import re

import pytest

import hypotaxis
from hypotaxis.document import nodes
from hypotaxis.document.conversions import lift_crossing
from hypotaxis.document.spans import SpanIndex, split_at_spaces
from hypotaxis.files import visible_files
from hypotaxis.formats.disrpt.rels import table_of
from hypotaxis.formats.registry import format_of
from hypotaxis.papers.jia2018.arc_eager import NONE, ArcEager
from tests.support import DATA, arcs, needs_corpora

pytestmark = needs_corpora
RST = DATA / "gum" / "rst"
SCIDTB = DATA / "scidtb" / "dataset"


def constituents(document):
    return {(n.first, n.last, n.nuclearity, n.relation) for n in nodes.walk(document.constituents())}


def test_gums_four_tree_formats_agree():
    for path in visible_files(RST / "rstweb"):
        rs4 = hypotaxis.read(path)
        rsd, nary, binary = (
            hypotaxis.read(RST / name.format(path.stem))
            for name in ("dependencies/{}.rsd", "lisp_nary/{}.dis", "lisp_binary/{}.dis")
        )
        assert arcs(rs4) == arcs(rsd), path.stem
        assert [arc[:3] for arc in arcs(nary)] == [arc[:3] for arc in arcs(rsd)], path.stem
        assert constituents(hypotaxis.binarize(rs4)) == constituents(binary), path.stem


def comparable(document):
    """The order of signals means nothing, and CoNLL-U that had no DISRPT marks gains them."""
    values = hypotaxis.to_dict(document) | {"signals": set(document.signals or ())}
    if document.original:
        lines = (re.sub(r"(\t_|[\t|]Seg=[\w-]+)$", "", line) for line in document.original.lines)
        values["original"] = list(lines)
    return values


@pytest.mark.parametrize(
    "folder",
    [
        *("gum/dep", "gum/rst/dependencies", "gum/rst/lisp_binary"),
        *("gum/rst/lisp_nary", "gum/rst/rstweb", "scidtb", "samples/pcc", "samples/microtexts"),
    ],
)
def test_every_file_survives_its_own_format_and_json(folder, tmp_path):
    files = [
        path for path in visible_files(DATA / folder) if (found := format_of(path)) and found.name != "text"
    ]
    assert files
    for path in files:
        documents = list(hypotaxis.read_all(path))
        for copy in (tmp_path / path.name, tmp_path / "copy.jsonl"):
            hypotaxis.write(documents, copy)
            assert list(map(comparable, hypotaxis.read_all(copy))) == list(map(comparable, documents)), (
                path.name
            )


@pytest.mark.parametrize("folder", ["gum/rst/gdtb/pdtb", "samples/ted-mdb"])
def test_every_pipe_file_survives(folder, tmp_path):
    documents = list(hypotaxis.read_all(DATA / folder, "pdtb"))
    assert all(document.relations is not None for document in documents) and len(documents) >= 7
    for format in ("pdtb", "json"):
        hypotaxis.write(documents, tmp_path / format, format)
        assert list(hypotaxis.read_all(tmp_path / format)) == documents


@pytest.mark.parametrize("folder", ["gum/rst/disrpt", "gum/rst/gdtb/disrpt", "languages/disrpt"])
def test_every_disrpt_file_is_written_back_line_for_line(folder, tmp_path):
    for path in visible_files(DATA / folder):
        hypotaxis.write(hypotaxis.read_all(path), tmp_path / "copy.jsonl")
        hypotaxis.write(hypotaxis.read_all(tmp_path / "copy.jsonl"), tmp_path / path.name)
        assert (tmp_path / path.name).read_bytes().strip() == path.read_bytes().strip(), path.name


def test_gdtbs_rows_have_the_arguments_of_its_pipe_files():
    right = []
    for pipes in hypotaxis.read_all(RST / "gdtb" / "pdtb"):
        rows = hypotaxis.read(RST / "gdtb" / "disrpt" / f"{pipes.id}.rels")
        tokens = SpanIndex(split_at_spaces(pipes.text))
        expected = [
            [set(tokens.touching_any(p)) for p in (r.arg1, r.arg2, r.connective)] for r in pipes.relations
        ]
        numbers, own = list(table_of(rows).quoted.tokens), SpanIndex(rows.tokens)
        for relation in rows.relations:
            arg1, arg2 = ({numbers[i] for i in own.touching_any(p)} for p in (relation.arg1, relation.arg2))
            pairs = [(a - cue, b - cue, arg1 - cue, arg2 - cue) for a, b, cue in expected]
            assert any(pair[:2] in (pair[2:], pair[:1:-1]) for pair in pairs), pipes.id
            right += [any(pair[:2] == pair[2:] for pair in pairs)] * ("_reddit_" not in pipes.id)
    assert len(right) > 12_000 and sum(right) > 0.985 * len(right)


def test_the_tree_labels_of_gums_dev_pairs(parser):
    gold = list(hypotaxis.read_all(RST / "disrpt" / "eng.erst.gum_dev.rels"))[::4]
    assert (
        hypotaxis.evaluate(gold, parser.parse_many(gold, keep="arguments"))["rels"]["unified_accuracy"] >= 60
    )


def test_scidtbs_second_annotation_scores_as_published():
    gold, second = (hypotaxis.read_all(SCIDTB / "test" / name) for name in ("gold", "second_annotate"))
    scores = hypotaxis.evaluate(gold, second, labels="fine")["attachment"]
    assert (round(scores["uas"], 1), round(scores["las"], 1)) == (80.2, 62.2)


def test_the_oracle_replays_every_projective_gold_tree():
    system, replayed = ArcEager(1), 0
    for document in [*hypotaxis.read_all(SCIDTB), *hypotaxis.read_all(RST / "lisp_nary")]:
        heads = [edu.head for edu in document.edus]
        if heads.count(None) == 1 and lift_crossing(heads) == heads:
            heads = [NONE if head is None else head for head in heads]
            assert system.arcs(system.oracle(heads, [0] * len(heads))[-1])[0] == heads
            replayed += 1
    assert replayed > 1200


def test_gums_test_split_is_raw_text():
    gold = list(hypotaxis.read_all(DATA / "gum", split="test"))
    assert (len(gold), sum(len(document.edus) for document in gold)) == (30, 3518)
    assert not any(" n't" in document.text for document in gold)
