"""A clone of GCDT: its tokenised trees, moved onto the Chinese text as it was written."""

import html
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from hypotaxis.corpora.corpus import SPLITS, Corpus
from hypotaxis.corpora.written import rewritten
from hypotaxis.document import Document
from hypotaxis.document.alignment import move_onto
from hypotaxis.files import naming, read_text
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.sources import read_path

_CREDIT = (
    "GCDT, the Georgetown Chinese Discourse Treebank (Peng, Liu and Zeldes 2022, "
    "https://github.com/logan-siyao-peng/GCDT): Apache 2.0, with each text under its source's licence."
)
_TAG_LINE = re.compile(r"^\s*<.*>\s*$", re.MULTILINE)


def is_gcdt(root: Path) -> bool:
    return any(root.glob("xml/*/gcdt_*.xml"))


def load(root: Path) -> Corpus:
    return Corpus("GCDT", {split: partial(_load_split, root, split) for split in SPLITS}, _CREDIT)


def _load_split(root: Path, split: str) -> list[Document]:
    trees = read_path(root / "rs3" / split, Reading(), annotated_only=True)
    return [_as_written(tree, root / "xml" / split / f"{tree.id}.xml") for tree in trees]


def _as_written(tree: Document, path: Path) -> Document:
    """The file has a sentence a line, and a blank line or a tag between paragraphs."""
    with naming(path):
        lines = _brackets(html.unescape(_TAG_LINE.sub("", read_text(path)))).strip()
        by_line = move_onto(rewritten(tree, _brackets), lines)
    sentences = tuple(line.span() for line in re.finditer(r"\S(.*\S)?", lines))
    paragraphs = ("".join(map(str.strip, own.splitlines())) for own in re.split(r"\n\s*\n", lines))
    return move_onto(replace(by_line, sentences=sentences), "\n\n".join(paragraphs))


def _brackets(text: str) -> str:
    return text.replace("-LSB-", "[").replace("-RSB-", "]")
