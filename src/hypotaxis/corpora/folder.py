"""Any folder of annotated files as a corpus."""

import csv
import hashlib
from functools import cache, partial
from pathlib import Path

from hypotaxis.corpora.corpus import SPLITS, Corpus
from hypotaxis.document import Document
from hypotaxis.errors import InputError
from hypotaxis.files import naming, read_text
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.sources import read_path

_SHARE_HELD_OUT = 0.1


def load(root: Path, reading: Reading) -> Corpus:
    """A split that has no folder is drawn from the training documents.

    The draw depends on their ids alone, so `train` and `evaluate` agree on it whatever the seed.
    """
    folders = {path.name.lower(): path for path in root.iterdir() if path.is_dir()} if root.is_dir() else {}
    given = {split: folders[split] for split in SPLITS if split in folders}

    @cache
    def read(path: Path) -> list[Document]:
        return list(read_path(path, reading, annotated_only=True))

    def load_split(split: str) -> list[Document]:
        if given and "train" not in given:
            return read(given[split]) if split in given else []
        if split != "train" and split in given:
            return read(given[split])
        # With a train/ folder, only dev is drawn: the user has said what is not for testing.
        drawn = [name for name in ("dev", "test")[: 1 if given else 2] if name not in given]
        return draw(read(given.get("train", root)), drawn).get(split, [])

    return Corpus(root.resolve().name, {split: partial(load_split, split) for split in SPLITS})


def load_listed(root: Path, reading: Reading, table: Path) -> Corpus:
    """The table has the columns `split` and `document`, and may list other corpora's documents too."""
    with naming(table):
        rows = list(csv.DictReader(read_text(table).splitlines(), delimiter="\t"))
        if not rows or not all(row.get("document") and row.get("split") in SPLITS for row in rows):
            raise InputError(
                "each row needs a `document`, and a `split` that is train, dev or test. "
                "Name these columns in the first line, with tabs between them."
            )
    split_of = {row["document"]: row["split"] for row in rows}
    documents = list(read_path(root, reading, annotated_only=True))
    for name in sorted({document.id for document in documents} - split_of.keys()):
        raise InputError(f"{table}: the document {name} is not listed. Add a row for it.")

    def load_split(split: str) -> list[Document]:
        return [document for document in documents if split_of[document.id] == split]

    return Corpus(root.resolve().name, {split: partial(load_split, split) for split in SPLITS})


def draw(documents: list[Document], held_out: list[str]) -> dict[str, list[Document]]:
    """A tenth for each held-out split, and the rest for training."""
    ranked = sorted(documents, key=lambda d: hashlib.sha256(ascii(("split", d.id)).encode()).digest())
    size = max(round(_SHARE_HELD_OUT * len(ranked)), 1)
    splits = {}
    for name in held_out:
        taken = size if len(ranked) > size else 0
        splits[name], ranked = ranked[:taken], ranked[taken:]
    return {name: sorted(part, key=lambda d: d.id) for name, part in (splits | {"train": ranked}).items()}
