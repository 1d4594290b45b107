"""The RST Discourse Treebank, in the sizes of Li et al. (2014): 312, 30 and 38 documents."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from hypotaxis.corpora.corpus import SPLITS, Corpus
from hypotaxis.document import Document
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.sources import read_path

_MAIN = "RSTtrees-WSJ-main-1.0"
_CREDIT = (
    "RST-DT (Carlson et al. 2001) is licensed by the LDC: check that licence before you share the model."
)


def find_trees(root: Path) -> Path | None:
    places = (root, root / _MAIN, root / "data" / _MAIN)
    return next((place for place in places if any((place / "TRAINING").glob("*.dis"))), None)


def load(trees: Path, encoding: str | None) -> Corpus:
    """Li et al. do not list their dev set. Here it is every 11th of the first 330 WSJ training files."""
    training = sorted((trees / "TRAINING").glob("wsj_*.dis"))
    dev = training[::11][:30]
    files = {
        "train": [path for path in training if path not in dev],
        "dev": dev,
        "test": sorted((trees / "TEST").glob("*.dis")),
    }
    return Corpus("RST-DT", {split: partial(_read, files[split], encoding) for split in SPLITS}, _CREDIT)


def _read(files: list[Path], encoding: str | None) -> list[Document]:
    reading = Reading("dis", encoding or "latin-1")
    return [replace(document, scheme="rstdt") for path in files for document in read_path(path, reading)]
