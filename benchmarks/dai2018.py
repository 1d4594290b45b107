"""Train and score the systems of Dai and Huang (2018). Run it again to resume."""

from collections import Counter, defaultdict
from dataclasses import replace
from statistics import fmean

import common
import trials
from common import table
from trials import ENCODER, OTHER_SEEDS, Row, Trial, macro_f1, recall, spread

from hypotaxis.corpora import open_corpus
from hypotaxis.document.alignment import VisibleOffsets
from hypotaxis.document.schemes import SENSE_CLASSES, senses_at
from hypotaxis.document.spans import one_line
from hypotaxis.evaluation.relations import count_senses, items_of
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
PAPER_VOTES = {"basic": "49.9 / 59.1", "untied": "50.5 / 59.9", "crf": "51.8 / 59.8"}
PAPER_BINARY = {"basic": "42.7 / 55.2 / 68.9 / 41.0", "untied": "46.8 / 57.1 / 70.4 / 45.6"}
PAPER_SIZES = {"2": 44.0, "3": 25.0, "4": 15.0, "5": 7.3, ">5": 8.7}
PAPER_SEEDS = 10

FOUR_WAY = {
    **{name: Row(f"dai2018/{name}") for name in PAPER},
    **{
        f"{name}+encoder": Row(f"dai2018/{name}", (ENCODER,))
        for name in ("pair", "implicit-only", "untied", "crf")
    },
}
ROWS = FOUR_WAY | {
    f"{name}-{sense}": Row(f"dai2018/{name}", (f"one_versus_all={sense}",), OTHER_SEEDS)
    for name in PAPER_BINARY
    for sense in SENSE_CLASSES
}
BASELINES = ("commonest class", "connective look-up")
TYPES = ("implicit", "explicit")


def sense_f1(kind, senses=SENSE_CLASSES, within=()):
    return macro_f1([(*within, "sense", kind, sense) for sense in senses])


IMPLICIT_F1 = sense_f1("implicit")
# Each claim, its better and its worse row, its measure, and the paper's own difference.
CLAIMS = (
    ("Paragraph context beats pairs", "implicit-only", "pair", IMPLICIT_F1, 7.6),
    ("It beats pairs with word interactions", "implicit-only", "pair-tensor", IMPLICIT_F1, 2.2),
    (
        "It helps in paragraphs of over five units",
        "implicit-only",
        "pair",
        sense_f1("implicit", within=[">5"]),
        None,
    ),
    ("Explicit relations help implicit ones", "basic", "implicit-only", IMPLICIT_F1, 0.5),
    ("Untying helps", "untied", "basic", IMPLICIT_F1, 0.6),
    ("Untying helps explicit accuracy", "untied", "basic", recall(("explicit",)), 1.6),
    ("The CRF helps", "crf", "untied", IMPLICIT_F1, 0.1),
    ("A vote of the seeds helps", "crf, voted", "crf", IMPLICIT_F1, None),
    ("On an encoder: context beats pairs", "implicit-only+encoder", "pair+encoder", IMPLICIT_F1, 7.6),
    (
        "On an encoder: untied explicit relations help",
        "untied+encoder",
        "implicit-only+encoder",
        IMPLICIT_F1,
        1.1,
    ),
    ("On an encoder: the CRF helps", "crf+encoder", "untied+encoder", IMPLICIT_F1, 0.1),
)


def pack(parse):
    """Each relation's class, as an index, and its confidence, which breaks a vote's ties."""
    return " ".join(
        f"{SENSE_CLASSES.index(r.senses[0])}:{r.confidence}" if r.senses else "-" for r in parse.relations
    )


def unpack(gold, line):
    def answered(relation, answer):
        if answer == "-":
            return replace(relation, senses=())
        index, confidence = answer.split(":")
        return replace(relation, senses=(SENSE_CLASSES[int(index)],), confidence=float(confidence))

    return replace(gold, relations=tuple(map(answered, gold.relations, line.split())))


def open_trial(key, path):
    rows = {name: replace(row, seeds=PAPER_SEEDS) for name, row in ROWS.items()} if key == "pdtb" else ROWS
    return Trial(f"dai2018/{key}", open_corpus(path), rows, "arguments", pack, unpack)


