"""Checks against files that other people wrote."""

import pytest

import hypotaxis
from hypotaxis.document import nodes
from hypotaxis.document.conversions import lift_crossing
from hypotaxis.files import visible_files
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
    """The order in which signals are listed means nothing."""
    return hypotaxis.to_dict(document) | {"signals": set(document.signals or ())}


@pytest.mark.parametrize(
    "folder",
    [
        *("gum/dep", "gum/rst/dependencies", "gum/rst/disrpt", "gum/rst/gdtb/disrpt", "gum/rst/lisp_binary"),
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


def test_the_bundled_model_on_gums_raw_test_text(parser):
    gold = list(hypotaxis.read_all(DATA / "gum", split="test"))
    assert (len(gold), sum(len(document.edus) for document in gold)) == (30, 3518)
    assert not any(" n't" in document.text for document in gold)
    scores = hypotaxis.evaluate(gold, parser.parse_many(gold))
    assert scores["segmentation"]["f1"] >= 91.5
    assert scores["parseval"]["full"] >= 34.5
    assert scores["calibration"]["error"] <= 5
