"""CoNLL-2016: its token numbers, its senses, and its scorer."""

import json
import random
import re
from dataclasses import replace

import pytest

import hypotaxis
from hypotaxis import Document, HypotaxisWarning, Relation
from hypotaxis.formats.relations.conll16_senses import TASK_SENSES, task_sense
from hypotaxis.formats.relations.conll16_tokens import completed
from tests.formats.test_disrpt import SENSES
from tests.support import run

RAW = (
    ".START \n\nMr. Lee didn't stay, because it hailed in the U.S. \n\n"
    "The barn fell, e.g. on a cart. We left."
)
WORDS = "Mr. Lee did n't stay , because it hailed in the U.S. . The barn fell , e.g. on a cart . We left ."


def token_places():
    places, end = [], len(".START")
    for word in WORDS.split():
        # The task's tokeniser counts the stop of a final "U.S." twice.
        start = end - 1 if len(places) == 12 else RAW.index(word, end)
        places.append((start, end := start + len(word)))
    return places


PLACES = token_places()
SENTENCES = (range(13), range(13, 22), range(22, 25))


def part(numbers):
    places = [[PLACES[numbers[0]][0], PLACES[numbers[-1]][1]]] if numbers else []
    tokens = [[*PLACES[n], n, i, n - own[0]] for n in numbers for i, own in enumerate(SENTENCES) if n in own]
    return {"CharacterSpanList": places, "RawText": "".join(RAW[a:b] for a, b in places), "TokenList": tokens}


def line(arg1, arg2, senses, connective=(), number=7):
    kind = "Explicit" if connective else "EntRel" if senses == ["EntRel"] else "Implicit"
    parts = {"Arg1": part(arg1), "Arg2": part(arg2), "Connective": part(connective)}
    return {"DocID": "wsj_1", "ID": number, "Type": kind, "Sense": senses, **parts}


GOLD = [
    line(range(5), range(7, 12), ["Contingency.Cause.Reason", "Temporal.Synchrony"], [6]),
    line(range(13, 22), range(22, 24), ["Comparison"], number=9),
]


def folder(path, lines, with_parses=False):
    (path / "raw").mkdir(parents=True, exist_ok=True)
    (path / "raw" / "wsj_1").write_bytes(RAW.encode())
    if lines is not None:
        (path / "relations.json").write_text("".join(json.dumps(item) + "\n" for item in lines))
    if with_parses:
        words = [[RAW[a:b], {"CharacterOffsetBegin": a, "CharacterOffsetEnd": b}] for a, b in PLACES]
        sentences = [{"words": [words[n] for n in own]} for own in SENTENCES]
        (path / "parses.json").write_text(json.dumps({"wsj_1": {"sentences": sentences}}))
    return path


def lines_of(path):
    return [json.loads(text) for text in path.read_text().splitlines()]


def task_f1(gold, output):
    """The task's definition, relation by relation. `output` has plain token numbers."""

    def is_linked(a, b):
        return all([t[2] for t in a[key]["TokenList"]] == b[key]["TokenList"] for key in ("Arg1", "Arg2"))

    scored = [item for item in gold if item["Sense"][0] in TASK_SENSES]
    guesses = [([None] + [b["Sense"][0] for b in output if is_linked(a, b)])[-1] for a in scored]
    right = [guess in item["Sense"] for guess, item in zip(guesses, scored, strict=True)]
    wrong = [guess for guess, is_right in zip(guesses, right, strict=True) if not is_right]
    wrong += [b["Sense"][0] for b in output if not any(is_linked(a, b) for a in gold)]
    predicted = sum(right) + sum(guess in {item["Sense"][0] for item in scored} for guess in wrong)
    return 200 * sum(right) / (len(scored) + predicted)


@pytest.mark.parametrize("with_parses", [False, True])
def test_gold_converts_to_itself(with_parses, tmp_path):
    hypotaxis.write(hypotaxis.read_all(folder(tmp_path / "in", GOLD, with_parses)), tmp_path / "x.jsonl")
    hypotaxis.write(hypotaxis.read_all(tmp_path / "x.jsonl"), tmp_path / "out", "conll16")
    assert lines_of(tmp_path / "out" / "relations.json") == GOLD
    output = lines_of(tmp_path / "out" / "output.json")
    assert task_f1(GOLD, output) == 100 and [item["Sense"] for item in output] == [GOLD[0]["Sense"][:1]]


