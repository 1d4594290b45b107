import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, replace
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis import HypotaxisWarning, InputError, ModelError, Relation
from hypotaxis.model.folder import open_model
from hypotaxis.model.parser import load
from hypotaxis.model.segments import task as segments
from hypotaxis.model.system import Request
from hypotaxis.model.tree import inputs
from hypotaxis.model.tree import task as tree
from hypotaxis.text.words import find_words
from tests.support import CASES, ORCHARD, arcs, assert_sound, story

UNDECODABLE = {"latin1.txt": "latin-1", "utf16.txt": "utf-16"}


def case(name):
    return hypotaxis.read(CASES / name, encoding=UNDECODABLE.get(name))


def units(document):
    return [" ".join(edu.text.split()) for edu in document.edus]


PIECES = st.sampled_from(
    ["\n", "\n\n", "\r\n", " ", ". ", '"', "because ", "It rained", "[SEP]", "- ", "\u200b", "\x1c", "\ud800"]
)


@given(
    st.lists(PIECES | st.text(max_size=6), max_size=25).map("".join), st.sampled_from(["edus", "sentences"])
)
def test_any_text_gives_a_sound_parse(parser, text, leaves):
    document = parser.parse(text, units=leaves)
    assert_sound(document, text)
    assert hypotaxis.from_dict(json.loads(hypotaxis.dumps(document))) == document


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.glob("*.txt")))
def test_every_awkward_text(parser, name):
    assert_sound(parser.parse(case(name)), case(name).text)


@pytest.mark.parametrize(
    "text",
    [
        (ORCHARD + "\n") * 1600,
        "we went on and on " * 4000,
        "x" * 100_000,
        "".join(f"- item {n}\n" for n in range(3000)),
    ],
    ids=["book", "no punctuation", "one token", "list"],
)
def test_long_texts(parser, text):
    document = parser.parse(text)
    assert_sound(document, text)
    assert max(len(edu.text.split()) for edu in document.edus) <= 80


def test_a_long_texts_stretches_and_excerpts_give_what_the_whole_would(parser, monkeypatch):
    text = "\n\n".join([ORCHARD, *(story(seed).text for seed in range(70))])
    system, whole = load(open_model("default"), 1), parser.parse(text)
    monkeypatch.setattr(tree, "_SPLITS_A_CALL", 50)
    monkeypatch.setattr(inputs, "_MOST_ROWS_SENT_WHOLE", 50)
    assert arcs(parser.parse(text)) == arcs(whole)
    parse = system.complete(system.start(hypotaxis.Document(text), Request()))
    monkeypatch.setattr(segments, "_EDUS_IN_ORDER", 300)
    assert len(parse.units) > 300
    at_once, stitched = parse.context, segments.read_units(parse)
    assert stitched.edges == pytest.approx(at_once.edges, abs=0.1)
    assert np.diff(stitched.sums, axis=0) == pytest.approx(np.diff(at_once.sums, axis=0), abs=0.1)


def test_the_readmes_sentence():
    first, second = hypotaxis.parse("Cider will cost more because a frost hit the blossom.").edus
    assert (first.span, second.span, second.head, second.nuclearity) == ((0, 20), (21, 53), 0, "satellite")
    assert second.relation == "causal-cause"


def test_layout(parser):
    assert len(parser.parse(case("blank-line-runs.txt")).paragraphs) == 3
    assert not any("\n" in edu.text for edu in parser.parse(case("transcript.txt")).edus)
    over_lines = [edu.text for edu in parser.parse(case("markdown.txt")).edus if "\n" in edu.text]
    assert over_lines == ["```\nx = a.b(); y = c.d()\n```", "| part | cost |\n|---|---|"]
    for name in ("hard-wrapped.txt", "bom-crlf.txt"):
        unwrapped = "\n\n".join(
            " ".join(part.split()) for part in case(name).text.replace("\r", "").split("\n\n")
        )
        assert units(parser.parse(case(name))) == units(parser.parse(unwrapped))
    assert not any(edu.text[0] in "“»" for edu in parser.parse(case("german-french-quotes.txt")).edus)


def test_sentences(parser):
    assert len(parser.parse(case("abbreviations.txt")).sentences) == 3
    assert len(parser.parse(case("sentence-level.txt"), units="sentences").edus) == 3
    assert len(parser.parse('She said, "The roof leaks. We must mend it. Nobody else will."').sentences) == 3


def test_special_tokens_are_ordinary_text():
    encoder = load(open_model("default"), 1).encoder.subwords
    ids = encoder.encode(find_words(hypotaxis.Document("We type [SEP] and [CLS] or [UNK] here."))).ids
    assert not set(ids.tolist()) & set(astuple(encoder.special))


