"""A document from a row of a table, or from a JSON object that may not be one of ours."""

from collections.abc import Iterable
from typing import Any

from hypotaxis.document import Document
from hypotaxis.errors import InputError
from hypotaxis.formats import json_schema
from hypotaxis.formats.json_document import from_dict
from hypotaxis.formats.reading import Reading

_LAYER_TYPES = {"scheme": str, "language": str, "original": dict}
_MOST_LISTED = 30


def column_named(name: str, columns: Iterable[str]) -> str | None:
    """Case and outer spaces matter only where two columns differ in nothing else."""
    alike = [column for column in columns if column.strip().casefold() == name.strip().casefold()]
    return name if name in alike else next(iter(alike), None)


def listed(columns: Iterable[str]) -> str:
    names = list(columns)
    return ", ".join(name[:40] for name in names[:_MOST_LISTED]) + ", …" * (len(names) > _MOST_LISTED)


def from_object(value: Any, default_id: str, reading: Reading) -> Document:
    """In a document that states our `format`, unknown keys are a later version's, and are ignored."""
    if not isinstance(value, dict):
        return from_dict(value)
    text = column_named(reading.text_column or "text", value)
    if isinstance(value.get("format"), int) and "text" in value and not reading.id_column:
        return from_dict(value, default_id)
    if text is None:
        raise InputError(
            f'a document needs a "{reading.text_column or "text"}", and the keys are: {listed(value)}. '
            "Name the one with the text with --text-column."
        )
    layers = {key: item for key, item in value.items() if text == "text" and _is_layer(key, item)}
    rest = {key: item for key, item in value.items() if key not in layers}
    return from_row(rest, text, default_id, reading, layers)


def _is_layer(key: str, value: Any) -> bool:
    if key in ("id", "text", "meta") or key not in json_schema.Document.model_fields:
        return False
    return value is None or isinstance(value, int if key == "format" else _LAYER_TYPES.get(key, list))


def from_row(
    row: dict[str, Any], text: str, default_id: str, reading: Reading, layers: dict[str, Any] | None = None
) -> Document:
    key = column_named(reading.id_column or "id", row)
    if reading.id_column and key is None:
        raise InputError(f"there is no {reading.id_column!r} for --id-column. Use one of: {listed(row)}.")
    if not isinstance(row[text], str):
        raise InputError(f'a document needs a "{text}" that is a string. Fill it in, or remove the record.')
    meta = {column: value for column, value in row.items() if column not in (text, key)}
    if isinstance(meta.get("meta"), dict | None):
        own = meta.pop("meta", None) or {}
        meta |= own
    identifier = row[key] if key and row[key] not in (None, "") else default_id
    return from_dict((layers or {}) | {"id": identifier, "text": row[text], "meta": meta})