@pytest.mark.parametrize(("lines", "with_parses"), [(GOLD, False), (None, True)])
def test_a_parse_has_the_inputs_numbers_and_no_edge_punctuation(lines, with_parses, parser, tmp_path):
    parsed = parser.parse(hypotaxis.read(folder(tmp_path / "in", lines, with_parses)))
    hypotaxis.write(parsed, tmp_path / "out", "conll16")
    output = lines_of(tmp_path / "out" / "output.json")
    because = next(item for item in output if item["Connective"]["TokenList"] == [6])
    assert [because[key]["TokenList"] for key in ("Arg1", "Arg2")] == [[0, 1, 2, 3, 4], [7, 8, 9, 10, 11]]
    scores = hypotaxis.evaluate(hypotaxis.read_all(folder(tmp_path / "gold", GOLD)), [parsed])
    assert scores["end_to_end"]["conll16"] == pytest.approx(task_f1(GOLD, output), abs=0.01)
    assert scores["explicit"]["arguments_found"] == 100


def test_tokens_that_no_relation_lists_leave_the_others_their_numbers(tmp_path):
    tokens = hypotaxis.read(folder(tmp_path, [line(range(7, 9), range(22, 24), ["EntRel"])])).tokens
    assert [tokens[n] for n in (7, 8, 22, 23)] == [PLACES[n] for n in (7, 8, 22, 23)]
    assert completed({2: (7, 9)}, "What's up")[2:] == ((7, 9),)


def test_every_sense_becomes_one_of_the_tasks(tmp_path):
    assert len(TASK_SENSES) == 15 and {task_sense(sense) for sense in SENSES} | {"EntRel"} == TASK_SENSES
    assert all(task_sense(sense) == sense for sense in TASK_SENSES)
    kinds = (("altlexc", ("Contingency.Purpose.Arg2-as-goal",)), ("hypophora", ()), ("entrel", ()))
    document = Document("a b", relations=tuple(Relation(k, ((0, 1),), ((2, 3),), s) for k, s in kinds))
    with pytest.warns(HypotaxisWarning, match="Hypophora"):
        hypotaxis.write(document, tmp_path, "conll16")
    for name in ("relations.json", "output.json"):
        assert [(item["Type"], item["Sense"]) for item in lines_of(tmp_path / name)] == [
            ("AltLex", ["Contingency.Cause.Result"]),
            ("EntRel", ["EntRel"]),
        ]


def test_the_parser_f1_is_the_tasks(tmp_path):
    valid = ["Comparison.Contrast", "Expansion.Conjunction", "Temporal.Synchrony", "EntRel"]
    pairs = [(range(5), range(7, 12)), (range(6), range(7, 12)), (range(13, 16), range(22, 24))]
    for seed in range(60):
        rng = random.Random(seed)
        skipped = ["Contingency.Cause", "Expansion.List"]
        gold = [
            line(*rng.choice(pairs), rng.sample(valid[:3] + skipped, rng.randint(1, 2))) for _ in range(4)
        ]
        gold.append(line(range(13, 15), range(22, 25), ["EntRel"]))
        guesses = [line(*rng.choice(pairs), [rng.choice(valid)]) for _ in range(rng.randint(0, 4))]
        output = json.loads(re.sub(r"\[\d+, \d+, (\d+), \d+, \d+\]", r"\1", json.dumps(guesses)))
        sides = (hypotaxis.read_all(folder(tmp_path / n, own)) for n, own in (("a", gold), ("b", guesses)))
        assert hypotaxis.evaluate(*sides)["end_to_end"]["conll16"] == pytest.approx(
            task_f1(gold, output), abs=0.01
        )


def test_evaluate_takes_a_systems_output_file(tmp_path):
    gold = hypotaxis.read(folder(tmp_path / "gold", GOLD))
    hypotaxis.write(replace(gold, relations=gold.relations[:1]), tmp_path / "out", "conll16")
    result = run("evaluate", tmp_path / "gold", tmp_path / "out" / "output.json", "--json")
    assert json.loads(result.stdout)["end_to_end"] == {"conll16": 100, "exact": 66.67, "overlap": 66.67}