def test_given_edus_are_kept(parser):
    given = case("given-edus.edus")
    parsed = parser.parse(given, keep="edus")
    assert units(parsed) == units(given) and len(parsed.edus) == 4 and parsed.has_tree


def test_connectives_are_told_from_other_uses(parser):
    document = parser.parse(case("connectives.txt"))
    found = [
        [document.text[a:b] for a, b in r.connective] for r in document.relations if r.type == "explicit"
    ]
    assert found == [["Because"], ["Either", "or"]]


def test_given_arguments_of_any_shape_get_a_sense(parser):
    end = len(ORCHARD) - 1
    shapes = [
        (((0, 90),), ((50, 120),)),
        (((0, 5), (60, 90)), ((6, 27),)),
        (((200, end),), ((0, 27),)),
        (((1, 2),), ()),
    ]
    relations = tuple(
        Relation(kind, *shape) for shape in shapes for kind in ("explicit", "implicit", "altlex")
    )
    parsed = parser.parse(hypotaxis.Document(ORCHARD, relations=relations), keep="arguments")
    assert [(r.type, r.arg1, r.arg2) for r in parsed.relations] == [
        (r.type, r.arg1, r.arg2) for r in relations
    ]
    assert all(r.senses and 0.25 <= r.confidence <= 1 for r in parsed.relations)


def test_a_connective_that_a_corpus_left_unmarked_is_still_used(parser):
    relations = (Relation("explicit", ((0, 19),), ((20, 30),)),)
    parsed = parser.parse(
        hypotaxis.Document("Although it rained, we walked.", relations=relations), keep="arguments"
    )
    (relation,) = parsed.relations
    assert (relation.arg1, relation.connective) == (((0, 19),), ())
    assert relation.senses[0].startswith("Comparison")


def test_only_gives_the_same_layer_and_no_other(parser, orchard):
    edus, tree, relations = (parser.parse(ORCHARD, only=layer) for layer in ("edus", "tree", "relations"))
    assert units(edus) == units(orchard) and not edus.has_tree and edus.relations is None
    assert tree.edus == tuple(replace(edu, thread=None) for edu in orchard.edus) and tree.relations is None
    assert relations.relations == orchard.relations and not relations.has_tree


def test_threads_follow_interleaved_topics(parser):
    paragraphs = [
        "The bakery fires its ovens. Bakers knead the dough and shape the loaves before the bread rises.",
        "The striker scored in the cup match. The goalkeeper saved a penalty, and the team won.",
        "Rye flour makes a dense loaf. The dough needs more yeast, and the bread bakes longer in the oven.",
        "The coach praised the defenders after the match. The team plays its next game in the cup.",
    ]
    document = parser.parse("\n\n".join(paragraphs))
    assert [
        next(e.thread for e in document.edus if e.start == start) for start, _ in document.paragraphs
    ] == [0, 1, 0, 1]
    assert "dough" in document.threads[0].keywords and "match" in document.threads[1].keywords


def test_a_result_depends_on_the_text_alone(parser):
    texts = [ORCHARD * 6, *(story(seed).text for seed in range(5))]
    alone = [hypotaxis.load(threads=1).parse(text) for text in texts]
    assert list(hypotaxis.load(threads=3).parse_many(texts[::-1])) == alone[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parser.parse, texts)) == alone


def test_parse_many_is_lazy(parser):
    endless = (f"Text {number}." for number in count())
    assert [document.text for document in islice(parser.parse_many(endless), 2)] == ["Text 0.", "Text 1."]


@pytest.mark.parametrize("name", ["chinese-unspaced.txt", "persian-zwnj.txt"])
def test_another_script_gets_a_warning(parser, name):
    with pytest.warns(HypotaxisWarning, match="English"):
        parser.parse(case(name))


def test_the_limit_is_named(parser):
    with pytest.raises(InputError, match="10,000,000"):
        parser.parse("a" * 10_000_001)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("reader.onnx", lambda data: data[:1000], "damaged: reader.onnx"),
        ("manifest.json", lambda data: data[:50], "damaged: manifest.json"),
        ("manifest.json", lambda data: data.replace(b'"format":2', b'"format":3'), "Upgrade"),
    ],
)
def test_a_damaged_or_later_model(file, change, message, tmp_path):
    folder = shutil.copytree(open_model("default").path, tmp_path / "model")
    (folder / file).write_bytes(change((folder / file).read_bytes()))
    with pytest.raises(ModelError, match=message):
        hypotaxis.load(folder)


@pytest.mark.parametrize(
    ("name", "limit"), [("default", 45e6), ("fast", 25e6), ("accurate", 20e6), ("multilingual", 20e6)]
)
def test_a_bundled_model_is_within_its_size(name, limit):
    assert sum(path.stat().st_size for path in open_model(name).path.iterdir()) <= limit
