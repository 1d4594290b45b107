"""Trials of the papers' systems: runs that are kept, and differences that allow for seeds and documents."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import common
import numpy as np
from common import ROOT
from scipy import stats

import hypotaxis
from hypotaxis.corpora.corpus import Corpus
from hypotaxis.files import read_text, write_text
from hypotaxis.recipes import load_recipe

RESULTS = ROOT / "benchmarks" / "results"
ENCODER = "encoder=sentence-transformers/all-MiniLM-L6-v2"
CLAIM_SEEDS, OTHER_SEEDS = 5, 3
_RESAMPLES = 5000


@dataclass(frozen=True)
class Row:
    """A packaged recipe, with changes."""

    recipe: str
    changes: tuple[str, ...] = ()
    seeds: int = CLAIM_SEEDS

    def load(self, seed):
        return load_recipe(self.recipe, [*self.changes, f"seed={seed}"])


@dataclass
class Trial:
    """A paper's rows on one corpus. A run's answers on test are kept, as a line of text for each document."""

    name: str
    corpus: Corpus
    rows: dict[str, Row]
    keep: str
    pack: Callable
    unpack: Callable

    @property
    def gold(self):
        return self.corpus.split("test")

    def path(self, row, seed):
        return RESULTS / self.name / f"{row}-{seed}.json"

    def record(self, row, seed):
        """Nothing if the run is yet to be made, or was made with another recipe."""
        if not self.path(row, seed).exists():
            return None
        record, recipe = json.loads(read_text(self.path(row, seed))), self.rows[row].load(seed)
        return record if type(recipe).model_validate(record["recipe"]) == recipe else None

    def run(self, row, seed):
        from hypotaxis.training.run import train

        folder, recipe = ROOT / "runs" / self.name / f"{row}-{seed}", self.rows[row].load(seed)
        train(recipe, self.corpus, folder, lambda line: common.log(f"{self.name}/{row}-{seed}: {line}"))
        parses = hypotaxis.load(folder, threads=1).parse_many(self.gold, keep=self.keep)
        record = {
            "recipe": recipe.model_dump(exclude_defaults=True),
            "dev": round(max(json.loads(read_text(folder / "scores.json"))["training"]["epochs"]), 2),
            "test": {parse.id: self.pack(parse) for parse in parses},
        }
        self.path(row, seed).parent.mkdir(parents=True, exist_ok=True)
        write_text(self.path(row, seed), json.dumps(record, indent=0) + "\n")
        shutil.rmtree(folder)

    @cached_property
    def records(self):
        """The finished runs of each row that has any."""
        found = {
            name: [record for seed in range(1, row.seeds + 1) if (record := self.record(name, seed))]
            for name, row in self.rows.items()
        }
        return {name: records for name, records in found.items() if records}

    @cached_property
    def parses(self):
        return {
            name: [[self.unpack(d, record["test"][d.id]) for d in self.gold] for record in records]
            for name, records in self.records.items()
        }

    def seeds_and_dev(self, row):
        if row not in self.rows:
            return ["", ""]
        records = self.records[row]
        return [f"{len(records)} of {self.rows[row].seeds}", np.mean([record["dev"] for record in records])]


def arguments(description, *corpora):
    cli = common.arguments(description, *corpora)
    cli.add_argument("--seeds", type=int, help="train no seed above this; with 0, only make the tables")
    return cli


def train_missing(trials, last_seed):
    """Seed by seed, so that the tables are balanced wherever the work is stopped."""
    runs = [(t, name, seed + 1) for t in trials for name, row in t.rows.items() for seed in range(row.seeds)]
    for trial, name, seed in sorted(runs, key=lambda run: run[2]):
        if (last_seed is None or seed <= last_seed) and not trial.record(name, seed):
            trial.run(name, seed)


def recall(*keys):
    """A measure turns a document's counts into fractions. Its score is their mean, once each is summed."""
    return lambda c: [[sum(c[*key, side] for key in keys) for side in ("matched", "gold")]]


def macro_f1(keys):
    return lambda c: [[2 * c[*key, "matched"], c[*key, "gold"] + c[*key, "predicted"]] for key in keys]


def scores(runs, measure, weights=None):
    """Each run's score, from its documents' counts. With `weights`, a row for each way to weigh documents."""
    fractions = np.array([[measure(counts) for counts in run] for run in runs], float)
    totals = fractions.sum(1) if weights is None else np.tensordot(weights, fractions, (1, 1))
    parts, wholes = totals[..., 0], totals[..., 1]
    return 100 * (parts / wholes.clip(min=1)).sum(-1) / (wholes > 0).sum(-1).clip(min=1)


def spread(runs, measure):
    return common.mean_and_spread(scores(runs, measure).tolist())


@dataclass(frozen=True)
class Difference:
    mean: float
    margin: float

    def __str__(self):
        return f"{self.mean:+.1f} [{self.mean - self.margin:.1f}, {self.mean + self.margin:.1f}]"

    def verdict(self, published):
        """Where a paper gives no figure, only a loss contradicts it."""
        if self.mean - self.margin > 0:
            return "holds"
        return "contradicted" if self.mean + self.margin < (published or 0) else "not settled"


def difference(better, worse, measure):
    """The difference of two means over seeds, with a 95% interval.

    Its variance is that of a paired bootstrap over documents, plus that of each side's mean over seeds.
    Few seeds say little about their own spread, so the interval is Student's, with Satterthwaite's freedom.
    """
    documents = len(better[0])
    weights = np.random.default_rng(1).multinomial(documents, [1 / documents] * documents, _RESAMPLES)
    resampled = scores(better, measure, weights).mean(1) - scores(worse, measure, weights).mean(1)
    sides = [scores(runs, measure) for runs in (better, worse)]
    sources = [(resampled.var(), documents - 1)]
    sources += [(side.var(ddof=1) / len(side), len(side) - 1) for side in sides if len(side) > 1]
    variance = sum(part for part, _ in sources)
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in sources) if variance else 1
    return Difference(sides[0].mean() - sides[1].mean(), stats.t.ppf(0.975, freedom) * variance**0.5)


def judged(trial, counts, better, worse, measure, published):
    """A table's cell. One seed of a trained row says nothing about the others, so it gets no interval."""
    if better not in counts or worse not in counts:
        return "not run"
    found = difference(counts[better], counts[worse], measure)
    if any(len(counts[row]) < 2 for row in (better, worse) if row in trial.rows):
        return f"{found.mean:+.1f}, from one seed: not settled"
    return f"{found}: **{found.verdict(published)}**"


def publish_tables(options, paper, title, sections):
    """The long tables, as a page that is generated whole."""
    lines = [
        f"# {title}: tables",
        f"Made by `benchmarks/{paper}.py`. [The main page]({paper}.md) has the method.",
    ]
    lines += [f"## {heading}\n\n{text}" for heading, text in sections.items()]
    text = "\n\n".join(lines) + "\n"
    print(text)
    if options.docs:
        write_text(common.DOCS / f"{paper}-tables.md", text)
