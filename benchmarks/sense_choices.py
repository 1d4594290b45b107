"""What each part of the default model's sense decoding is worth, on dev with gold arguments."""

from dataclasses import replace

import common
import torch

import hypotaxis
from hypotaxis.model.folder import open_model
from hypotaxis.model.system import Request
from hypotaxis.nn.bridge import TorchScorer
from hypotaxis.model.relations.heads import SenseScorer
from hypotaxis.systems.joint import loading
from hypotaxis.model.encoder.windows import read_units
from hypotaxis.training.onnx_files import read_weights


def tied_scorer(folder, settings):
    """The trained head, with its explicit and implicit classifiers replaced by their mean."""
    weights = read_weights(folder.file("senses.onnx"))
    for part in ("weight", "bias"):
        weights[f"explicit.{part}"] = weights[f"implicit.{part}"] = (
            weights[f"explicit.{part}"] + weights[f"implicit.{part}"]
        ) / 2
    head = SenseScorer(settings.width, len(settings.senses), len(settings.inserted), 0)
    head.load_state_dict(weights, strict=False)
    return TorchScorer(torch.nn.ModuleDict({"senses": head}))


def main():
    options = common.arguments(__doc__, "gum").parse_args()
    folder = open_model("default")
    system, dev = loading.load(folder, 1), list(hypotaxis.read_all(options.gum, split="dev"))
    texts = (system.segment(document, Request()) for document in dev)
    finders = [
        system.relation_finder(text, read_units(text.units, text.read, system.scorer)) for text in texts
    ]
    changes = {
        "As bundled": {},
        "With the untied classifiers averaged into one": {"scorer": tied_scorer(folder, system.settings)},
        "Without the chain over a paragraph": {
            "settings": system.settings.model_copy(update={"sense_transitions": []})
        },
        "Without each connective's counts": {
            "settings": system.settings.model_copy(update={"connective_senses": {}})
        },
    }
    rows = []
    for name, change in changes.items():
        parses = [
            replace(d, relations=replace(f, **change).with_senses(d.relations))
            for d, f in zip(dev, finders, strict=True)
        ]
        scores = hypotaxis.evaluate(dev, parses)
        rows.append(
            [
                name,
                scores["implicit"]["accuracy"],
                scores["implicit"]["macro_f1"],
                scores["explicit"]["accuracy"],
            ]
        )
    header = ["Senses of `default`", "Implicit accuracy", "Implicit macro-F1", "Explicit accuracy"]
    common.publish(options, "models.md", "sense_choices", common.table(header, rows))


if __name__ == "__main__":
    main()
