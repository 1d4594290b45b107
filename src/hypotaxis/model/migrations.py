"""Recipes and manifests of format 1, as format 2. Nothing past this boundary knows the older format."""

from typing import Any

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


def manifest_from_1(manifest: dict[str, Any]) -> dict[str, Any]:
    settings = manifest["settings"]
    if "recipe" in settings:
        settings = settings | {"recipe": recipe_from_1(settings["recipe"])}
    return manifest | {"format": 2, "settings": settings}
