"""A clone of SciDTB. Training uses every annotation of an abstract; dev and test use the gold one."""

from functools import partial
from pathlib import Path

from hypotaxis.corpora.corpus import Corpus
from hypotaxis.document import Document
from hypotaxis.files import naming, read_text, visible_files
from hypotaxis.formats.trees import scidtb

_FOLDERS = {"train": "train", "dev": "dev/gold", "test": "test/gold"}
_CREDIT = "SciDTB (Yang and Li 2018) states no licence: use this model for experiments only."


def _dataset(root: Path) -> Path:
    return root / "dataset" if (root / "dataset").is_dir() else root


def is_scidtb(root: Path) -> bool:
    return any((_dataset(root) / "test" / "gold").glob("*.dep"))


def load(root: Path) -> Corpus:
    loaders = {split: partial(_load_split, _dataset(root) / folder) for split, folder in _FOLDERS.items()}
    return Corpus("SciDTB", loaders, _CREDIT)


def _load_split(folder: Path) -> list[Document]:
    documents: list[Document] = []
    for path in visible_files(folder):
        if path.suffix == ".dep":
            with naming(path):
                documents += scidtb.read(read_text(path), path.stem)
    return documents
