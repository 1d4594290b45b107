"""Train and score the systems of Dai and Huang (2018). Run it again to resume."""

from collections import Counter
from dataclasses import dataclass, replace
from statistics import fmean

import common
from common import ROOT, mean_and_spread, table

import hypotaxis
from hypotaxis.corpora import open_corpus
from hypotaxis.document.schemes import SENSE_CLASSES, senses_at
from hypotaxis.document.spans import one_line
from hypotaxis.papers.dai2018.ensemble import vote
from hypotaxis.papers.dai2018.passages import paragraph_passages
from hypotaxis.papers.tagging import tag

# Implicit macro-F1 and accuracy on PDTB 2, from the paper's Tables 3 and 5; and F1 by class from Table 4.
PAPER = {
    "pair": "40.0 / 53.5",
    "pair-tensor": "45.4 / 57.2",
    "implicit-only": "47.6 / 56.9",
    "basic": "48.1 / 57.5",
    "untied": "48.7 / 58.2",
    "crf": "48.8 / 57.4",
}
PAPER_ENSEMBLES = {"basic": "49.9 / 59.1", "untied": "50.5 / 59.9", "crf": "51.8 / 59.8"}
PAPER_BINARY = {"basic": "42.7 / 55.2 / 68.9 / 41.0", "untied": "46.8 / 57.1 / 70.4 / 45.6"}
CONTRASTS = (
    ("pair-tensor", "pair"),
    ("implicit-only", "pair"),
    ("implicit-only", "pair-tensor"),
    ("basic", "implicit-only"),
    ("untied", "basic"),
    ("crf", "untied"),
)
SMALL = ("hidden=128", "batch_relations=64", "learning_rate=0.005", "dropout=0.3", "epochs=6")
FULL_SIZE = "crf, full size"
SIZES = ("2", "3", "4", "5", ">5")
TYPES = ("implicit", "explicit")
PIPELINE = "en_core_web_md"


@dataclass
class Results:
    corpus: object
    runs: dict
    binary: dict
    records: dict

    @property
    def gold(self):
        return self.corpus.split("test")


def run_all(key, path, seeds, binary_seeds, small):
    results = Results(open_corpus(path), {}, {}, {})

    def run(system, name, seed, *overrides, small=small):
        folder = ROOT / "runs" / "dai2018" / key / f"{name.partition(',')[0]}{'-small' * small}-{seed}"
        overrides = [f"seed={seed}", *SMALL * small, *overrides]
        parses = common.trained(f"dai2018/{system}", overrides, results.corpus, folder, "arguments")
        results.records.setdefault(name, []).append(common.minutes_and_dev(folder))
        return parses

    for seed in range(1, seeds + 1):
        for system in reversed(PAPER):
            results.runs.setdefault(system, []).append(run(system, system, seed))
    for system in PAPER_BINARY:
        for sense in SENSE_CLASSES:
            name, override = f"{system}-{sense}", f"one_versus_all={sense}"
            results.binary[system, sense] = [
                run(system, name, seed + 1, override) for seed in range(binary_seeds)
            ]
    if small:
        results.runs[FULL_SIZE] = [run("crf", FULL_SIZE, 1, small=False)]
    return results


def class_counts(documents):
    return Counter(
        (r.type, sense) for d in documents for r in d.relations for sense in senses_at(r.senses, 1)
    )


def distribution(results):
    counts = [class_counts(results.corpus.split(split)) for split in ("train", "dev", "test")]
    rows = [
        [kind, sense, *(count[kind, sense] for count in counts)] for kind in TYPES for sense in SENSE_CLASSES
    ]
    return table(["Type", "Class", "Train", "Dev", "Test"], rows)


def paragraphs(document):
    """Each paragraph's size class, with the indices of its explicit and implicit relations."""
    places = [index for index, relation in enumerate(document.relations) if relation.type in TYPES]
    relations = [document.relations[index] for index in places]
    for passage in paragraph_passages(document, relations, tag(document.text, PIPELINE)):
        yield SIZES[min(len(passage.unit_lengths), 6) - 2], [places[index] for index in passage.relations]


def paragraph_sizes(results):
    documents = [d for split in ("train", "dev", "test") for d in results.corpus.split(split)]
    counts = Counter(size for document in documents for size, _ in paragraphs(document))
    rows = [
        ["Here", *(100 * counts[size] / counts.total() for size in SIZES)],
        ["Paper", 44.0, 25.0, 15.0, 7.3, 8.7],
    ]
    return table(["Percent of paragraphs, by units", *SIZES], rows)


def class_f1(scores, sense):
    return scores["implicit"]["classes"].get(sense, {"f1": 0.0})["f1"]


def figures(gold, runs, explicit=True):
    scores = [hypotaxis.evaluate(gold, run) for run in runs]
    cells = [
        mean_and_spread(s[kind][metric] for s in scores)
        for kind in TYPES
        for metric in ("macro_f1", "accuracy")
    ]
    classes = " / ".join(f"{fmean(class_f1(s, sense) for s in scores):.0f}" for sense in SENSE_CLASSES)
    return [*cells[:2], classes, *(cells[2:] if explicit else ["", ""])]


HEADER = [
    "System",
    "Implicit macro-F1",
    "Accuracy",
    "Comp / Cont / Exp / Temp F1",
    "Explicit macro-F1",
    "Accuracy",
    "Paper",
]


