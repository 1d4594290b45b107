"""The benchmarks' intervals, and the runs that they keep."""

import importlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import hypotaxis


@pytest.fixture
def benchmark_module(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module


def runs(right):
    """From the number right out of 100, for each seed and document."""
    return [[{("x", "matched"): number, ("x", "gold"): 100} for number in run] for run in right]


def test_seeds_alone_give_welchs_interval_and_documents_alone_the_paired_one(benchmark_module):
    trials = benchmark_module("trials")
    a, b = np.random.default_rng(0).integers(40, 60, (2, 30))
    for better, worse, expected in (
        (np.tile(a[:5, None], 30), np.tile(b[:3, None], 30), stats.ttest_ind(a[:5], b[:3], equal_var=False)),
        ([a, a], [b, b], stats.ttest_rel(a, b)),
    ):
        found, (low, high) = (
            trials.difference(runs(better), runs(worse), trials.recall(("x",))),
            expected.confidence_interval(),
        )
        assert (found.mean, found.margin) == pytest.approx(((low + high) / 2, (high - low) / 2), rel=0.04)


@pytest.mark.parametrize(
    ("mean", "published", "verdict"),
    [
        (1.5, 5, "holds"),
        (0.5, 1, "not settled"),
        (0.5, 2, "contradicted"),
        (-0.5, None, "not settled"),
        (-2, None, "contradicted"),
    ],
)
def test_verdicts(mean, published, verdict, benchmark_module):
    assert benchmark_module("trials").Difference(mean, 1).verdict(published) == verdict


@pytest.mark.parametrize(("paper", "name"), [("jia2018", "mst"), ("dai2018", "untied")])
def test_a_kept_run_scores_as_its_model_does_until_the_recipe_changes(
    paper, name, benchmark_module, workshop, tiny_settings, train_tiny, tmp_path, monkeypatch
):
    trials = benchmark_module("trials")
    monkeypatch.setattr(trials, "ROOT", tmp_path)
    monkeypatch.setattr(trials, "RESULTS", tmp_path / "results")
    row = trials.Row(f"{paper}/{name}", (*tiny_settings(f"{paper}/{name}"), "epochs=1"))
    trial = benchmark_module(paper).open_trial("tiny", workshop / "corpus")
    corpus = replace(trial.corpus, loaders={**trial.corpus.loaders, "test": trial.corpus.loaders["dev"]})
    trial = replace(trial, corpus=corpus, rows={name: row})
    trials.train_missing([trial], 1)

    (expected,) = train_tiny(row.recipe, tmp_path / "model", "epochs=1").values()
    (kept,) = trial.parses[name]
    part = "attachment" if paper == "jia2018" else "explicit"
    assert hypotaxis.evaluate(trial.gold, kept)[part] == expected[part]
    longer = replace(row, changes=(*row.changes, "epochs=2"))
    assert not replace(trial, rows={name: longer}).records
