"""Folders that hold relations apart from their `raw/` texts: PDTB's, and CoNLL-2016's."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from hypotaxis.document import Document
from hypotaxis.document.ids import id_of
from hypotaxis.errors import InputError
from hypotaxis.files import decode, naming, read_text, visible_files
from hypotaxis.formats.relations import conll16, pdtb

Loader = Callable[[], list[Document]]
CONLL_FILE = "relations.json"
_ANNOTATION_FOLDERS = ("gold", "ann")


def detect(folder: Path) -> str | None:
    if not (folder / "raw").is_dir():
        return None
    if (folder / CONLL_FILE).is_file():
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
    with naming(folder / CONLL_FILE):
        lines = conll16.read_lines(read_text(folder / CONLL_FILE, encoding))
    raw = {path.name: path for path in visible_files(folder / "raw")}

    def load(name: str) -> list[Document]:
        with naming(folder / CONLL_FILE):
            if name not in raw:
                raise InputError(
                    f"line {lines[name][0][0]} names {name}, which is not in raw/. Put its text there."
                )
            return [conll16.read(lines.get(name, []), _raw_text(raw[name], encoding), id_of(name))]

    yield from (partial(load, name) for name in sorted(raw.keys() | lines.keys()))