def multiclass(results):
    counts = class_counts(results.corpus.split("train"))
    commonest = {kind: max(SENSE_CLASSES, key=lambda sense: counts[kind, sense]) for kind in TYPES}
    guesses = [
        replace(d, relations=tuple(replace(r, senses=(commonest.get(r.type, ""),)) for r in d.relations))
        for d in results.gold
    ]
    rows = [["commonest class", *figures(results.gold, [guesses]), "", "", ""]]
    for system in [name for name in (*PAPER, FULL_SIZE) if name in results.runs]:
        cells = figures(results.gold, results.runs[system], system in (*PAPER_ENSEMBLES, FULL_SIZE))
        rows.append(
            [system, *cells, PAPER.get(system, ""), *map(fmean, zip(*results.records[system], strict=True))]
        )
    return table([*HEADER, "Minutes", "Dev"], rows)


def binary(results):
    def f1(system, sense):
        return mean_and_spread(
            class_f1(hypotaxis.evaluate(results.gold, run), sense) for run in results.binary[system, sense]
        )

    rows = [
        [system, *(f1(system, sense) for sense in SENSE_CLASSES), paper]
        for system, paper in PAPER_BINARY.items()
    ]
    return table(["System", *SENSE_CLASSES, "Paper"], rows)


def voted(runs):
    return [vote(parses) for parses in zip(*runs, strict=True)]


def ensembles(results):
    return table(
        HEADER,
        [
            [s, *figures(results.gold, [voted(results.runs[s])]), paper]
            for s, paper in PAPER_ENSEMBLES.items()
        ],
    )


def contrasts(results):
    pairs = [(f"{a} over {b}", results.runs[b], results.runs[a]) for a, b in CONTRASTS]
    for system in PAPER_ENSEMBLES:
        runs = results.runs[system]
        pairs.append((f"{system}: the vote over its members", runs, [voted(runs)] * len(runs)))
    tested = [(name, common.significance(results.gold, a, b)["implicit"]) for name, a, b in pairs]
    rows = [
        [name, common.difference(row["macro_f1"]), common.difference(row["accuracy"])] for name, row in tested
    ]
    return table(["Contrast", "Implicit macro-F1", "Implicit accuracy"], rows)


def f1_by_size(results):
    """Gold is cut down to one size's relations; the evaluator passes over the other predictions."""
    found = {}
    for size in SIZES:
        gold = [
            replace(
                d,
                relations=tuple(
                    d.relations[i] for own, members in paragraphs(d) if own == size for i in members
                ),
            )
            for d in results.gold
        ]
        if count := sum(r.type == "implicit" for d in gold for r in d.relations):
            found[size] = {"relations": count} | {
                system: fmean(
                    hypotaxis.evaluate(gold, run)["implicit"]["macro_f1"] for run in results.runs[system]
                )
                for system in PAPER
            }
    return found


def lengths(results):
    return table(
        ["Units", "Implicit relations", *PAPER],
        [[size, *row.values()] for size, row in f1_by_size(results).items()],
    )


def plot(panel, results):
    found = f1_by_size(results)
    for system, marker in zip(PAPER, "xs+^vo", strict=True):
        panel.plot(list(found), [row[system] for row in found.values()], marker=marker, label=system)
    panel.set(xlabel="discourse units in the paragraph", ylabel="implicit macro-F1")
    panel.legend(fontsize=8, ncols=2)


def examples(results):
    return "\n\n".join(
        example(results, *systems) for systems in (("pair-tensor", "basic"), ("untied", "crf"))
    )


def example(results, worse, better):
    """The shortest paragraph where `better` mends an implicit relation. The PDTB's text is not quoted."""
    found = []
    for gold, before, after in zip(
        results.gold, voted(results.runs[worse]), voted(results.runs[better]), strict=True
    ):
        for _, members in paragraphs(gold):
            rows = [[d.relations[i] for d in (gold, before, after)] for i in members]
            is_mended = any(
                g.type == "implicit" and is_right(a, g) and not is_right(b, g) for g, b, a in rows
            )
            if len(rows) > 1 and is_mended and all(is_right(a, g) for g, _, a in rows):
                found.append(
                    (sum(end - start for g, _, _ in rows for start, end in g.arg1 + g.arg2), gold, rows)
                )
    if not found:
        return f"No paragraph shows `{better}` mending `{worse}`."
    _, gold, rows = min(found, key=lambda item: item[0])
    title = f"`{better}` against `{worse}`, in {gold.id}"
    if results.corpus.name == "PDTB":
        return f"{title}."

    def quote(spans):
        return one_line(" ".join(gold.text[start:end] for start, end in sorted(spans)))

    cells = [
        [
            quote(g.arg1),
            quote(g.arg2 + g.connective),
            g.type,
            "/".join(senses_at(g.senses, 1)),
            *b.senses,
            *a.senses,
        ]
        for g, b, a in rows
    ]
    return f"{title}:\n\n{table(['Arg1', 'Arg2', 'Type', 'Gold', worse, better], cells)}"


def is_right(predicted, gold):
    return predicted.senses[0] in senses_at(gold.senses, 1)


def main():
    cli = common.arguments(__doc__, "gum", "pdtb")
    cli.add_argument("--seeds", type=int, help="by default 3 on GUM, and the paper's 10 on the PDTB")
    cli.add_argument("--small", action="store_true", help="narrower networks and fewer, faster epochs")
    options = cli.parse_args()
    if bool(options.gum) == bool(options.pdtb):
        cli.error("name one corpus")
    seeds = options.seeds or (10 if options.pdtb else 3)
    key, path = ("pdtb", options.pdtb) if options.pdtb else ("gum", options.gum)
    results = run_all(key, path, seeds, seeds if options.pdtb else 1, options.small)
    for section in (
        distribution,
        paragraph_sizes,
        multiclass,
        binary,
        ensembles,
        contrasts,
        lengths,
        examples,
    ):
        common.publish(options, "dai2018.md", section.__name__, section(results))
    common.save_plot(options, "dai2018-length.png", lambda axes: plot(axes[0], results))


if __name__ == "__main__":
    main()