def commonest(corpus, cue):
    """Each test relation gets the commonest class of its cue in training, or else of its type."""
    seen = defaultdict(Counter)
    for document in corpus.split("train"):
        for relation in document.relations:
            for key in (relation.type, (relation.type, cue(document, relation))):
                seen[key].update(senses_at(relation.senses, 1))

    def guessed(document, relation):
        classes = seen[relation.type, cue(document, relation)] or seen[relation.type]
        return replace(relation, senses=tuple(name for name, _ in classes.most_common(1)))

    return [replace(d, relations=tuple(guessed(d, r) for r in d.relations)) for d in corpus.split("test")]


def quote(document, spans):
    return one_line(" ".join(document.text[start:end] for start, end in sorted(spans)))


def all_parses(trial):
    cues = (lambda d, r: "", lambda d, r: quote(d, r.connective).lower())
    baselines = {name: [commonest(trial.corpus, cue)] for name, cue in zip(BASELINES, cues, strict=True)}
    votes = {
        f"{name}, voted": [[vote(parses) for parses in zip(*runs, strict=True)]]
        for name, runs in trial.parses.items()
        if name in PAPER_VOTES and len(runs) > 1
    }
    return baselines | trial.parses | votes


def paragraphs(document):
    """Each paragraph's size class, with the indices of its explicit and implicit relations."""
    places = [index for index, relation in enumerate(document.relations) if relation.type in TYPES]
    relations = [document.relations[index] for index in places]
    tagged = tag(document.text, ROWS["crf"].load(1).encoder.pipeline)
    return [
        (
            size if (size := str(len(passage.unit_lengths))) in PAPER_SIZES else ">5",
            [places[i] for i in passage.relations],
        )
        for passage in paragraph_passages(document, relations, tagged)
    ]


def count_all(gold, layouts, parses):
    """The evaluator's counts for each document, and the same again under each size of paragraph."""
    offsets = [VisibleOffsets(document.text) for document in gold]
    wanted = list(map(items_of, gold, offsets))

    def count(items, layout, offset, parse):
        counts, found = Counter(), items_of(parse, offset)
        for size, members in layout:
            own = Counter()
            count_senses(own, [items[i] for i in members], [found[i] for i in members], 1, "all")
            counts.update(own)
            counts.update({(size, *key): value for key, value in own.items()})
        return counts

    return {
        row: [list(map(count, wanted, layouts, offsets, run)) for run in runs] for row, runs in parses.items()
    }


def claims(trial, counts):
    rows = [
        [claim, f"{test[-1]:+}" if test[-1] else "", trials.judged(trial, counts, *test)]
        for claim, *test in CLAIMS
    ]
    return table(["Claim", "Paper", "Here"], rows)


def multiclass(trial, counts, names, published):
    def row(name):
        learns_explicit = name not in trial.rows or trial.rows[name].load(1).training.alpha
        cells = [
            spread(counts[name], measure) if kind == "implicit" or learns_explicit else ""
            for kind in TYPES
            for measure in (sense_f1(kind), recall((kind,)))
        ]
        return [name, *cells, *trial.seeds_and_dev(name), published.get(name.partition(",")[0], "")]

    header = [
        "System",
        "Implicit macro-F1",
        "Accuracy",
        "Explicit macro-F1",
        "Accuracy",
        "Seeds",
        "Dev",
        "Paper",
    ]
    return table(header, [row(name) for name in names if name in counts])


def distribution(corpus):
    counts = [
        Counter((r.type, s) for d in corpus.split(split) for r in d.relations for s in senses_at(r.senses, 1))
        for split in ("train", "dev", "test")
    ]
    rows = [
        [kind, sense, *(count[kind, sense] for count in counts)] for kind in TYPES for sense in SENSE_CLASSES
    ]
    return table(["Type", "Class", "Train", "Dev", "Test"], rows)


def paragraph_sizes(layouts):
    counts = Counter(size for layout in layouts for size, _ in layout)
    here = (100 * counts[size] / counts.total() for size in PAPER_SIZES)
    return table(["Units", *PAPER_SIZES], [["Here, in test", *here], ["Paper", *PAPER_SIZES.values()]])


def by_class(counts):
    rows = [
        [name, *(spread(counts[name], sense_f1("implicit", [sense])) for sense in SENSE_CLASSES)]
        for name in FOUR_WAY
        if name in counts
    ]
    return table(["System", *SENSE_CLASSES], rows)


def binary(counts):
    def cell(name, sense):
        runs = counts.get(f"{name}-{sense}")
        return f"{spread(runs, sense_f1('implicit', [sense]))} ({len(runs)})" if runs else "not run"

    rows = [
        [name, *(cell(name, sense) for sense in SENSE_CLASSES), paper] for name, paper in PAPER_BINARY.items()
    ]
    return table(["System", *SENSE_CLASSES, "Paper"], rows)


