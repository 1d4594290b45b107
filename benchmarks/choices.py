"""What each part of the default model's decoding is worth on dev."""

from dataclasses import replace
from functools import partial
from unittest import mock

import common

import hypotaxis
from hypotaxis.model.folder import open_model
from hypotaxis.model.parser import load
from hypotaxis.model.system import Request
from hypotaxis.model.tree import task as tree
from hypotaxis.model.tree.decode import split_top_down
from hypotaxis.model.tree.inputs import LABELS


class OneOpinion:
    """A runner whose labels come from a node's two halves, or from their head EDUs, alone."""

    def __init__(self, runner, from_heads):
        self._runner, self._from_heads, self.run_each = runner, from_heads, runner.run_each

    def run(self, stage, inputs):
        scores = self._runner.run(stage, inputs)
        if stage is LABELS:
            halves, heads = scores.by_halves[:, :-1], scores.by_heads
            halves[:] = heads[:] = heads if self._from_heads else halves
        return scores


def with_margin(encoder, margin):
    own = encoder.settings.encoder.model_copy(update={"margin": margin})
    return replace(encoder, settings=encoder.settings.model_copy(update={"encoder": own}))


def figures(raw, given):
    return [raw["segmentation"]["f1"], raw["parseval"]["full"], given["parseval"]["full"]]


def measured(system, dev):
    raw, given, senses = (
        hypotaxis.evaluate(dev, [system.parse(document, Request(keep)) for document in dev])
        for keep in (None, "edus", "arguments")
    )
    return [*figures(raw, given), senses["implicit"]["accuracy"]]


def main():
    options = common.arguments(__doc__, "gum").parse_args()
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
        ["`default`", *measured(system, dev)],
        *([f"`default` {name}", *measured(replace(system, **own), dev)] for name, own in changes.items()),
    ]
    with mock.patch.object(tree, "split_top_down", partial(split_top_down, detours=0)):
        rows.append(["`default` with the best split at each step, and no detour", *measured(system, dev)])
    header = ["On dev", "Segmentation", "Full, raw text", "Full, gold EDUs", "Implicit accuracy"]
    common.publish(options, "models.md", "choices", common.table(header, rows))


if __name__ == "__main__":
    main()
