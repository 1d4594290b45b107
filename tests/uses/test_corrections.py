from dataclasses import replace

import pytest

import hypotaxis
from hypotaxis import Document, Edu, HypotaxisWarning, InputError, SecondaryEdge
from hypotaxis.cli import app
from tests.support import CASES, arcs, story


def convert(*arguments):
    return app(["convert", *map(str, arguments)], standalone_mode=False) or 0


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def without_confidence(document):
    return replace(document, edus=tuple(replace(edu, confidence=None) for edu in document.edus))


@pytest.mark.parametrize("format", ["rs3", "rsd"])
def test_a_correction_changes_the_tree_and_nothing_else(format, parser, orchard, tmp_path):
    names = ("bom-crlf", "control-chars", "format-metachars", "hard-wrapped", "markdown")
    parsed = [replace(orchard, id="fiction/12", meta={"year": 1921})]
    parsed += [parser.parse(hypotaxis.read(CASES / f"{name}.txt")) for name in names]
    hypotaxis.write(parsed, source := tmp_path / "parsed.jsonl")
    convert(source, "--to", format, "-o", folder := tmp_path / "corrected")
    edit(next(folder.glob("fiction*")), "causal-cause", "explanation-evidence")
    assert convert(folder, "--onto", source, "--all", "-o", tmp_path / "out.jsonl") == 0
    edus = (
        replace(edu, relation="explanation-evidence") if edu.relation == "causal-cause" else edu
        for edu in orchard.edus
    )
    expected = [replace(parsed[0], edus=tuple(edus)), *parsed[1:]]
    assert list(hypotaxis.read_all(tmp_path / "out.jsonl")) == list(map(without_confidence, expected))


def test_split_units_keep_their_threads_and_edges():
    edus = (Edu(0, 10, order=0, thread=1), Edu(12, 18, 0, "joint-list", "nucleus", 0, thread=0))
    edge = SecondaryEdge((1, 1), (0, 0), "causal-result")
    original = Document("Rain fell,\n\nwe ran", edus=edus, secondary_edges=(edge,))
    split = (Edu(0, 4, order=0), Edu(5, 11, 0, "same-unit", "nucleus", 0), Edu(12, 18, 0, "causal-result"))
    corrected = Document("Rain fell , we ran", edus=split)
    result = hypotaxis.put_onto(corrected, original)
    assert [(edu.text, edu.thread) for edu in result.edus] == [("Rain", 1), ("fell,", 1), ("we ran", 0)]
    assert arcs(result) == arcs(corrected)
    assert result.secondary_edges == (SecondaryEdge((2, 2), (0, 1), "causal-result"),)


def test_edited_text():
    original = story(1)
    with pytest.warns(HypotaxisWarning, match="letters"):
        assert hypotaxis.put_onto(replace(original, text=original.text[:-1] + "!"), original) == original
    for text in (original.text + " More.", original.text[::-1]):
        with pytest.raises(InputError, match="texts differ"):
            hypotaxis.put_onto(replace(original, text=text), original)


def test_files_find_their_documents_by_text_and_name(tmp_path, capfd):
    twins = [replace(story(1), id=name) for name in ("one", "two")]
    hypotaxis.write([story(0), *twins, story(2)], source := tmp_path / "parsed.jsonl")
    for name, seed in {"renamed": 2, "renamed again": 2, "stranger": 3, "twin": 1, "two": 1}.items():
        hypotaxis.write(story(seed), tmp_path / "corrected" / f"{name}.rs3")
    assert convert(tmp_path / "corrected", "--onto", source, "-o", tmp_path / "out.jsonl") == 1
    assert list(hypotaxis.read_all(tmp_path / "out.jsonl")) == [story(2), twins[1]]
    errors = capfd.readouterr().err
    assert all(part in errors for part in ("also corrects story2", "no document", "both one and two"))
    with pytest.raises(InputError, match="overwritten"):
        convert(tmp_path / "corrected", "--onto", source, "-o", source)


def test_a_typing_slip_gets_a_warning_with_the_nearest_label(orchard, tmp_path):
    hypotaxis.write(orchard, path := tmp_path / "orchard.rsd")
    edit(path, "causal-cause", "causal-casue")
    with pytest.warns(
        HypotaxisWarning, match=r"orchard.rsd: unit 3 .*'causal-casue'.* nearest is causal-cause"
    ):
        hypotaxis.read(path)


def test_a_slip_in_a_files_only_label_shows_against_the_original(tmp_path):
    original = Document("Go, as it rains.", edus=(Edu(0, 3), Edu(4, 16, 0, "causal-cause")))
    hypotaxis.write(original, path := tmp_path / "go.rsd")
    edit(path, "causal-cause", "casual-cause")
    with pytest.warns(HypotaxisWarning, match="nearest is causal-cause"):
        assert hypotaxis.put_onto(hypotaxis.read(path), original).scheme == "gum"
