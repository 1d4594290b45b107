"""Train and score the systems of Jia et al. (2018). Run it again to resume."""

from collections import Counter
from dataclasses import replace
from statistics import fmean

import common
import trials
from common import table
from trials import ENCODER, Row, Trial, recall, spread

from hypotaxis import Edu
from hypotaxis.corpora import open_corpus
from hypotaxis.document.alignment import VisibleOffsets
from hypotaxis.evaluation.counting import total
from hypotaxis.evaluation.counts import add, names_under
from hypotaxis.evaluation.trees import LENGTHS, TreeSide, count_attachment

ON_ENCODER = (ENCODER, "word_width=128")
ROWS = {
    **{
        name: Row(f"jia2018/{name}")
        for name in ("perceptron", "stack-lstm", "basic", "basic-position", "refined", "mst")
    },
    **{f"{name}+encoder": Row(f"jia2018/{name}", ON_ENCODER) for name in ("basic-position", "refined")},
}
# UAS, fine LAS and coarse LAS on RST-DT, from the paper's Table 1.
PAPER = {
    "perceptron": "54.2 / 32.3 / 37.8",
    "stack-lstm": "58.5 / 32.9 / 40.4",
    "basic": "55.9 / 36.7 / 39.9",
    "basic-position": "59.3 / 38.3 / 43.1",
    "refined": "62.0 / 39.5 / 44.5",
    "mst": "73.3 / 43.1 / 48.5",
}
MEMORY = ("refined", "basic-position")
UAS, LAS, FINE_LAS, ROOTS = (
    recall(key) for key in (("uas",), ("las",), ("fine",), ("length", "root", "uas"))
)
# Each claim, its better and its worse row, its measure, and the paper's own difference.
CLAIMS = (
    ("The memory helps", *MEMORY, UAS, 2.6),
    ("It helps in coarse LAS", *MEMORY, LAS, 1.4),
    ("It helps on arcs of length 5 and 6", *MEMORY, recall(*(("length", n, "uas") for n in "56")), 7.8),
    ("It finds more list relations, in recall", *MEMORY, recall(("lists",)), None),
    ("It helps across relations, in macro-F1", *MEMORY, None, None),
    ("It helps on an encoder's states too", "refined+encoder", "basic-position+encoder", UAS, 2.6),
    ("Positions help", "basic-position", "basic", UAS, 3.5),
    ("`basic-position` beats the stack LSTM", "basic-position", "stack-lstm", UAS, 0.8),
    ("The stack LSTM beats the perceptron", "stack-lstm", "perceptron", UAS, 4.3),
    ("`refined` beats the perceptron", "refined", "perceptron", UAS, 7.8),
    ("MST-full beats `refined`", "mst", "refined", UAS, 11.3),
)
LIST_LABELS = {"joint-list", "list", "joint"}


def pack(parse):
    """Each EDU's distance to its head, and its relation."""
    return "|".join("" if e.head is None else f"{e.head - i} {e.relation}" for i, e in enumerate(parse.edus))


def unpack(gold, line):
    def edu(index, arc):
        distance, _, relation = arc.partition(" ")
        span = gold.edus[index].span
        return Edu(*span, index + int(distance), relation) if arc else Edu(*span)

    return replace(gold, edus=tuple(edu(index, arc) for index, arc in enumerate(line.split("|"))))


def open_trial(key, path):
    return Trial(f"jia2018/{key}", open_corpus(path), ROWS, "edus", pack, unpack)


def count_arcs(gold, offsets, parse):
    """The evaluator's counts with coarse labels, and those of fine labels and of list relations."""
    coarse, fine = Counter(), Counter()
    for counts in (coarse, fine):
        count_attachment(
            counts, *(TreeSide(d, offsets, gold.scheme, counts is coarse) for d in (gold, parse))
        )
    add(coarse, ("fine",), len(gold.edus), len(parse.edus), fine["las", "matched"])
    for index, (wanted, found) in enumerate(zip(gold.edus, parse.edus, strict=True)):
        if (wanted.relation or "").lower() in LIST_LABELS and wanted.head is not None:
            is_found = (wanted.head, wanted.relation) == (found.head, found.relation)
            add(coarse, ("lists",), 1, 0, is_found)
            add(coarse, ("list spans",), span := abs(index - wanted.head), 0, span * is_found)
    return coarse


