"""Any folder of annotated files as a corpus."""

import hashlib
from functools import cache, partial
from pathlib import Path

from hypotaxis.corpora.corpus import SPLITS, Corpus
from hypotaxis.document import Document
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


def draw(documents: list[Document], held_out: list[str]) -> dict[str, list[Document]]:
    """A tenth for each held-out split, and the rest for training."""
    ranked = sorted(documents, key=lambda d: hashlib.sha256(ascii(("split", d.id)).encode()).digest())
    size = max(round(_SHARE_HELD_OUT * len(ranked)), 1)
    splits = {}
    for name in held_out:
        taken = size if len(ranked) > size else 0
        splits[name], ranked = ranked[:taken], ranked[taken:]
    return {name: sorted(part, key=lambda d: d.id) for name, part in (splits | {"train": ranked}).items()}
