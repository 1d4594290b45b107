"""A clone of GUM: its RST trees and GDTB relations, on raw text rebuilt from its CoNLL-U."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from hypotaxis.corpora.corpus import SPLITS, Corpus
from hypotaxis.document import Document
from hypotaxis.document.alignment import move_onto
from hypotaxis.errors import warn
from hypotaxis.files import naming, read_text
from hypotaxis.formats.disrpt import conllu
from hypotaxis.formats.relations import pdtb
from hypotaxis.formats.trees import rsd

_CREDIT = (
    "GUM (Zeldes 2017, https://gucorpling.org/gum/), annotated by the people whom its licence file "
    "names. The annotations are CC BY 4.0. The texts are licensed by genre, and five genres (essays, "
    "fiction, letters, podcasts and wikiHow) are CC BY-NC-SA, which forbids commercial use. Judge "
    "for yourself what that means for your use of weights trained on them."
)


def is_gum(root: Path) -> bool:
    return (root / "splits.md").is_file() and (root / "dep").is_dir()


def load(root: Path) -> Corpus:
    names: dict[str, list[str]] = {}
    for section in re.split(r"^##\s*", read_text(root / "splits.md"), flags=re.MULTILINE)[1:]:
        names[section.split()[0]] = re.findall(r"^\s*\*\s*(\w+)", section, flags=re.MULTILINE)
    loaders = {split: partial(_load_split, root, names.get(split, [])) for split in SPLITS}
    return Corpus("GUM", loaders, _CREDIT)


def _load_split(root: Path, names: list[str]) -> list[Document]:
    documents = [document for name in names if (document := _load_document(root, name))]
    if len(documents) < len(names):
        warn(f"{root}: skipped the documents whose text is masked with underscores (Reddit).")
    return documents


def _load_document(root: Path, name: str) -> Document | None:
    with naming(path := root / "dep" / f"{name}.conllu"):
        raw = next(conllu.read(read_text(path), name))
    if 2 * raw.text.count("_") > len(raw.text):
        return None
    with naming(path := root / "rst" / "dependencies" / f"{name}.rsd"):
        tree = move_onto(next(rsd.read(read_text(path), name)), raw.text)
    relations = None
    gdtb = root / "rst" / "gdtb" / "pdtb"
    if (path := gdtb / "gold" / "00" / name).is_file():
        with naming(path):
            layer = pdtb.read(read_text(path), read_text(gdtb / "raw" / "00" / name), name)
            relations = move_onto(layer, raw.text).relations
    return replace(
        raw,
        edus=tree.edus,
        relations=relations,
        secondary_edges=tree.secondary_edges,
        signals=tree.signals,
        original=None,
    )
