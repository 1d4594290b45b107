"""Train and score the systems of Jia et al. (2018). Run it again to resume."""

from dataclasses import dataclass, replace
from statistics import fmean

import common
from common import ROOT, mean_and_spread, table

import hypotaxis
from hypotaxis.corpora import open_corpus

# UAS, fine LAS and coarse LAS on RST-DT, from the paper's Table 1.
PAPER = {
    "perceptron": (54.2, 32.3, 37.8),
    "stack-lstm": (58.5, 32.9, 40.4),
    "basic": (55.9, 36.7, 39.9),
    "basic-position": (59.3, 38.3, 43.1),
    "refined": (62.0, 39.5, 44.5),
    "mst": (73.3, 43.1, 48.5),
}
ABLATION = ("basic", "basic-position", "refined")
CONTRASTS = (("refined", "basic-position"), ("basic-position", "basic"), ("basic-position", "stack-lstm"))
SMALL = ("word_hidden=64", "tag_hidden=24", "learning_rate=0.002", "epochs=8", "patience=2")
LIST_LABELS = {"joint-list", "list", "joint"}


@dataclass
class Results:
    name: str
    gold: list
    runs: dict
    records: dict
    train: list

    def scores(self, system, **choices):
        return [hypotaxis.evaluate(self.gold, run, **choices) for run in self.runs[system]]

    def mean_by(self, system, key, metric):
        scores = [score["by"][key] for score in self.scores(system, by=[key])]
        return {
            name: (fmean(s[name][metric] for s in scores), row["gold"])
            for name, row in scores[0].items()
            if row["gold"]
        }


def run_all(key, path, options):
    corpus = open_corpus(path)
    runs, records = {}, {}

    def run(name, system, seed, small):
        folder = ROOT / "runs" / "jia2018" / key / f"{system}{'-small' * small}-{seed}"
        overrides = [f"seed={seed}", *SMALL * small]
        runs.setdefault(name, []).append(
            common.trained(f"jia2018/{system}", overrides, corpus, folder, "edus")
        )
        records.setdefault(name, []).append(common.minutes_and_dev(folder))

    if options.small and key == "scidtb":
        run("refined, full size", "refined", 1, False)
    for seed in range(1, options.seeds + 1):
        for system in PAPER if seed == 1 else ABLATION:
            run(system, system, seed, options.small and system not in ("perceptron", "mst"))
    return Results(corpus.name, corpus.split("test"), runs, records, corpus.split("train"))


def overall(results):
    baseline = common.attach_to_previous(results.gold, results.train)
    results = replace(results, runs={"attach to previous": [baseline]} | results.runs)
    rows = []
    for system, runs in results.runs.items():
        fine, coarse = (
            [s["attachment"] for s in results.scores(system, labels=kind)] for kind in ("fine", "coarse")
        )
        figures = [
            mean_and_spread(s[m] for s in side) for side, m in ((fine, "uas"), (fine, "las"), (coarse, "las"))
        ]
        records = results.records.get(system)
        known = [len(runs), *map(fmean, zip(*records, strict=True))] if records else [""] * 3
        rows.append([system, *figures, *known, " / ".join(map(str, PAPER.get(system, ())))])
    return table(
        ["System", "UAS", "Fine LAS", "Coarse LAS", "Seeds", "Minutes", "Dev", "Paper, on RST-DT"], rows
    )


def by_length(results):
    columns = [results.mean_by(system, "length", m) for system in ABLATION[1:] for m in ("uas", "las")]
    rows = [[name, gold, *(column[name][0] for column in columns)] for name, (_, gold) in columns[0].items()]
    return table(["Length", "Arcs", "basic-position UAS", "LAS", "refined UAS", "LAS"], rows)


def by_relation(results):
    without, with_memory = (results.mean_by(system, "relation", "f1") for system in ABLATION[1:])
    rows = [
        [name, gold, f1, with_memory[name][0], f"{with_memory[name][0] - f1:+.1f}"]
        for name, (f1, gold) in without.items()
    ]
    return table(["Class", "Arcs", "basic-position F1", "refined F1", "Gain"], rows)


def lists(results):
    def arcs(documents):
        return {
            (d.id, i, e.head) for d in documents for i, e in enumerate(d.edus) if e.relation in LIST_LABELS
        }

    def row(name, sets):
        spans = [abs(index - head) for found in sets for _, index, head in found] or [0]
        return [name, fmean(map(len, sets)), fmean(spans), max(spans)]

    gold = arcs(results.gold)
    without, with_memory = ([arcs(run) & gold for run in results.runs[system]] for system in ABLATION[1:])
    rows = [
        row("Gold", [gold]),
        row("Found by basic-position", without),
        row("Found by refined", with_memory),
        row("Only by refined", [a - b for a, b in zip(with_memory, without, strict=True)]),
        row("Only by basic-position", [b - a for a, b in zip(with_memory, without, strict=True)]),
    ]
    return table(["List arcs", "Number, mean of seeds", "Mean span", "Longest span"], rows)


def contrasts(results):
    rows = []
    for better, worse in CONTRASTS:
        tested = common.significance(results.gold, results.runs[worse], results.runs[better])["attachment"]
        rows.append(
            [f"{better} over {worse}", *(common.difference(tested[metric]) for metric in ("uas", "las"))]
        )
    return table(["Contrast", "UAS", "Coarse LAS"], rows)


def plot(axes, everything):
    for panel, results in zip(axes, everything, strict=True):
        for system, marker in zip(ABLATION, "s^o", strict=True):
            points = {
                name: uas
                for name, (uas, _) in results.mean_by(system, "length", "uas").items()
                if name != "root"
            }
            panel.plot(list(points), list(points.values()), marker=marker, label=system)
        panel.set(title=results.name, xlabel="dependency length in EDUs", ylabel="UAS", ylim=(0, 100))
        panel.legend()


def main():
    cli = common.arguments(__doc__, "scidtb", "gum", "rstdt")
    cli.add_argument("--seeds", type=int, default=3, help="for the three rows of the ablation")
    cli.add_argument(
        "--small", action="store_true", help="narrower networks and fewer epochs, in a third of the time"
    )
    options = cli.parse_args()
    paths = {key: path for key in ("scidtb", "gum", "rstdt") if (path := getattr(options, key))}
    if not paths:
        cli.error("name at least one corpus")
    everything = [run_all(key, path, options) for key, path in paths.items()]
    for section in (overall, contrasts, by_length, by_relation, lists):
        text = "\n\n".join(f"**{results.name}**\n\n{section(results)}" for results in everything)
        common.publish(options, "jia2018.md", section.__name__, text)
    common.save_plot(options, "jia2018-length.png", lambda axes: plot(axes, everything), len(everything))


if __name__ == "__main__":
    main()
