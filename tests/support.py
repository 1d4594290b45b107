"""Invented documents, and ways to run the product, for all the tests."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import try_to_load_from_cache

from hypotaxis import Document, Edu, Relation
from hypotaxis.document import nodes, spans

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
CASES = FIXTURES / "cases"
DATA = Path(os.environ.get("HYPOTAXIS_CORPORA") or ROOT.parent / "shared" / "data")
ORCHARD = (ROOT / "examples" / "orchard.txt").read_text(encoding="utf-8")
COMMAND = [sys.executable, "-m", "hypotaxis"]

needs_corpora = pytest.mark.skipif(not DATA.is_dir(), reason="HYPOTAXIS_CORPORA names no folder of corpora")
needs_large_encoder, needs_multilingual_encoder = (
    pytest.mark.skipif(
        not try_to_load_from_cache(name, "model.safetensors"), reason=f"{name} is not downloaded"
    )
    for name in ("FacebookAI/roberta-large", "FacebookAI/xlm-roberta-large")
)

WORDS = [
    "cider",
    "frost",
    "barn",
    "(old)",
    "R&D",
    "<b>",
    '"quoted"',
    "it's",
    "_!x",
    "a|b",
    ":)",
    "naïve",
    "猫",
    "rain",
    ";",
    "ferry",
]
SATELLITES = ("causal-cause", "elaboration-additional", "context-background")
NUCLEI = ("joint-list", "joint-sequence", "same-unit")


def run(*arguments, stdin="", cwd=None):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=cwd, check=False)


def random_tree(seed, size=None, forest=False, words=WORDS):
    """Neighbours are merged at random into nodes of two to four children."""
    rng = random.Random(seed)
    size = size or rng.randint(1, 14)
    text, places = spans.join(" ".join(rng.choices(words, k=rng.randint(1, 5))) for _ in range(size))
    row = [nodes.leaf(index) for index in range(size)]
    while len(row) > (2 if forest and size > 3 else 1):
        width = rng.randint(2, min(4, len(row) - (forest and size > 3)))
        start = rng.randint(0, len(row) - width)
        members, nucleus, label = row[start : start + width], rng.randrange(width), rng.choice(NUCLEI)
        if rng.random() < 0.4:
            children = [nodes.in_role(member, "nucleus", label) for member in members]
        else:
            children = [nodes.in_role(member, "satellite", rng.choice(SATELLITES)) for member in members]
            children[nucleus] = nodes.in_role(members[nucleus], "nucleus", None)
        row[start : start + width] = [nodes.parent_of(children)]
    return Document(text, f"tree{seed}", edus=nodes.to_arcs(row, places))


def deep_tree(depth=1500):
    text, places = spans.join(f"unit {index}" for index in range(depth + 1))
    edus = [Edu(*place, index - 1, "causal-cause", "satellite", 0) for index, place in enumerate(places)]
    return Document(text, "deep", edus=(Edu(*places[0], order=0), *edus[1:]))


def arcs(document):
    return [(edu.head, edu.relation, edu.nuclearity, edu.order) for edu in document.edus]


def story(seed):
    """A small annotated text whose tree and senses follow from its connectives, so a model can learn it."""
    rng = random.Random(seed)
    kinds = {
        "because": ("causal-cause", "Contingency.Cause.Reason"),
        "although": ("adversative-concession", "Comparison.Concession.Arg1-as-denier"),
        "when": ("context-circumstance", "Temporal.Synchronous"),
    }

    def clause():
        return f"{rng.choice(['the cat', 'a dog', 'my aunt'])} {rng.choice(['slept', 'ran home', 'sang'])}"

    cues = rng.choices(list(kinds), k=rng.randint(2, 4))
    text, places = spans.join(
        piece for cue in cues for piece in (clause().capitalize(), f"{cue} {clause()}.")
    )
    edus, relations = [], []
    for index, cue in enumerate(cues):
        main, (start, end) = places[2 * index : 2 * index + 2]
        edus.append(Edu(*main, 0, "joint-sequence", "nucleus", 1) if index else Edu(*main, order=0))
        edus.append(Edu(start, end, 2 * index, kinds[cue][0], "satellite", 0))
        if index:
            before = ((places[2 * index - 2][0], places[2 * index - 1][1]),)
            relations.append(
                Relation("implicit", before, ((main[0], end),), ("Expansion.Conjunction",), (), "and")
            )
        after = start + len(cue)
        relations.append(
            Relation("explicit", (main,), ((after + 1, end),), (kinds[cue][1],), ((start, after),))
        )
    sentences = spans.group(places, range(0, len(places), 2))
    meta = {"genre": "ab"[seed % 2]}
    return Document(
        text, f"story{seed}", meta=meta, sentences=sentences, edus=tuple(edus), relations=tuple(relations)
    )


def assert_sound(document, text):
    """What holds for every parse."""
    assert document.text == text
    assert "".join("".join(edu.text.split()) for edu in document.edus) == "".join(text.split())
    paragraphs, sentences = spans.SpanIndex(document.paragraphs), spans.SpanIndex(document.sentences)
    for edu in document.edus:
        assert edu.text == text[edu.start : edu.end] == edu.text.strip() != ""
        assert len(paragraphs.touching(edu.span)) == len(sentences.touching(edu.span)) == 1
        assert 0 <= edu.confidence <= 1
    assert len(document.constituents()) == bool(text.strip())
