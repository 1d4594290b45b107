"""Predictions land on the tokens and rows that a DISRPT file gave."""

import random
from dataclasses import replace
from itertools import product

import pytest

import hypotaxis
from hypotaxis import Document, Edu, HypotaxisWarning, InputError, Relation
from hypotaxis.document.given import holds_tree_pairs
from hypotaxis.document.schemes import GUM_LABELS
from hypotaxis.formats.disrpt.labels import UNIFIED, unified_label
from hypotaxis.formats.disrpt.rows import COLUMNS
from tests.support import story

CONLLU = """# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC
# sent_id = a-1
# newdoc id = a
# meta::genre = note
# text = We can't go, e.g. because it hails.
1\tWe\twe\tPRON\tPRP\tCase=Nom\t4\tnsubj\t4:nsubj\tDiscourse=ROOT:1:0|Seg=B-seg
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_
2\tca\tcan\tAUX\tMD\t_\t4\taux\t4:aux\tSeg=O
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t4:advmod\tDiscourse=odd|Seg=O
4\tgo\tgo\tVERB\tVB\t_\t0\troot\t0:root\tSeg=O|SpaceAfter=No
4.1\tgo\tgo\tVERB\tVB\t_\t_\t_\t4:conj\tCopyOf=4
5\t,\t,\tPUNCT\t,\t_\t9\tpunct\t9:punct\tSeg=O
6\te.g.\te.g.\tADV\tFW\t_\t9\tadvmod\t9:advmod\tSeg=B-seg
7\tbecause\tbecause\tSCONJ\tIN\t_\t9\tmark\t9:mark\tSeg=O
8\tit\tit\tPRON\tPRP\t_\t9\texpl\t9:expl\tSeg=O
9\thails\thail\tVERB\tVBZ\t_\t4\tadvcl\t4:advcl\tSeg=O|SpaceAfter=No
10\t.\t.\tPUNCT\t.\t_\t4\tpunct\t4:punct\tSeg=O

# sent_id = b-1
# newdoc id = b
1\tNew York\tNew York\tPROPN\tNNP\t_\t0\troot\t0:root\tSeg=B-seg

"""
PDTB_SENSES = {
    "Temporal": "Synchronous,Synchrony,Asynchronous.Precedence,Asynchronous.Succession",
    "Contingency": "Cause.Reason,Cause.Result,Cause+Belief.Result+Belief,Cause+SpeechAct.Reason+SpeechAct,"
    "Negative-cause.NegResult,Condition.Arg1-as-cond,Condition+SpeechAct,Negative-condition.Arg2-as-negCond,"
    "Negative-condition+SpeechAct,Purpose.Arg1-as-goal,Purpose.Arg2-as-goal,"
    "Pragmatic cause,Pragmatic condition",
    "Comparison": "Concession.Arg1-as-denier,Concession.Arg2-as-denier,Concession+SpeechAct,Contrast,"
    "Similarity,Pragmatic contrast,Pragmatic concession",
    "Expansion": "Conjunction,Disjunction,Equivalence,Exception.Arg1-as-excpt,Instantiation,Level-of-detail,"
    "Manner.Arg2-as-manner,Substitution.Arg1-as-subst,Restatement.Specification,Alternative,List",
}
SENSES = [f"{name}.{rest}" for name, own in PDTB_SENSES.items() for rest in own.split(",")]