def f1_by_size(counts):
    return {
        name: [
            fmean(trials.scores(counts[name], sense_f1("implicit", within=[size]))) for size in PAPER_SIZES
        ]
        for name in PAPER
        if name in counts
    }


def lengths(counts):
    relations = [sum(c[size, "implicit", "gold"] for c in counts[BASELINES[0]][0]) for size in PAPER_SIZES]
    rows = [[name, *line] for name, line in f1_by_size(counts).items()]
    return table(["Units", *PAPER_SIZES], [["implicit relations", *relations], *rows])


def plot(panel, counts):
    for name, line in f1_by_size(counts).items():
        panel.plot(list(PAPER_SIZES), line, marker=".", label=name)
    panel.set(xlabel="discourse units in the paragraph", ylabel="implicit macro-F1")
    panel.legend(fontsize=8, ncols=2)


def example(trial, layouts, worse, better):
    """The shortest paragraph where `better` mends an implicit relation, in the first seed of each."""

    def is_right(predicted, gold):
        return predicted.senses[0] in senses_at(gold.senses, 1)

    if not {worse, better} <= trial.parses.keys():
        return f"`{better}` against `{worse}`: not run."
    found = []
    for layout, *documents in zip(
        layouts, trial.gold, trial.parses[worse][0], trial.parses[better][0], strict=True
    ):
        for _, members in layout:
            rows = [[document.relations[i] for document in documents] for i in members]
            is_mended = any(g.type == "implicit" and not is_right(b, g) for g, b, _ in rows)
            if len(rows) > 1 and is_mended and all(is_right(a, g) for g, _, a in rows):
                found.append((sum(b - a for g, _, _ in rows for a, b in g.arg1 + g.arg2), documents[0], rows))
    if not found:
        return f"No paragraph shows `{better}` mending `{worse}`."
    _, gold, rows = min(found, key=lambda item: item[0])
    title = f"`{better}` against `{worse}`, in {gold.id}"
    if trial.corpus.name == "PDTB":  # Its text may not be quoted.
        return f"{title}."
    cells = [
        [
            quote(gold, g.arg1),
            quote(gold, g.arg2 + g.connective),
            g.type,
            "/".join(senses_at(g.senses, 1)),
            *b.senses,
            *a.senses,
        ]
        for g, b, a in rows
    ]
    credit = "from GUM (Zeldes 2017), under [its licences](https://gucorpling.org/gum/)"
    return f"{title}, {credit}:\n\n{table(['Arg1', 'Arg2', 'Type', 'Gold', worse, better], cells)}"


def report(options, trial):
    layouts = list(map(paragraphs, trial.gold))
    counts = count_all(trial.gold, layouts, all_parses(trial))
    common.publish(options, "dai2018.md", "claims", claims(trial, counts))
    common.publish(
        options, "dai2018.md", "multiclass", multiclass(trial, counts, [*BASELINES, *FOUR_WAY], PAPER)
    )
    votes = multiclass(trial, counts, [f"{name}, voted" for name in PAPER_VOTES], PAPER_VOTES)
    examples = (example(trial, layouts, *rows) for rows in (("pair-tensor", "basic"), ("untied", "crf")))
    sections = {
        "Relations (Table 1)": distribution(trial.corpus),
        "Percent of paragraphs by size (Table 2)": paragraph_sizes(layouts),
        "Implicit F1 by class (Table 3)": by_class(counts),
        "Implicit F1 of one class against the others, with the number of seeds (Table 4)": binary(counts),
        "Majority votes of the seeds (Table 5)": votes,
        "Implicit macro-F1 by size of paragraph (Figure 4)": lengths(counts)
        + "\n\n![The table above, as lines](images/dai2018-length.png)",
        "The shortest paragraphs in which context, and then the CRF, mends an implicit relation": "\n\n".join(
            examples
        ),
    }
    trials.publish_tables(options, "dai2018", "Dai and Huang 2018", sections)
    common.save_plot(options, "dai2018-length.png", lambda axes: plot(axes[0], counts))


def main():
    cli = trials.arguments(__doc__, "gum", "pdtb")
    options = cli.parse_args()
    if bool(options.gum) == bool(options.pdtb):
        cli.error("name one corpus")
    trial = open_trial("pdtb", options.pdtb) if options.pdtb else open_trial("gum", options.gum)
    trials.train_missing([trial], options.seeds)
    report(options, trial)


if __name__ == "__main__":
    main()
