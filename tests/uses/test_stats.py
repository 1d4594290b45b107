import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import bootstrap

import hypotaxis
from hypotaxis import HypotaxisWarning, UsageError
from hypotaxis.cli import app
from hypotaxis.uses.rates import Rates
from tests.support import ORCHARD, deep_tree, story

STORIES = [story(seed) for seed in range(12)]


def keyed(rows):
    return {(row["group"], row["label"]): row for row in rows}


def test_counts_and_rates_against_the_texts():
    rows = keyed(hypotaxis.stats(STORIES, "genre"))
    for genre in "ab":
        text = " ".join(document.text for document in STORIES if document.meta["genre"] == genre)
        for label in ("causal-cause", "Contingency.Cause.Reason"):
            row = rows[genre, label]
            assert row["count"] == text.count("because")
            assert row["per_1000_words"] == pytest.approx(1000 * row["count"] / len(text.split()), abs=1e-3)
            assert row["low"] < row["per_1000_words"] < row["high"]
        assert (row["explicit"], row["implicit"], row["documents"]) == (row["count"], 0, 6)
        assert rows[genre, "Expansion.Conjunction"]["implicit"] == text.count(".") - 6
        assert (row["units_per_sentence"], row["tree_depth"]) == (2, 2)


def test_levels_and_a_lone_document():
    assert {("all", "causal"), ("all", "Contingency")} < keyed(hypotaxis.stats(STORIES, level=1)).keys()
    assert ("all", "Contingency.Cause") in keyed(hypotaxis.stats(STORIES, level=2))
    (row,) = hypotaxis.stats(deep_tree())
    assert (row["count"], row["tree_depth"], row["low"]) == (1500, 1500, None)


def test_each_layer_is_counted_over_the_documents_that_have_it():
    rows = hypotaxis.stats([replace(STORIES[0], relations=None), ORCHARD, ""])
    assert {(row["layer"], row["documents"]) for row in rows} == {("tree", 2), ("relations", 1)}
    rows = hypotaxis.stats(replace(STORIES[0], relations=None), layer="relations")
    assert {row["layer"] for row in rows} == {"relations"}


@pytest.mark.parametrize("documents", [40, 256, 700])
def test_intervals_against_scipy(documents):
    random = np.random.default_rng(documents)
    words = random.integers(50, 2000, documents)
    counts = random.poisson(words * random.gamma(2, 0.005, documents))
    rates = Rates()
    for count, size in zip(counts, words, strict=True):
        rates.add(Counter({"x": count} if count else {}), size)

    def rate(counts, words, axis):
        return 1000 * counts.sum(axis) / words.sum(axis)

    low, high = bootstrap((counts, words), rate, paired=True, method="percentile").confidence_interval
    assert rates.intervals()["x"] == pytest.approx((low, high), abs=(high - low) / 10)


def test_documents_without_the_key():
    with pytest.raises(UsageError, match="such as: genre"):
        hypotaxis.stats(STORIES, "gnere")
    with pytest.warns(HypotaxisWarning, match="1 of the documents"):
        rows = hypotaxis.stats([*STORIES, replace(STORIES[0], meta={})], "genre")
    assert Counter(row["group"] for row in rows) == dict.fromkeys(("(none)", "a", "b"), 8)


def test_the_command_groups_by_folder(tmp_path, capfd):
    for folder, documents in (("old/news", STORIES[:2]), ("new/news", STORIES[2:])):
        hypotaxis.write(documents, tmp_path / folder / "all.jsonl")
    app(["stats", str(tmp_path), "--by", "folder", "--to", "json"], standalone_mode=False)
    rows = [json.loads(line) for line in capfd.readouterr().out.splitlines()]
    assert {(row["group"], row["documents"]) for row in rows} == {("old/news", 2), ("new/news", 10)}
    app(["stats", str(tmp_path), "--by", "folder"], standalone_mode=False)
    printed = capfd.readouterr().out
    assert f"{rows[0]['per_1000_words']:.1f}" in printed and "too narrow" in printed


def test_the_page_draws_each_rate_and_keeps_names_as_text(page, tmp_path):
    documents = [replace(document, meta={"genre": f"<b>{document.meta['genre']}"}) for document in STORIES]
    hypotaxis.write(documents, source := tmp_path / "in.jsonl")
    app(["stats", str(source), "--by", "genre", "-o", str(tmp_path / "out.html")], standalone_mode=False)
    page.visit((tmp_path / "out.html").as_uri())
    assert not page.shown("b") and "<b>a" in page.text("body")
    widths = page.shown("rect.other", "item.getBoundingClientRect().width")[:8]
    rows = sorted(hypotaxis.stats(documents, "genre", layer="tree"), key=lambda row: row["label"])
    rates = np.array([row["per_1000_words"] for row in rows])
    assert widths == pytest.approx(rates * widths[0] / rates[0], abs=1)
