"""What the panel of `accurate` is worth on dev."""

from unittest import mock

import common
import torch
from accuracy import reading_each_text_once

import hypotaxis
from hypotaxis.model import panel

VOTES = {
    "The main heads alone": lambda scores: scores[0],
    "One member alone": lambda scores: scores[1],
    "The panel alone": lambda scores: torch.stack(scores[1:]).mean(0),
    "The main heads and one member": lambda scores: (scores[0] + scores[1]) / 2,
    "As bundled": panel.agreed,
}
FIGURES = {
    "Full, raw text": (None, "parseval", "full"),
    "Recall above the sentence": (None, "above_sentences", "full_recall"),
    "Full, gold EDUs": ("edus", "parseval", "full"),
    "Implicit accuracy": ("arguments", "implicit", "accuracy"),
}


def measured(parser, dev, vote):
    with mock.patch.object(panel, "agreed", vote):
        scores = {
            keep: hypotaxis.evaluate(dev, parser.parse_many(dev, keep=keep))
            for keep in (None, "edus", "arguments")
        }
    return [scores[keep][part][key] for keep, part, key in FIGURES.values()]


def main():
    options = common.arguments(__doc__, "gum").parse_args()
    parser, dev = hypotaxis.load("accurate"), list(hypotaxis.read_all(options.gum, split="dev"))
    with reading_each_text_once():
        rows = [[name, *measured(parser, dev, vote)] for name, vote in VOTES.items()]
    common.publish(options, "models.md", "panel", common.table(["Who scores", *FIGURES], rows))


if __name__ == "__main__":
    main()
