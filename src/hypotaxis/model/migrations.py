"""Recipes and manifests of format 1, as format 2. Nothing past this boundary knows the older format."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

from hypotaxis.document.labels import LabelSet, label_set
from hypotaxis.document.language import ENGLISH

# Any other key of format 1 belongs to `[heads]`.
_TABLES = {
    "encoder": "encoder layers window margin frozen_layers adapter_rank pipeline vectors signature",
    "training": "seed epochs patience start_from learning_rate encoder_learning_rate word_dropout "
    "window_variety batch_documents bfloat16 device batch_edus batch_relations alpha both_labels",
    "teaching": "unlabelled unlabelled_words teachers unlabelled_epochs unlabelled_batch state_weight",
    "corpora": "language pdtb_split",
}
_TABLE_OF = {key: table for table, keys in _TABLES.items() for key in keys.split()}
RENAMED_KEYS = {"encoder": "name"}


def recipe_from_1(flat: dict[str, Any]) -> dict[str, Any]:
    tables: dict[str, Any] = {"format": 2, "system": flat.get("system"), "corpora": {}}
    for key, value in flat.items():
        if key not in ("format", "system"):
            tables.setdefault(_TABLE_OF.get(key, "heads"), {})[RENAMED_KEYS.get(key, key)] = value
    return tables | {"corpora": [tables["corpora"]]}


# The outputs of each stage, which its ONNX file numbers.
_OUTPUTS = {
    "segments": {"reader": "states tags embeddings", "units": "pooled", "context": "states edges sums"},
    "tree": {"splits": "scores", "labels": "by_halves by_heads"},
    "relations": {"links": "types edges", "senses": "senses inserted"},
    "threads": {"kinship": "summed"},
}
_LOGS = [
    "label",
    "split",
    "parent",
    "ancestors",
    "headship",
    "own_headship",
    "size",
    "list",
    "extent",
    "head_extent",
]
_OF_ANY_ARC = [*(f"log.{name}" for name in _LOGS), *_LOGS, "within_sentence", "bias"]
_ARC_WEIGHTS = [
    *(f"{kind}.{name}" for kind in ("arc", "root") for name in _OF_ANY_ARC),
    *(f"arc.doubt.{name}" for name in (*_LOGS, "together") if name != "size"),
    "arc.together",
]


def manifest_from_1(manifest: dict[str, Any]) -> dict[str, Any]:
    manifest, old = manifest | {"format": 2}, manifest["settings"]
    if "recipe" in old:
        return manifest | {"settings": old | {"recipe": recipe_from_1(old["recipe"])}}
    if manifest["system"] not in ("joint", "adapted"):
        return manifest
    settings = _joint_settings(old)
    stages = {stage: names for task in settings["tasks"] for stage, names in _OUTPUTS[task].items()}
    manifest |= {"stages": list(stages), "settings": settings}
    if manifest["system"] == "adapted":
        return manifest | {
            "unused": [stage for own in _OUTPUTS.values() for stage in own if stage not in stages]
        }
    numbered = {
        stage: {name: f"output{number}" for number, name in enumerate(names.split())}
        for stage, names in stages.items()
    }
    return manifest | {"output_names": numbered}


def _joint_settings(old: dict[str, Any]) -> dict[str, Any]:
    encoder = {key: old[key] for key in ("special", "window", "margin", "layers")}
    encoder["word_tags"] = {"boundaries": 3, "connectives": 3}
    if "encoder" in old:
        encoder["base"] = {"name": old["encoder"]} | {
            key: old[key] for key in ("frozen_layers", "adapter_rank")
        }
    tasks = {"segments": {}, "tree": _tree(old), "relations": _relations(old), "threads": {}}
    return {
        "label_set": label_set(old["scheme"]) or LabelSet(old["scheme"]),
        # Every model of format 1 used the rules of English.
        "language": ENGLISH if old["language"] == "en" else replace(ENGLISH, tag=old["language"], script=""),
        "splitter": 1,
        "encoder": encoder,
        "width": old["width"],
        "slots": old.get("slots", 0),
        "tasks": {name: own for name, own in tasks.items() if own is not None},
    }


def _tree(old: dict[str, Any]) -> dict[str, Any] | None:
    # A model may have weights for only the first features.
    weights = (
        dict(zip_longest(_ARC_WEIGHTS, old["arc_weights"], fillvalue=0.0)) if old.get("arc_weights") else {}
    )
    return {"labels": old["labels"], "arc_weights": weights} if old["labels"] else None


def _relations(old: dict[str, Any]) -> dict[str, Any] | None:
    if not old.get("senses"):
        return None
    explicit, implicit = old["sense_temperatures"]
    return {key: old[key] for key in ("senses", "inserted", "inserted_by_sense")} | {
        "transitions": old["sense_transitions"],
        "connective_counts": old["connective_senses"],
        "explicit_temperature": explicit,
        "implicit_temperature": implicit,
    }
