"""Folders that hold relations apart from their `raw/` texts: PDTB's, and CoNLL-2016's."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from hypotaxis.document import Document
from hypotaxis.document.ids import file_name, id_of
from hypotaxis.errors import InputError
from hypotaxis.files import decode, naming, read_text, visible_files
from hypotaxis.formats.relations import conll16, pdtb
from hypotaxis.formats.relations.conll16_tokens import read_parses
from hypotaxis.formats.tabular import tokenize

Loader = Callable[[], list[Document]]
CONLL_FILE, CONLL_OUTPUT, _CONLL_PARSES = "relations.json", "output.json", "parses.json"
_ANNOTATION_FOLDERS = ("gold", "ann")


def detect(folder: Path) -> str | None:
    if not (folder / "raw").is_dir():
        return None
    if (folder / CONLL_FILE).is_file() or (folder / _CONLL_PARSES).is_file():
        return "conll16"
    return "pdtb" if any((folder / name).is_dir() for name in _ANNOTATION_FOLDERS) else None


def raw_encoding(name: str) -> str:
    """The LDC's files are Latin-1, and only their names say so."""
    return "latin-1" if name.startswith("wsj_") else "utf-8"


def _raw_text(path: Path, encoding: str | None) -> str:
    with naming(path):
        # TED-MDB's offsets count a BOM.
        return decode(path.read_bytes(), encoding or raw_encoding(path.name), keep_bom=True)


def pdtb_files(folder: Path) -> dict[Path, Path]:
    """Each annotation file with its raw text."""
    annotations = next((folder / name for name in _ANNOTATION_FOLDERS if (folder / name).is_dir()), None)
    if annotations is None or not (folder / "raw").is_dir():
        raise InputError(
            f"{folder}: a PDTB folder holds raw/ and either gold/ or ann/. Name the folder above them."
        )
    raw = {path.relative_to(folder / "raw") for path in visible_files(folder / "raw")}
    pairs = {}
    for path in visible_files(annotations):
        name = path.relative_to(annotations)
        spellings = (name, name.with_suffix(""), name.with_suffix(".txt"))
        pairs[path] = folder / "raw" / next((spelling for spelling in spellings if spelling in raw), name)
    return pairs


def read_pdtb(annotation: Path, raw: Path, encoding: str | None) -> list[Document]:
    text = _raw_text(raw, encoding)
    name = annotation.stem if annotation.suffix.lower() in (".txt", ".pipe") else annotation.name
    with naming(annotation):
        return [pdtb.read(read_text(annotation, encoding or raw_encoding(name)), text, id_of(name))]


def loaders(folder: Path, format_name: str, encoding: str | None) -> Iterator[Loader]:
    if format_name != "conll16":
        yield from (partial(read_pdtb, *pair, encoding) for pair in pdtb_files(folder).items())
        return
    parses, lines = {}, {}
    if (folder / _CONLL_PARSES).is_file():
        with naming(folder / _CONLL_PARSES):
            parses = read_parses(read_text(folder / _CONLL_PARSES, encoding))
    # The task's test input has no relations.
    if is_annotated := (folder / CONLL_FILE).is_file() or not parses:
        with naming(folder / CONLL_FILE):
            lines = conll16.read_lines(read_text(folder / CONLL_FILE, encoding))
    raw = {path.name: path for path in visible_files(folder / "raw")}

    def load(name: str) -> list[Document]:
        with naming(folder / CONLL_FILE):
            if name not in raw:
                raise InputError(
                    f"line {lines[name][0][0]} names {name}, which is not in raw/. Put its text there."
                )
            own = lines.get(name, []) if is_annotated else None
            return [conll16.read(own, _raw_text(raw[name], encoding), id_of(name), parses.get(name, ()))]

    yield from (partial(load, name) for name in sorted(raw.keys() | lines.keys()))


def is_conll_output(path: Path) -> bool:
    if not path.is_file():
        return False
    with naming(path), path.open("rb") as file:
        return re.match(rb'\W*{(?!.*"text"\s*:).*"DocID"\s*:', file.readline(1 << 20)) is not None


def read_conll_output(path: Path, gold: list[Document], encoding: str | None) -> list[Document]:
    """A system's output has only token numbers, which the gold's texts and tokens give a meaning."""
    with naming(path):
        lines = conll16.read_lines(read_text(path, encoding))
        if unknown := lines.keys() - {file_name(document.id) for document in gold}:
            raise InputError(f"it names {min(unknown)}, which the gold lacks. Check both paths.")
        return [conll16.read(lines.get(file_name(d.id), []), d.text, d.id, [tokenize(d).spans]) for d in gold]
