import random

import pytest

import hypotaxis
from hypotaxis import HypotaxisError, HypotaxisWarning, InputError
from tests.formats.samples import POTTS_CSV, RSTDT_TREE, mutated, samples
from tests.support import CASES


def read_text(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return hypotaxis.read(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "heads"),
    [
        ("one-segment.rs3", [None]),
        ("three-nuclei.rs3", [None, 0, 0]),
        ("two-satellites.rs3", [1, None, 1]),
        ("two-satellites.dis", [1, None, 1]),
        ("unattached-heading.rs3", [None, None, 1]),
        ("no-multinuc-header.rs3", [None, 0]),
    ],
)
def test_shapes(name, heads):
    assert [edu.head for edu in hypotaxis.read(CASES / name).edus] == heads


def test_entities_and_declared_encodings():
    assert hypotaxis.read(CASES / "escaped-entities.rs3").text == "We sell fish & chips because 2 < 3 ."
    assert hypotaxis.read(CASES / "latin1-declared.rs3").edus[0].text == "The café shut"


def test_repairs_come_with_a_warning():
    with pytest.warns(HypotaxisWarning, match="line 11"):
        assert "?a=1&b=2 said so" in hypotaxis.read(CASES / "bare-ampersand.rs3").text
    with pytest.warns(HypotaxisWarning, match="group 3"):
        assert hypotaxis.read(CASES / "multinuc-typed-span.rs3").constituents()[0].is_multinuclear


def test_a_written_header_declares_both_kinds_of_relation():
    written = hypotaxis.dumps(hypotaxis.read(CASES / "no-multinuc-header.rs3"), "rs3")
    assert 'type="rst"' in written and 'type="multinuc"' in written


SEGMENT = '<rst><body><segment id="1" parent="{}" relname="r">{}</segment></body></rst>'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.rs3", (CASES / "cycle.rs3").read_text(), "1 -> 2 -> 1 form a cycle"),
        ("a.rs3", SEGMENT.format(17, "a"), "segment 1 has parent 17"),
        ("a.rs3", SEGMENT[:40], "line 1"),
        ("a.rs3", '<!DOCTYPE rst [<!ENTITY e "x">]>' + SEGMENT.format("", "&e;"), "never expanded"),
        ("a.rsd", "1\ta\t0\t_\t_\t_\t9\tr_r\t_\t_", "line 1 has head 9"),
        ("a.dis", RSTDT_TREE[:-8], "line 5"),
        ("a.dis", RSTDT_TREE.replace("(sadly_!) )", "(sadly_!) ) junk"), "line 3"),
        ("a.dep", '{"root": [{"id": 1, "parent": 4, "text": "a"}]}', "unit 1 has parent 4"),
        ("a.conllu", "1\tword\t_", "line 1"),
        ("a.json", '{"text": "a", "edus": [{"span": [0, 7]}]}', "outside"),
        ("a.json", '{"format": 2, "text": "a"}', "Upgrade"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.jsonl", '{"text": "a"}\n{"text"', "line 2"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_names_the_file_and_the_place(name, content, message, tmp_path):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_text(tmp_path, name, content)


def test_rstdt_conventions(tmp_path):
    document = read_text(tmp_path, "wsj_0001.out.dis", RSTDT_TREE)
    assert [edu.text for edu in document.edus] == [
        "We left (sadly",
        "because it hailed.",
        "Nobody said so :)",
    ]
    assert [edu.relation for edu in document.edus] == [None, "consequence", "attribution-negative"]
    assert (document.scheme, len(document.paragraphs)) == ("rstdt", 2)


def test_potts_csv_puts_each_argument_at_its_offsets(tmp_path):
    document = read_text(tmp_path, "pdtb2.csv", POTTS_CSV)
    (relation,) = document.relations
    parts = [
        [document.text[a:b] for a, b in part] for part in (relation.arg1, relation.connective, relation.arg2)
    ]
    assert parts == [["We left"], ["because"], ["it,", "hailed"]]
    assert (document.id, relation.senses) == ("wsj_0203", ("Contingency.Cause.Reason",))


def test_a_second_sense_on_its_own_line_joins_the_first(tmp_path):
    for folder, content in (
        ("raw", "a b"),
        ("gold", "Implicit||||||||{}||||||0..1||||||2..3|||||||||||||\n"),
    ):
        (tmp_path / folder).mkdir()
        lines = (content.format(sense) for sense in ("expansion.conjunction", "Temporal.Synchronous "))
        (tmp_path / folder / "x").write_text("".join(lines) if folder == "gold" else content)
    assert [r.senses for r in hypotaxis.read(tmp_path).relations] == [
        ("Expansion.Conjunction", "Temporal.Synchronous")
    ]
    (tmp_path / "raw" / "x").write_text("a")
    with pytest.raises(InputError, match=r"line 1 has the span 2\.\.3"):
        hypotaxis.read(tmp_path)


@pytest.mark.parametrize("format", samples())
def test_a_mutated_file_gives_a_document_or_our_own_error(format, tmp_path):
    rng, outcomes = random.Random(1), set()
    for _ in range(150):
        try:
            outcomes.add(bool(list(hypotaxis.read_all(mutated(format, rng, tmp_path), format))))
        except HypotaxisError:
            outcomes.add("refused")
    assert True in outcomes and "refused" in outcomes
