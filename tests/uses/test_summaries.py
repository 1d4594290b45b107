import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis import Document, Edu, UsageError
from hypotaxis.document import spans
from tests.support import CASES, ORCHARD, ROOT, random_tree

GUIDE = """---
title: Install guide
---

Install
=======

Run the installer because it sets the path. It takes a minute.

~~~
# update first
apt update
~~~

## Sizes

Name | Size
--- | ---
foo | 12

- Keep the log.
"""


def tree_of(*units):
    text, places = spans.join(unit[0] for unit in units)
    edus = (Edu(*place, *unit[1:], order=0) for place, unit in zip(places, units, strict=True))
    return Document(text, edus=tuple(edus))


@given(st.integers(0, 500), st.integers(1, 30))
def test_a_summary_keeps_its_limit_and_the_texts_words(seed, limit):
    document = random_tree(seed, forest=seed % 2)
    summary = hypotaxis.summarize(document, limit)
    assert 1 <= len(summary.text.split()) <= limit
    assert list(summary.spans) == sorted(summary.spans)
    quoted = " ".join(document.text[start:end] for start, end in summary.spans)
    assert re.findall(r"\w+", summary.text) == re.findall(r"\w+", quoted)


@pytest.mark.parametrize("limit", range(8, 24))
def test_a_summary_leaves_no_clause_stranded(limit):
    document = tree_of(
        ("She said", 1, "attribution-positive"),
        ("that the barn,",),
        ("which is old,", 1, "elaboration-attribute"),
        ("must go.", 1, "same-unit"),
        ("We agreed,", 1, "causal-result"),
        ("because the barn roof leaks.", 4, "causal-cause"),
        ("It is settled.", 4, "evaluation-comment"),
    )
    summary = hypotaxis.summarize(document, limit).text
    assert ("She said" in summary) == ("that the barn" in summary) == ("must go" in summary)
    assert "because" not in summary or "We agreed" in summary
    assert summary.endswith(".")
    assert "barn, must" not in summary and "agreed, It" not in summary


@pytest.mark.parametrize(
    ("kept", "expected"),
    [
        ("This makes sense,", "This makes sense."),
        ("This makes sense —", "This makes sense."),
        ('It "makes sense,', 'It "makes sense".'),
        ('It "makes sense,"', 'It "makes sense."'),
        ("It fits (in part,", "It fits (in part)."),
    ],
)
def test_a_sentence_that_loses_its_end_is_closed(kept, expected):
    document = tree_of((kept,), ("since the old mill stands by the river.", 0, "causal-cause"))
    assert hypotaxis.summarize(document, 5).text == expected


def test_where_nothing_fits_the_cut_shows():
    assert hypotaxis.summarize(tree_of(("The mill, old as it is, stands.",)), 2).text == "The mill..."


def test_a_title_has_its_own_line(parser):
    essay = parser.parse(hypotaxis.read(ROOT / "examples" / "essay.txt"))
    title = essay.text.splitlines()[0]
    texts = [hypotaxis.summarize(essay, limit).text for limit in range(20, 120, 5)]
    assert any(title in text for text in texts)
    assert all(text.splitlines()[0] == title for text in texts if title in text)


def test_no_sentence_comes_twice(parser):
    document = parser.parse(hypotaxis.read(CASES / "repeated-sentence.txt"))
    counts = {hypotaxis.summarize(document, limit).text.count("will close") for limit in range(8, 80, 4)}
    assert max(counts) == 1


def test_only_the_title_and_the_prose_of_markdown_are_used(parser):
    document = parser.parse(GUIDE)
    whole = "Install\nRun the installer because it sets the path. It takes a minute. Keep the log."
    assert hypotaxis.summarize(document, 99).text == whole
    for limit in range(1, 17):
        assert set(re.findall(r"[^\s.]+", hypotaxis.summarize(document, limit).text)) <= set(
            whole.replace(".", "").split()
        )
    assert "apt" in hypotaxis.summarize("```\napt update\n```", 9).text


def test_empty_and_short_texts_and_bad_limits(orchard):
    assert hypotaxis.summarize("", 5) is None
    assert hypotaxis.summarize(replace(orchard, id="x"), 999).text == ORCHARD.strip()
    with pytest.raises(UsageError):
        hypotaxis.summarize(ORCHARD, 0)
