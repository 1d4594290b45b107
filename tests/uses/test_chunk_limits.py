"""Limits in words, characters and tokens, and overlap."""

import json
import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

import hypotaxis
from hypotaxis import Document, Edu, UsageError
from hypotaxis.uses.chunks import load_tokenizer
from tests.support import ORCHARD, random_tree, run
from tests.uses.tokenizing import save_tokenizer


@pytest.fixture(scope="module")
def units(tmp_path_factory):
    """For each kind of limit: its option, the other arguments, and an independent count."""
    found = [("max_words", {}, lambda text: len(text.split())), ("max_chars", {}, len)]
    for byte_level in (False, True):
        path = tmp_path_factory.mktemp("tokenizer") / "tokenizer.json"
        found.append(("max_tokens", {"tokenizer": path}, save_tokenizer(path, byte_level)))
    for length in (lambda text: len(text) // 3, lambda text: len(text) ** 2 // 90 + len(text) % 2):
        found.append(("max_words", {"length": length}, length))
    return found


def laid_out(seed):
    """A random tree whose units are dealt out to headings, rows, code and paragraphs."""
    rng, tree = random.Random(seed), random_tree(seed, size=30, forest=seed % 2)
    kinds = rng.choices(["heading", "row", "code", "paragraph"], (1, 4, 1, 4), k=30)
    levels = [rng.randint(1, 3) if kind == "heading" else None for kind in kinds]
    blocks = (hypotaxis.Block(*edu.span, *rest) for edu, *rest in zip(tree.edus, kinds, levels, strict=True))
    return Document(tree.text, edus=tree.edus, blocks=tuple(blocks))


@pytest.mark.parametrize("kind", range(6))
@given(seed=st.integers(0, 500), size=st.integers(6, 70), share=st.sampled_from([0, 0.3, 0.9]))
def test_the_limit_holds_for_what_is_embedded_and_nothing_is_lost(units, kind, seed, size, share):
    (option, others, count), document, overlap = units[kind], laid_out(seed), int(size * share)
    chunks = hypotaxis.chunk(document, **{option: size}, **others, overlap=overlap, context=seed % 3 > 0)
    places = [chunk.spans[0] for chunk in chunks]
    assert max(count(chunk.text_with_context) for chunk in chunks) <= size
    assert [chunk.text for chunk in chunks] == [document.text[start:end].strip() for start, end in places]
    assert (places[0][0], places[-1][1]) == (0, len(document.text))
    for (start, end), (next_start, next_end) in pairwise(places):
        assert start < next_start and end < next_end and not document.text[end:next_start].strip()
        assert count(document.text[next_start:end]) - count("") <= overlap
        assert overlap or end <= next_start


def test_a_text_that_just_fits_is_one_chunk(units, orchard):
    for option, others, count in units[:4]:
        size = count(ORCHARD.strip())
        assert len(hypotaxis.chunk(orchard, **{option: size}, **others)) == 1
        assert len(hypotaxis.chunk(orchard, **{option: size - 1}, **others)) == 2


@pytest.mark.parametrize(
    ("overlap", "repeated"),
    [(8, "We left because it rained."), (4, "because it rained."), (2, "it rained.")],
)
def test_overlap_is_sentences_or_else_units_or_else_words(overlap, repeated):
    first = "The long and quiet harvest was over at last. We left because it rained."
    chunks = hypotaxis.chunk(f"{first}\n\nNobody came back until spring.", 18, overlap=overlap)
    assert chunks[-1].text == f"{repeated}\n\nNobody came back until spring."


def test_overlap_stays_inside_a_section():
    chunks = hypotaxis.chunk("# One\n\nIt rained. We left.\n\n# Two\n\nIt snowed.", 9, overlap=4)
    assert [chunk.text for chunk in chunks] == ["# One\n\nIt rained. We left.", "# Two\n\nIt snowed."]


@pytest.mark.parametrize("words", [500, 5000])
def test_the_text_is_measured_a_few_times_whatever_the_limit(words):
    text, measured = "word " * 10_000, []

    def length(piece):
        measured.append(len(piece))
        return len(piece.split())

    document = Document(text, edus=(Edu(0, len(text) - 1, order=0),))
    hypotaxis.chunk(document, words, length=length, overlap=words // 5, context=True)
    assert sum(measured) < 20 * len(text)


def test_a_tokenizer_is_a_file_a_folder_a_name_or_an_object(tmp_path, monkeypatch):
    path = tmp_path / "tokenizer.json"
    count, own = save_tokenizer(path), Tokenizer.from_file(str(path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda name, file: str(tmp_path / file))
    for source in (path, str(path), str(tmp_path), "invented/embedder", own):
        assert len(load_tokenizer(source).encode(ORCHARD)) == count(ORCHARD) > 8
    assert load_tokenizer(path) is load_tokenizer(tmp_path)
    assert own.truncation and own.padding
    lone_surrogate = Document("a \ud800", edus=(Edu(0, 3, order=0),))
    assert len(hypotaxis.chunk(lone_surrogate, max_tokens=9, tokenizer=path)) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "one limit"),
        ({"max_words": 5, "max_chars": 50}, "one limit"),
        ({"max_chars": 0}, "at least 1"),
        ({"max_words": 5, "overlap": 5}, "overlap"),
        ({"max_words": 5, "overlap": -1}, "overlap"),
        ({"max_tokens": 5}, "needs a tokenizer"),
        ({"max_words": 5, "tokenizer": "a/b"}, "count nothing"),
        ({"max_tokens": 5, "tokenizer": "missing.json"}, "no such"),
        ({"max_tokens": 5, "tokenizer": __file__}, "not a tokenizer"),
        ({"max_tokens": 5, "tokenizer": "not a name"}, "owner/model"),
        ({"max_tokens": 5, "tokenizer": str.split}, "length"),
    ],
)
def test_wrong_options_name_their_cause(options, message):
    with pytest.raises(UsageError, match=message):
        hypotaxis.chunk("It rained.", **options)


def test_the_command_on_a_folder(tmp_path):
    count, folder = save_tokenizer(tmp_path / "tokenizer.json"), tmp_path / "docs"
    folder.mkdir()
    (folder / "guide.md").write_text(f"# Orchard\n\n{ORCHARD}", encoding="utf-8")
    (folder / "rows.jsonl").write_text('{"text": "It rained.", "meta": {"year": 1999}}\n')
    result = run(
        "chunk", "docs", "--max-tokens", 50, "--tokenizer", "tokenizer.json", "--context", cwd=tmp_path
    )
    *guide, row = map(json.loads, result.stdout.splitlines())
    assert (row["meta"], row["headings"], row["source"][5:]) == ({"year": 1999}, [], "rows.jsonl")
    assert {(chunk["source"][5:], *chunk["headings"]) for chunk in guide} == {("guide.md", "Orchard")}
    assert max(count(chunk.get("text_with_context", chunk["text"])) for chunk in guide) <= 50
    assert guide[-1]["text_with_context"] == f"{guide[-1]['context']['text']}\n\n{guide[-1]['text']}"
