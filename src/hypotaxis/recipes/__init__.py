"""Reading a recipe, and changing its keys from the command line. The bundled models' recipes are here."""

import difflib
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hypotaxis.errors import InputError, UsageError
from hypotaxis.files import naming, read_text
from hypotaxis.model.migrations import RENAMED_KEYS, recipe_from_1
from hypotaxis.model.recipe import RECIPE_FORMAT, CorpusEntry, Recipe, Table
from hypotaxis.registry import SYSTEMS, recipe_class
from hypotaxis.validation import first_problem

_HERE = Path(__file__).parent


def packaged_recipes() -> dict[str, Path]:
    papers = sorted(_HERE.parent.glob("papers/*/recipes/*.toml"))
    own = {path.stem: path for path in sorted(_HERE.glob("*.toml"))}
    return own | {f"{path.parents[1].name}/{path.stem}": path for path in papers}


def load_recipe(name: str, overrides: Iterable[str] = ()) -> Recipe:
    """Read a packaged recipe or a TOML file, and apply overrides of the form `key=value`."""
    values, changes = _read(name), dict(map(_override, overrides))
    has_tables = any(isinstance(value, dict) for value in values.values()) or "corpora" in values
    stored = values.get("format", RECIPE_FORMAT if has_tables else 1)
    for version in (stored, changes.pop("format", stored)):
        if version not in range(1, RECIPE_FORMAT + 1):
            raise UsageError(f"{name}: recipe format {version!r} is too new, or unknown. Upgrade Hypotaxis.")
    if stored == 1 and has_tables:
        raise UsageError(f"{name}: a recipe of format 1 has no tables. Write format = {RECIPE_FORMAT}.")
    values = recipe_from_1(values) if stored == 1 else values
    values["system"] = changes.pop("system", values.get("system"))
    if str(values["system"]) not in SYSTEMS:
        raise UsageError(f"{name}: set `system` to one of: {', '.join(SYSTEMS)}.")
    kind = recipe_class(values["system"])
    table_of = recipe_keys(kind)
    _check_keys(values, table_of, name)
    for key, value in changes.items():
        table, _, bare = RENAMED_KEYS.get(key, key).rpartition(".")
        if bare not in table_of or table not in ("", table_of[bare]):
            raise _unknown_key(key, table_of, name)
        table = table_of[bare]
        for entry in _entries(values.setdefault(table, [{}] if table == "corpora" else {})):
            entry[bare] = value
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise UsageError(f"{name}: {first_problem(error)}. Change that key.") from None


def recipe_keys(kind: type[Recipe]) -> dict[str, str]:
    """Each key, with the table that holds it."""
    tables = {name: field.annotation for name, field in kind.model_fields.items()} | {"corpora": CorpusEntry}
    return {
        key: name
        for name, table in tables.items()
        if isinstance(table, type) and issubclass(table, Table)
        for key in table.model_fields
    }


def _read(name: str) -> dict[str, Any]:
    packaged = packaged_recipes()
    if not (path := packaged.get(name, Path(name))).is_file():
        raise UsageError(f"{name}: no such recipe. Give a TOML file, or one of: {', '.join(packaged)}.")
    try:
        with naming(name):
            return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{name}: this is not valid TOML: {error}. Mend that line.") from None
    except InputError:
        raise UsageError(f"{name}: a recipe must be readable UTF-8. Save it as that.") from None


def _entries(table: Any) -> list[Any]:
    return table if isinstance(table, list) else [table]


def _check_keys(values: dict[str, Any], table_of: dict[str, str], name: str) -> None:
    for table, value in values.items():
        if table in ("format", "system"):
            continue
        for entry in _entries(value):
            if not isinstance(entry, dict):
                raise _unknown_key(table, table_of, name)
            for key in entry:
                if table_of.get(key) != table:
                    raise _unknown_key(key, table_of, name)


def _unknown_key(key: str, table_of: dict[str, str], name: str) -> UsageError:
    bare = RENAMED_KEYS.get(key, key).rpartition(".")[2]
    if bare in table_of:
        return UsageError(f"{name}: `{key}` is out of place. Write it as `{bare}` under [{table_of[bare]}].")
    close = difflib.get_close_matches(bare, table_of, 1)
    remedy = f"Did you mean `{close[0]}`?" if close else f"Use: {', '.join(table_of)}."
    return UsageError(f"{name}: `{key}` is not a key of this recipe. {remedy}")


def _override(setting: str) -> tuple[str, Any]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise UsageError(f"--set {setting}: write KEY=VALUE, such as epochs=2.")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        # The shell has taken a string's quotes away.
        return key.strip(), value
