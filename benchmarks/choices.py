"""What the teacher, and each part of the default model's decoding, is worth on dev."""

import json
from dataclasses import replace
from pathlib import Path

import common

import hypotaxis
from hypotaxis.files import read_text
from hypotaxis.model.folder import open_model
from hypotaxis.model.parser import load
from hypotaxis.model.system import Request
from hypotaxis.model.tree.inputs import LABELS


class OneOpinion:
    """A runner whose labels come from a node's two halves, or from their head EDUs, alone."""

    def __init__(self, runner, from_heads):
        self._runner, self._from_heads, self.run_each = runner, from_heads, runner.run_each

    def run(self, stage, inputs):
        scores = self._runner.run(stage, inputs)
        if stage is LABELS:
            halves, heads = scores.labels_by_halves, scores.by_heads
            halves[:] = heads[:] = heads if self._from_heads else halves
        return scores


def with_margin(encoder, margin):
    own = encoder.settings.encoder.model_copy(update={"margin": margin})
    return replace(encoder, settings=encoder.settings.model_copy(update={"encoder": own}))


def figures(raw, given):
    return [raw["segmentation"]["f1"], raw["parseval"]["full"], given["parseval"]["full"]]


def stored(model):
    dev = json.loads(read_text(open_model(model).path / "scores.json"))["dev"]
    return [*figures(dev["raw_text"], dev["gold_edus"]), dev["gold_arguments"]["implicit"]["accuracy"]]


def measured(system, dev):
    raw, given, senses = (
        hypotaxis.evaluate(dev, [system.parse(document, Request(keep)) for document in dev])
        for keep in (None, "edus", "arguments")
    )
    return [*figures(raw, given), senses["implicit"]["accuracy"]]


def main():
    cli = common.arguments(__doc__, "gum")
    cli.add_argument("--untaught", type=Path, required=True, help="a model made without unlabelled text")
    options = cli.parse_args()
    system, dev = load(open_model("default"), 2), list(hypotaxis.read_all(options.gum, split="dev"))
    changes = {
        f"with {margin} subwords of margin around its windows": {
            "encoder": with_margin(system.encoder, margin)
        }
        for margin in (0, 16)
    } | {
        "with labels from a node's halves alone": {"runner": OneOpinion(system.runner, from_heads=False)},
        "with labels from its head EDUs alone": {"runner": OneOpinion(system.runner, from_heads=True)},
    }
    rows = [
        ["`accurate`", *stored("accurate")],
        ["`default`", *stored("default")],
        ["`default` trained on the treebank alone", *stored(options.untaught)],
        *([f"`default` {name}", *measured(replace(system, **own), dev)] for name, own in changes.items()),
    ]
    header = ["On dev", "Segmentation", "Full, raw text", "Full, gold EDUs", "Implicit accuracy"]
    common.publish(options, "models.md", "choices", common.table(header, rows))


if __name__ == "__main__":
    main()
