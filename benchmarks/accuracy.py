"""The bundled models' scores on GUM, in every setting."""

from dataclasses import replace
from unittest import mock

import common
from common import TREE_COLUMNS, tree_row

import hypotaxis
from hypotaxis.document.alignment import move_onto
from hypotaxis.document.spans import one_line
from hypotaxis.model.encoder.windows import Encoder

TREE_SETTINGS = {
    "raw": "raw text",
    "raw_flat": "raw text without paragraph breaks",
    "edus": "gold EDUs, sentences and paragraphs",
    "edus_flat": "gold EDUs alone",
}
RELATION_SCORES = [
    ("Raw text", "Connective F1", "raw", "connectives", "f1"),
    ("Raw text", "Arguments and sense, exact, F1", "raw", "end_to_end", "exact"),
    ("Raw text", "Arguments and sense, by overlap, F1", "raw", "end_to_end", "overlap"),
    ("Gold arguments", "Explicit accuracy", "arguments", "explicit", "accuracy"),
    ("Gold arguments", "Implicit accuracy", "arguments", "implicit", "accuracy"),
    ("Gold arguments", "Implicit macro-F1", "arguments", "implicit", "macro_f1"),
    ("Gold arguments", "Explicit accuracy, level 2", "level_2", "explicit", "accuracy"),
    ("Gold arguments", "Implicit accuracy, level 2", "level_2", "implicit", "accuracy"),
]
UPPER_SCORES = [
    ("Recall of constituents within a sentence, Full", "within_sentences", "full_recall"),
    ("Recall of constituents above the sentence, Full", "above_sentences", "full_recall"),
    ("The root is in the right sentence", "root", "right_sentence"),
]


def without_breaks(document):
    """No paragraph breaks in the text, and no gold sentences."""
    return replace(move_onto(document, one_line(document.text)), paragraphs=None, sentences=None)


def reading_each_text_once():
    """Several settings give the encoder the same words, and it takes nearly all the time."""
    read_words, known = Encoder.read, {}

    def remembered(encoder, words, *rest):
        key = (tuple(words.forms), words.shapes().tobytes())
        if key not in known:
            known[key] = read_words(encoder, words, *rest)
        return known[key]

    return mock.patch.object(Encoder, "read", remembered)


def all_scores(model, gold):
    parser, flat = hypotaxis.load(model), [without_breaks(document) for document in gold]

    def scores(documents, keep=None, **choices):
        return hypotaxis.evaluate(documents, parser.parse_many(documents, keep=keep), **choices)

    with reading_each_text_once():
        return {
            "raw": scores(gold, by=["genre", "confidence"]),
            "raw_flat": scores(flat),
            "edus": scores(gold, "edus"),
            "edus_flat": scores(flat, "edus"),
            "arguments": scores(gold, "arguments"),
            "level_2": scores(gold, "arguments", level=2),
        }


def reliability(panel, results):
    panel.plot([0, 100], [0, 100], color="grey", linestyle=":")
    for model, scores in results.items():
        points = ((row["confidence"], row["right"]) for row in scores["raw"]["by"]["confidence"].values())
        panel.plot(*zip(*points, strict=True), marker="o", label=model)
    panel.set(xlabel="mean confidence, percent", ylabel="arcs wholly right, percent")
    panel.legend()


def main():
    cli = common.arguments(__doc__, "gum")
    cli.add_argument("--split", default="test")
    cli.add_argument("--models", nargs="+", default=["fast", "default", "accurate"])
    options = cli.parse_args()
    gold = list(hypotaxis.read_all(options.gum, split=options.split))
    results = {model: all_scores(model, gold) for model in options.models}
    names = [f"`{model}`" for model in results]
    trees = [
        tree_row(f"`{model}`, {name}", scores[setting])
        for model, scores in results.items()
        for setting, name in TREE_SETTINGS.items()
    ]
    chains = common.attach_to_previous(gold, hypotaxis.read_all(options.gum, split="train"))
    trees.append(tree_row("Baseline: each gold EDU on the one before", hypotaxis.evaluate(gold, chains)))
    relations = [
        [given, name, *(scores[setting][part][key] for scores in results.values())]
        for given, name, setting, part, key in RELATION_SCORES
    ]
    by_genre = [scores["raw"]["by"]["genre"] for scores in results.values()]
    genres = [
        [
            genre,
            *(
                x
                for own in by_genre
                for x in (own[genre]["segmentation"]["f1"], own[genre]["parseval"]["full"])
            ),
        ]
        for genre in by_genre[0]
    ]
    upper = [[name, *(own["raw"][part][key] for own in results.values())] for name, part, key in UPPER_SCORES]
    errors = [
        [name, *(scores["raw"][part]["error"] for scores in results.values())]
        for name, part in (("Arcs", "calibration"), ("Relations, overall", "relation_calibration"))
    ]
    sections = {
        "trees": common.table(["Model and input", *TREE_COLUMNS], trees),
        "relations": common.table(["Input", "Score", *names], relations),
        "genres": common.table(
            ["Genre", *(f"{n}, {s}" for n in names for s in ("segmentation", "Full"))], genres
        ),
        "upper": common.table(["From raw text", *names], upper),
        "calibration": common.table(["Calibration error from raw text", *names], errors),
    }
    for section, text in sections.items():
        common.publish(options, "models.md", section, text)
    common.save_plot(options, "reliability.png", lambda axes: reliability(axes[0], results))


if __name__ == "__main__":
    main()
