"""What each part of the default model's sense decoding is worth, on dev with gold arguments."""

import common
import torch

import hypotaxis
from hypotaxis.model.folder import open_model
from hypotaxis.model.network import TorchRunner, make_heads
from hypotaxis.model.parser import load
from hypotaxis.model.system import Request
from hypotaxis.training.transfer import copy_trained_weights


@torch.no_grad()
def tied_runner(folder, system):
    """The trained heads, with the explicit and implicit classifiers replaced by their mean."""
    heads = make_heads(system.settings, system.tasks)
    copy_trained_weights(folder, heads, system.settings, system.tasks)
    for one, other in zip(
        heads.senses.explicit.parameters(), heads.senses.implicit.parameters(), strict=True
    ):
        one[:] = other[:] = (one + other) / 2
    return TorchRunner(heads, 1)


def main():
    options = common.arguments(__doc__, "gum").parse_args()
    folder = open_model("default")
    system, dev = load(folder, 1), list(hypotaxis.read_all(options.gum, split="dev"))
    task = next(task for task in system.tasks if task.name == "relations")
    parses = [system.complete(system.start(gold, Request("arguments", only="relations"))) for gold in dev]
    changes = {
        "As bundled": ({}, system.runner),
        "With the untied classifiers averaged into one": ({}, tied_runner(folder, system)),
        "Without the chain over a paragraph": ({"transitions": []}, system.runner),
        "Without each connective's counts": ({"connective_counts": {}}, system.runner),
    }
    rows = []
    for name, (change, runner) in changes.items():
        for parse in parses:
            parse.runner = runner
        results = [*map(task.model_copy(update=change).predict, parses)]
        top, fine = (hypotaxis.evaluate(dev, results, level=level) for level in (1, 2))
        explicit = [scores["explicit"]["accuracy"] for scores in (top, fine)]
        rows.append([name, top["implicit"]["accuracy"], top["implicit"]["macro_f1"], *explicit])
    header = [
        "Senses of `default`",
        "Implicit accuracy",
        "Implicit macro-F1",
        "Explicit accuracy",
        "At level 2",
    ]
    common.publish(options, "models.md", "sense_choices", common.table(header, rows))


if __name__ == "__main__":
    main()
