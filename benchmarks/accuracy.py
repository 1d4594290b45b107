"""The bundled model's scores on GUM, in every setting."""

from dataclasses import replace

import common
from common import TREE_COLUMNS, tree_row

import hypotaxis
from hypotaxis.document.alignment import move_onto
from hypotaxis.document.spans import one_line


def without_breaks(document):
    """No paragraph breaks in the text, and no gold sentences."""
    return replace(move_onto(document, one_line(document.text)), paragraphs=None, sentences=None)


def reliability(panel, bins):
    panel.plot([0, 100], [0, 100], color="grey", linestyle=":")
    panel.plot(*zip(*((row["confidence"], row["right"]) for row in bins.values()), strict=True), marker="o")
    panel.set(xlabel="mean confidence, percent", ylabel="arcs wholly right, percent")


def main():
    cli = common.arguments(__doc__, "gum")
    cli.add_argument("--split", default="test")
    cli.add_argument("--model", default="default")
    options = cli.parse_args()
    parser, gold = hypotaxis.load(options.model), list(hypotaxis.read_all(options.gum, split=options.split))
    flat = [without_breaks(document) for document in gold]

    def scores(documents, keep=None, **choices):
        return hypotaxis.evaluate(documents, parser.parse_many(documents, keep=keep), **choices)

    raw, given = scores(gold, by=["genre", "confidence"]), scores(gold, "arguments")
    trees = [
        tree_row("Raw text", raw),
        tree_row("Raw text without paragraph breaks", scores(flat)),
        tree_row("Gold EDUs, sentences and paragraphs", scores(gold, "edus")),
        tree_row("Gold EDUs alone", scores(flat, "edus")),
    ]
    relations = [
        ["Gold arguments", "Explicit accuracy", given["explicit"]["accuracy"]],
        ["Gold arguments", "Implicit accuracy", given["implicit"]["accuracy"]],
        ["Gold arguments", "Implicit macro-F1", given["implicit"]["macro_f1"]],
        ["Raw text", "Connective F1", raw["connectives"]["f1"]],
        ["Raw text", "Arguments and sense, exact, F1", raw["end_to_end"]["exact"]],
        ["Raw text", "Arguments and sense, by overlap, F1", raw["end_to_end"]["overlap"]],
    ]
    sections = {
        "trees": common.table(["Input", *TREE_COLUMNS], trees),
        "relations": common.table(["Input", "Score", "Percent"], relations),
        "genres": common.table(
            ["Genre", *TREE_COLUMNS], [tree_row(*item) for item in raw["by"]["genre"].items()]
        ),
        "calibration": "The calibration error of arcs from raw text is "
        f"{raw['calibration']['error']:.1f} points, over 10 bins.",
    }
    for section, text in sections.items():
        common.publish(options, "accuracy.md", section, text)
    common.save_plot(options, "reliability.png", lambda axes: reliability(axes[0], raw["by"]["confidence"]))


if __name__ == "__main__":
    main()