def count_all(trial):
    baseline = common.attach_to_previous(trial.gold, trial.corpus.split("train"))
    offsets = [VisibleOffsets(document.text) for document in trial.gold]
    return {
        row: [list(map(count_arcs, trial.gold, offsets, run)) for run in runs]
        for row, runs in ({"attach to previous": [baseline]} | trial.parses).items()
    }


def gold_counts(counts):
    return total(counts["attach to previous"][0])


def relation_keys(counts):
    gold = gold_counts(counts)
    return [("relation", name) for name in names_under(gold, "relation") if gold["relation", name, "gold"]]


def claims(counted):
    def cell(trial, counts, better, worse, measure, published):
        measure = measure or trials.macro_f1(relation_keys(counts))
        return trials.judged(trial, counts, better, worse, measure, published)

    rows = [
        [claim, f"{test[-1]:+}" if test[-1] else "", *(cell(*pair, *test) for pair in counted)]
        for claim, *test in CLAIMS
    ]
    return table(["Claim", "Paper", *(trial.corpus.name for trial, _ in counted)], rows)


def overall(trial, counts):
    rows = [
        [
            row,
            *(spread(runs, m) for m in (UAS, FINE_LAS, LAS, ROOTS)),
            *trial.seeds_and_dev(row),
            PAPER.get(row, ""),
        ]
        for row, runs in counts.items()
    ]
    return table(
        ["System", "UAS", "Fine LAS", "Coarse LAS", "Roots", "Seeds", "Dev", "Paper, on RST-DT"], rows
    )


def means(counts, measure):
    return [fmean(trials.scores(runs, measure)) for runs in counts.values()]


def by_length(trial, counts):
    gold = gold_counts(counts)
    rows = [
        [
            length,
            gold["length", length, "uas", "gold"],
            *map(
                "{:.1f} / {:.1f}".format,
                *(means(counts, recall(("length", length, m))) for m in ("uas", "las")),
            ),
        ]
        for length in LENGTHS
    ]
    return table(["Length", "Arcs", *counts], rows)


def by_relation(trial, counts):
    gold = gold_counts(counts)
    rows = [
        [key[1], gold[*key, "gold"], *means(counts, trials.macro_f1([key]))] for key in relation_keys(counts)
    ]
    return table(["Class", "Arcs", *counts], rows)


def lists(trial, counts):
    def row(name, runs, side):
        summed = total(document for run in runs for document in run)
        return [
            name,
            summed["lists", side] / len(runs),
            summed["list spans", side] / max(summed["lists", side], 1),
        ]

    rows = [row(name, runs, "matched") for name, runs in counts.items()]
    return table(
        ["Found by", "List arcs", "Mean span in EDUs"],
        [row("gold", counts["attach to previous"], "gold"), *rows],
    )


def plot(axes, counted):
    lengths = LENGTHS[:-1]
    for panel, (trial, counts) in zip(axes, counted, strict=True):
        points = zip(*(means(counts, recall(("length", length, "uas"))) for length in lengths), strict=True)
        for row, line in zip(counts, points, strict=True):
            if row in ("basic", *MEMORY, "mst"):
                panel.plot(lengths, line, marker=".", label=row)
        panel.set(title=trial.corpus.name, xlabel="dependency length in EDUs", ylabel="UAS", ylim=(0, 100))
        panel.legend()


def report(options, started):
    counted = [(trial, count_all(trial)) for trial in started]

    def each(section):
        return "\n\n".join(
            f"**{trial.corpus.name}**\n\n{section(trial, counts)}" for trial, counts in counted
        )

    common.publish(options, "jia2018.md", "claims", claims(counted))
    common.publish(options, "jia2018.md", "overall", each(overall))
    sections = {
        "UAS and coarse LAS by dependency length (Table 2)": each(by_length)
        + "\n\n![UAS by length, as lines](images/jia2018-length.png)",
        "F1 by relation": each(by_relation),
        "List relations": each(lists),
    }
    trials.publish_tables(options, "jia2018", "Jia et al. 2018", sections)
    common.save_plot(options, "jia2018-length.png", lambda axes: plot(axes, counted), len(counted))


def main():
    corpora = ("gum", "scidtb", "rstdt")
    cli = trials.arguments(__doc__, *corpora)
    options = cli.parse_args()
    started = [open_trial(key, path) for key in corpora if (path := getattr(options, key))]
    if not started:
        cli.error("name at least one corpus")
    trials.train_missing(started, options.seeds)
    report(options, started)


if __name__ == "__main__":
    main()
