"""The Russian RST Treebank, cut into a file for each tree, with the split at the start of its name."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from hypotaxis.corpora.corpus import SPLITS, Corpus
from hypotaxis.corpora.written import rewritten
from hypotaxis.document import Document
from hypotaxis.files import naming, read_text
from hypotaxis.formats.trees import rs3_reader

_CREDIT = (
    "The Russian RST Treebank (Pisarevskaya et al. 2017, https://rstreebank.ru), as Chistova (2024) "
    "cut it into trees: CC BY-NC-SA 4.0, which forbids commercial use."
)


def is_rrt(root: Path) -> bool:
    return any(root.glob("train.*_part_*.rs3"))


def load(root: Path) -> Corpus:
    return Corpus("RRT", {split: partial(_load_split, root, split) for split in SPLITS}, _CREDIT)


def _read(path: Path) -> list[Document]:
    """Without a check of the labels, since a small tree may look like another scheme's."""
    with naming(path):
        return list(rs3_reader.read(read_text(path), path.stem))


def _load_split(root: Path, split: str) -> list[Document]:
    trees = (tree for path in sorted(root.glob(f"{split}.*.rs3")) for tree in _read(path))
    return [
        replace(rewritten(tree, lambda unit: unit.replace("<P>", "\n\n")), scheme="rrt") for tree in trees
    ]
