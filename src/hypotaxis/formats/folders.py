"""Which of a folder's files are read, and the ids that they get."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from typing import Any

from hypotaxis.document.ids import id_of
from hypotaxis.errors import InputError, warn
from hypotaxis.files import decode, visible_files
from hypotaxis.formats import loaders
from hypotaxis.formats.documents.records import column_named
from hypotaxis.formats.json_text import load_json
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.registry import format_named, format_of

# The keys that mark what `outline`, `find` and `stats` write.
_OUR_COLUMNS = (
    {"id", "claim", "entries"},
    {"id", "layer", "label", "arg1_start"},
    {"group", "layer", "label", "count", "per_1000_words"},
)
_OURS = "Hypotaxis wrote it."
_SAMPLE_LINES = 100


def listed_files(folder: Path, reading: Reading, *, annotated_only: bool = False) -> list[Path]:
    """`annotated_only` passes over what holds no annotation, such as a treebank's README."""
    files = visible_files(folder)
    patterns = [pattern.lower() for pattern in reading.include or ()]
    if patterns:
        files = [path for path in files if _matches(path.relative_to(folder).as_posix().lower(), patterns)]
    if not files and not annotated_only:
        cause = f"no file matches --include {' '.join(reading.include or ())}"
        warn(f"{folder}: {cause if patterns else 'the folder holds no files'}.")
    if reading.format:
        extensions = format_named(reading.format, reading=True).extensions
        return files if patterns else [path for path in files if path.suffix.lower() in extensions] or files
    if annotated_only:
        return [path for path in files if _may_be_annotated(path)]

    def is_known(path: Path) -> bool:
        if found := format_of(path):
            return found.is_readable
        # As when the file is named on its own, it is plain text.
        return any(pattern.endswith(path.suffix.lower() or path.name.lower()) for pattern in patterns)

    if skipped := [path for path in files if not is_known(path)]:
        warn(
            f"{folder}: skipped {len(skipped)} files of no known format, such as {skipped[0].name}. "
            "If they are text, pick them with --include."
        )
    return [path for path in files if is_known(path)]


def _matches(path: str, patterns: list[str]) -> bool:
    """A pattern fits the whole path or its name, and `**/` may stand for no folder."""
    forms = (
        form.removeprefix("./") for pattern in patterns for form in (pattern, pattern.replace("**/", ""))
    )
    return any(fnmatchcase(path, form) or fnmatchcase(path.rpartition("/")[2], form) for form in forms)


def _may_be_annotated(path: Path) -> bool:
    found = format_of(path)
    if found and found.is_table and path.is_file():
        with path.open("rb") as file:
            found = loaders.format_for(path, loaders.head_of(file), Reading())
    return bool(found and found.read and found.name != "text")


def default_ids(files: list[Path], folder: Path) -> dict[Path, str]:
    """Each file's name without its extension; its path, if another subfolder has that name too."""
    places = Counter(stem for stem, _ in {(file.stem, file.parent) for file in files})
    return {
        file: id_of(
            file.relative_to(folder).with_suffix("").as_posix() if places[file.stem] > 1 else file.stem
        )
        for file in files
    }


def skips(path: Path, reading: Reading) -> bool:
    """Whether a folder's file, despite its extension, holds no documents. If so, this warns."""
    if reason := _reason_to_skip(path, reading):
        warn(f"{path}: skipped, as {reason}")
    return bool(reason)


def is_our_output(path: Path) -> bool:
    """Of those that are no documents."""
    return _reason_to_skip(path, Reading()) == _OURS


def _reason_to_skip(path: Path, reading: Reading) -> str | None:
    # Reading a damaged file will say what is wrong with it.
    with suppress(InputError, OSError, ImportError):
        if path.is_file():
            with path.open("rb") as file:
                return _why_stranger(file, path, reading)
    return None


def _why_stranger(file: loaders.File, path: Path, reading: Reading) -> str | None:
    found = loaders.format_for(path, head := loaders.head_of(file), reading)
    if found.name == "html" and loaders.is_our_page(head):
        return _OURS
    if found.name == "json":
        records = _first_records(file, path, reading)
        if records and (_is_ours(records[0]) or _is_excerpt(records[0])):
            return _OURS
        key = reading.text_column or "text"
        if not any(column_named(key, record) or column_named("text", record) for record in records):
            return f'it is JSON with no "{key}". If another key holds a text, name it with --text-column.'
    if found.is_table:
        tables = loaders.tables_in(file, path, reading)
        if any(_is_ours(table.columns) for table in tables):
            return _OURS
        problems = []
        for table in tables if not reading.text_column else ():
            try:
                table.text_column(reading)
            except InputError as error:
                problems.append(str(error))
        return problems[0] if problems and len(problems) == len(tables) else None
    return None


def _is_ours(columns: Iterable[str]) -> bool:
    return any(keys.issubset(columns) for keys in _OUR_COLUMNS)


def _is_excerpt(record: dict[str, Any]) -> bool:
    """Annotation tools have `spans` too, but as objects."""
    spans = record.get("spans")
    return {"id", "text"} <= record.keys() and isinstance(spans, list) and set(map(type, spans)) == {list}


def _first_records(file: loaders.File, path: Path, reading: Reading) -> list[dict[str, Any]]:
    if loaders.is_json_lines(path, loaders.head_of(file), reading):
        text = decode(b"".join(islice(file, _SAMPLE_LINES)))
    else:
        text = decode(file.read(loaders.MAX_FILE_BYTES), reading.encoding)
    try:
        values = [load_json(text)]
    except InputError:
        if f'"{reading.text_column or "text"}"' not in text:
            return []
        values = [load_json(line) for line in text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line.strip()]
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in islice(items, _SAMPLE_LINES) if isinstance(item, dict)]