def saved(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return list(hypotaxis.read_all(tmp_path / name))


def written(tmp_path, documents, name, format=None):
    """By way of JSON, which must carry all that the writer needs."""
    hypotaxis.write(documents, tmp_path / "between.jsonl")
    hypotaxis.write(hypotaxis.read_all(tmp_path / "between.jsonl"), tmp_path / name, format)
    return (tmp_path / name).read_text(encoding="utf-8")


def cells(text):
    return [line.split("\t") for line in text.splitlines()]


def tok(words, marks):
    lines = (
        f"{n}\t{word}" + "\t_" * 7 + f"\t{marks.get(n, '_')}\n" for n, word in enumerate(words.split(), 1)
    )
    return "".join(lines) + "\n"


def rels(*rows, separator=" "):
    """A row is its document, first token, two units of one sentence, and its last four cells."""
    lines = [COLUMNS]
    for name, first, left, right, *rest in rows:
        middle, last = first + len(left.split()), first + len(f"{left} {right}".split()) - 1
        texts = [separator.join(part.split()) for part in (left, right, f"{left} {right}")]
        ranges = [f"{first}-{middle - 1}", f"{middle}-{last}"]
        lines.append([name, *ranges, *texts[:2] * 2, *[f"{first}-{last}"] * 2, *texts[2:] * 2, *rest])
    return "".join("\t".join(line) + "\n" for line in lines)


def arguments(document):
    return [
        tuple(" ".join(document.text[a:b] for a, b in part) for part in (r.arg1, r.arg2))
        for r in document.relations
    ]


RAIN = ("a", 40, "It rained ,", "so we left .")
SENSE_ROWS = rels(
    (*RAIN, "1>2", "explicit", "contingency.cause.result", "causal"),
    (
        "b",
        3,
        "If it rains ,",
        "we leave .",
        "1>2",
        "explicit",
        "contingency.condition.arg2-as-cond",
        "condition",
    ),
    (*RAIN, "1>2", "explicit", "temporal.asynchronous.precedence", "temporal"),
    (
        "a",
        7,
        "Although it rained ,",
        "we left .",
        "1<2",
        "explicit",
        "comparison.concession.arg1-as-denier",
        "concession",
    ),
    ("a", 20, "Why ?", "No idea .", "1<2", "hypophora", "hypophora", "query"),
)
TREE_ROWS = rels(
    ("a", 5, "If it rains ,", "we will leave .", "1>2", "none", "condición", "condition"),
    ("a", 30, "She said", "that the barn fell .", "1>2", "none", "atribución", "attribution"),
)


def test_conllu_is_written_back_as_it_was(tmp_path):
    documents = saved(tmp_path, "x.conllu", CONLLU)
    assert [edu.text for edu in documents[0].edus] == ["We can't go,", "e.g. because it hails."]
    assert written(tmp_path, documents, "y.conllu") == CONLLU


def test_a_parse_changes_only_the_marks(parser, tmp_path):
    parses = list(parser.parse_many(saved(tmp_path, "x.conllu", CONLLU)))
    before, after = (
        [
            [*row[:9], *(i for cell in row[9:] for i in cell.split("|") if i[:4] not in ("Seg=", "Conn"))]
            for row in rows
        ]
        for rows in (cells(CONLLU), cells(written(tmp_path, parses, "y.conllu")))
    )
    assert after == before
    back = next(hypotaxis.read_all(tmp_path / "y.conllu"))
    assert [edu.span for edu in back.edus] == [edu.span for edu in parses[0].edus]
    assert ["because" in back.text[slice(*r.connective[0])] for r in back.relations] == [True]
    forms = [row[1] for row in cells(written(tmp_path, parses, "y.tok")) if len(row) > 1]
    assert forms == ["We", "ca", "n't", "go", ",", "e.g.", "because", "it", "hails", ".", "New York"]


def test_a_boundary_inside_a_token_moves_to_the_nearest_edge(tmp_path):
    (document,) = saved(tmp_path, "x.tok", tok("a e.g. b c", {}))
    rows = cells(hypotaxis.dumps(replace(document, edus=(Edu(0, 5), Edu(5, 10))), "tok"))
    assert [(row[1], row[9]) for row in rows[1:-1]] == [
        ("a", "Seg=B-seg"),
        ("e.g.", "Seg=O"),
        ("b", "Seg=B-seg"),
        ("c", "Seg=O"),
    ]


def test_marks_keep_their_year_and_a_document_without_connectives_has_none(tmp_path):
    first, second = tok("so that it as", {1: "Seg=B-Conn", 2: "Seg=I-Conn"}), tok("no", {})
    content = f"# newdoc_id = a\n{first}# newdoc_id = b\n{second}"
    documents = saved(tmp_path, "x.tok", content)
    assert documents[1].relations == () and written(tmp_path, documents, "y.tok") == content
    marks = [row[9] for row in cells(written(tmp_path, documents, "z.tok", "tok-2025")) if row[1:]]
    assert marks == ["Conn=B-conn", "Conn=I-conn", "Conn=O", "Conn=O", "Conn=O"]
    (stray,) = saved(tmp_path, "w.tok", tok("if a then", {1: "Conn=B-conn", 3: "Conn=I-conn"}))
    assert [r.connective for r in stray.relations] == [((0, 2),)]


@pytest.mark.parametrize("content", [SENSE_ROWS, TREE_ROWS], ids=["senses", "tree"])
def test_rows_are_written_back_and_a_parse_changes_only_their_labels(content, parser, tmp_path):
    documents = saved(tmp_path, "x.rels", content)
    assert written(tmp_path, documents, "y.rels") == content
    rows = cells(written(tmp_path, parser.parse_many(documents, keep="arguments"), "y.rels"))
    assert [row[:-1] for row in rows] == [row[:-1] for row in cells(content)]
    labels = [row[-1] for row in rows[1:]]
    assert set(labels) <= UNIFIED and "condition" in labels
    assert ("attribution" in labels) == (content == TREE_ROWS)


def test_predictions_use_the_files_own_label_set(tmp_path):
    for label, expected in (("joint-list", "causal-cause"), ("joint", "causal"), ("conjunction", "causal")):
        (document,) = saved(tmp_path, "x.rels", rels((*RAIN, "1<2", "implicit", "joint-list", label)))
        guess = replace(document.relations[0], senses=("causal-cause",))
        assert cells(hypotaxis.dumps(replace(document, relations=(guess,)), "rels"))[1][-1] == expected


def test_pairs_without_labels_are_a_trees_if_their_units_never_overlap(tmp_path):
    for step, is_tree in ((2, True), (1, False)):
        rows = (("a", 1 + step * n, "x x", "x x", "1<2", "implicit", "_", "_") for n in range(40))
        assert holds_tree_pairs(*saved(tmp_path, "x.rels", rels(*rows))) == is_tree


def test_neither_direction_nor_gold_label_reaches_the_model(parser, tmp_path):
    flipped = SENSE_ROWS.replace("1>2", "1=2").replace("1<2", "1>2").replace("1=2", "1<2")
    hidden = "".join("\t".join([*row[:-2], "_", "_"]) + "\n" for row in cells(SENSE_ROWS)[1:])
    results = [
        cells(
            written(
                tmp_path, parser.parse_many(saved(tmp_path, "x.rels", content), keep="arguments"), "y.rels"
            )
        )
        for content in (SENSE_ROWS, flipped, rels() + hidden)
    ]
    assert len({tuple(row[-1] for row in rows) for rows in results}) == 1
    confidences = [
        {
            r.confidence
            for d in parser.parse_many(saved(tmp_path, "x.rels", content), keep="arguments")
            for r in d.relations
        }
        for content in (SENSE_ROWS, flipped)
    ]
    assert confidences[0] == confidences[1]


def test_new_rows_keep_the_inputs_token_numbers(parser, tmp_path):
    documents = saved(
        tmp_path, "x.rels", rels((*RAIN, "1<2", "explicit", "contingency.cause.result", "causal"))
    )
    assert cells(written(tmp_path, parser.parse_many(documents), "y.rels"))[1][1:3] == ["40-42", "43-46"]


def test_the_two_years_convert(tmp_path):
    older = written(tmp_path, saved(tmp_path, "x.rels", SENSE_ROWS), "y.rels", "rels-2023")
    assert cells(older)[1][-3:] == ["1>2", "contingency.cause.result", "contingency.cause"]
    newer = cells(written(tmp_path, saved(tmp_path, "y.rels", older), "z.rels", "rels-2025"))
    assert [(len(row), row[-1]) for row in newer] == [(15, row[-1]) for row in cells(SENSE_ROWS)]


def test_arguments_follow_each_corpus_use_of_dir(tmp_path):
    expected = [("It rained ,", "so we left ."), ("we left .", "Although it rained ,")]
    assert arguments(saved(tmp_path, "pdtb.rels", SENSE_ROWS)[0])[:2] == expected
    result = (*RAIN, "1<2", "explicit", "contingency.cause.result", "causal")
    denial = ("1>2", "explicit", "comparison.concession.arg1-as-denier", "concession")
    gdtb = rels(
        result,
        ("a", 7, "Although it rained ,", "we left .", *denial),
        ("a", 20, "We left", "although it rained", *denial),
    )
    assert arguments(saved(tmp_path, "gdtb.rels", gdtb)[0]) == [*expected, ("We left", "although it rained")]
    tedm = rels(
        result,
        (
            "a",
            7,
            "Se chove ,",
            "saímos .",
            "1>2",
            "explicit",
            "contingency.condition.arg2-as-cond",
            "condition",
        ),
    )
    assert arguments(saved(tmp_path, "tedm.rels", tedm)[0]) == [expected[0], ("saímos .", "Se chove ,")]


def test_our_own_rows_read_back_in_every_sense_and_order(tmp_path):
    for sense, order, text in product(SENSES, (1, -1), ("If a, we go", "Se a, vamos")):
        pair = (((0, 5),), ((6, 11),))[::order]
        document = Document(text, relations=(Relation("explicit", *pair, (sense,)),))
        (back,) = saved(tmp_path, "x.rels", hypotaxis.dumps(document, "rels"))
        (relation,) = back.relations
        assert (relation.senses, relation.arg1 < relation.arg2) == ((sense,), order == 1)


def test_every_label_of_our_schemes_is_one_of_the_17():
    assert len(UNIFIED) == 17 and {unified_label(label) for label in GUM_LABELS - {"same-unit"}} == UNIFIED
    assert {unified_label(sense) for sense in (*SENSES, *PDTB_SENSES)} <= UNIFIED
    official = {
        "causal": "cause-effect consequence-n-e result",
        "comment": "comment-topic topic-comment evaluation interpretation",
        "concession": "comparison",
        "condition": "contingency hypothetical otherwise",
        "conjunction": "joint list topic-shift topic-drift joint-other",
        "elaboration": "elab-enumember elab-process_step definition example elaboration-part-whole",
        "explanation": "exp-reason exp-evidence reason explanation-argumentative",
        "frame": "bg-compare bg-general bg-goal context-background",
        "mode": "analogy preference proportion manner-means Comparison.Similarity",
        "organization": "progression summary textualorganization textual-organization",
        "purpose": "enablement purpose-attribute",
        "query": "problem-solution question-answer statement-response rhetorical-question hypophora",
        "reformulation": "conclusion restatement Expansion.Restatement.Specification",
        "temporal": "inverted-sequence temporal-same-time circumstance joint-sequence",
    }
    for label, members in official.items():
        assert {unified_label(member) for member in members.split()} == {label}


def test_unspaced_text_reads(tmp_path):
    content = rels(
        ("a", 1, "ฝน ตก หนัก", "เรา จึง กลับ บ้าน", "1>2", "explicit", "contingency.cause.result", "causal"),
        ("a", 8, "แมว นอน", "และ หมา นอน", "1<2", "explicit", "expansion.conjunction", "conjunction"),
        separator="",
    )
    with pytest.warns(HypotaxisWarning, match=r"line 2 \(and 1 more\)"):
        (document,) = saved(tmp_path, "x.rels", content)
    assert document.text == "ฝนตกหนักเราจึงกลับบ้าน แมวนอนและหมานอน"
    assert arguments(document) == [("ฝนตกหนัก", "เราจึงกลับบ้าน"), ("แมวนอน", "และหมานอน")]
    assert written(tmp_path, [document], "y.rels") == content


@pytest.mark.parametrize("separator", [" ", ""])
def test_overlapping_quotes_make_one_text(separator, tmp_path):
    for seed in range(40):
        rng = random.Random(seed)
        words = [f"w{index}x" for index in range(30)]
        cuts = [sorted(rng.sample(range(31), 3)) for _ in range(rng.randint(1, 6))]
        rows = [
            ("a", a + 1, " ".join(words[a:b]), " ".join(words[b:c]), "1<2", "none", "x", "x")
            for a, b, c in cuts
        ]
        (document,) = saved(tmp_path, "x.rels", rels(*rows, separator=separator))
        quoted = sorted({index for a, _, c in cuts for index in range(a, c)})
        assert document.text.replace(" ", "") == "".join(words[index] for index in quoted)
        assert {tuple(part.replace(" ", "") for part in pair) for pair in arguments(document)} == {
            (row[2].replace(" ", ""), row[3].replace(" ", "")) for row in rows
        }


@pytest.mark.parametrize(
    ("old", "new"), [("3-6\t7-9", "3-x\t7-9"), ("3-6\t7-9", "3-6\t7-900"), ("\t3-9\t3-9", "")]
)
def test_a_bad_row_keeps_its_place_and_gets_no_prediction(old, new, parser, tmp_path):
    content = SENSE_ROWS.replace(old, new)
    with pytest.warns(HypotaxisWarning, match="line 3"):
        documents = saved(tmp_path, "x.rels", content)
    assert written(tmp_path, documents, "y.rels") == content
    rows = cells(written(tmp_path, parser.parse_many(documents, keep="arguments"), "y.rels"))
    assert [row[-1] == "_" for row in rows[1:]] == [False, True, False, False, False]
    with pytest.raises(InputError, match="line 2"):
        saved(tmp_path, "z.rels", rels() + content.splitlines()[2])


@pytest.mark.parametrize("format", ["rels", "rels-2023"])
@pytest.mark.parametrize("of_tree", [False, True])
def test_our_own_export_scores_against_its_source(format, of_tree, tmp_path):
    documents = [story(1), story(2), Document("Nothing.", "short", edus=(Edu(0, 8, order=0),), relations=())]
    # Without the first sentence's relations, the rows quote only a part of the text.
    documents = [replace(d, relations=None if of_tree else d.relations[2:]) for d in documents]
    hypotaxis.write(documents, tmp_path / "x.rels", format)
    rows = list(hypotaxis.read_all(tmp_path / "x.rels"))
    for scores in (hypotaxis.evaluate(rows, documents), hypotaxis.evaluate(documents, rows)):
        assert scores["rels"]["accuracy"] == 100 and "connectives" not in scores
        assert of_tree or scores["end_to_end"] == {"exact": 100, "overlap": 100}
    with pytest.raises(InputError, match="story1: the texts differ"):
        hypotaxis.evaluate(rows[:1], [replace(story(5), id="story1")])


def test_rows_are_scored_by_their_last_column(tmp_path):
    gold = saved(tmp_path, "x.rels", SENSE_ROWS)
    other = SENSE_ROWS.replace("\tcondition\n", "\tcontrast\n").replace("\ttemporal\n", "\tcausal\n")
    scores = hypotaxis.evaluate(gold, saved(tmp_path, "y.rels", other))
    assert (scores["rels"]["accuracy"], scores["rels"]["gold"]) == (60, 5)
    assert scores["explicit"]["accuracy"] == 66.67
    fewer = saved(tmp_path, "z.rels", "".join(SENSE_ROWS.splitlines(keepends=True)[:-1]))
    assert hypotaxis.evaluate(gold, fewer)["rels"]["pairs_found"] == 80
