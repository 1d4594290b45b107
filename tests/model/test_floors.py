"""Each floor is within a point of what the bundled model scores on GUM's dev split."""

import pytest

import hypotaxis
from tests.support import DATA, needs_corpora, needs_large_encoder

pytestmark = needs_corpora


@pytest.fixture(scope="module")
def dev():
    return list(hypotaxis.read_all(DATA / "gum", split="dev"))


def scores_of(parser, gold):
    return (hypotaxis.evaluate(gold, parser.parse_many(gold, keep=keep)) for keep in (None, "arguments"))


def test_default(parser, dev):
    raw, given = scores_of(parser, dev)
    assert raw["segmentation"]["f1"] >= 93.9
    assert raw["parseval"]["full"] >= 40.5
    assert raw["connectives"]["f1"] >= 88.9
    assert raw["end_to_end"]["overlap"] >= 54.2
    assert given["explicit"]["accuracy"] >= 90.7
    assert given["implicit"]["accuracy"] >= 69.6
    assert raw["calibration"]["error"] <= 2.3
    assert raw["relation_calibration"]["error"] <= 2.3


def test_fast(dev):
    raw, given = scores_of(hypotaxis.load("fast"), dev)
    assert raw["segmentation"]["f1"] >= 91.8
    assert raw["parseval"]["full"] >= 33.1
    assert raw["connectives"]["f1"] >= 87.2
    assert raw["end_to_end"]["overlap"] >= 50.0
    assert given["explicit"]["accuracy"] >= 89.6
    assert given["implicit"]["accuracy"] >= 65.8
    assert raw["calibration"]["error"] <= 2.7
    assert raw["relation_calibration"]["error"] <= 3.9


@needs_large_encoder
def test_accurate_on_the_four_shortest_documents(dev):
    raw, given = scores_of(hypotaxis.load("accurate"), sorted(dev, key=lambda gold: len(gold.text))[:4])
    assert raw["segmentation"]["f1"] >= 94.5
    assert raw["parseval"]["full"] >= 50.9
    assert raw["connectives"]["f1"] >= 86.7
    assert given["explicit"]["accuracy"] >= 92.1
    assert given["implicit"]["accuracy"] >= 82.0
