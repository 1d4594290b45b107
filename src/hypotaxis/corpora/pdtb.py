"""PDTB 2 and 3, split by Wall Street Journal section."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from hypotaxis.corpora.corpus import SPLITS, Corpus
from hypotaxis.document import Document
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.relations import standoff
from hypotaxis.formats.sources import read_path

SECTIONS = {
    "ji": {"train": range(2, 21), "dev": range(2), "test": range(21, 23)},
    "lin": {"train": range(2, 22), "dev": range(22, 23), "test": range(23, 24)},
}
_CREDIT = "The PDTB is licensed by the LDC: check that licence before you share the model."


def find_source(root: Path) -> Path | None:
    """Potts's CSV file, or the folder that holds the pipe files and their raw texts."""
    for path in (root, root / "pdtb2.csv"):
        if path.is_file() and path.suffix.lower() == ".csv":
            return path
    folders = (place for place in (root, root / "data") if standoff.detect(place) == "pdtb")
    return next((place for place in folders if any((place / "raw").glob("*/wsj_*"))), None)


def load(source: Path, split_name: str, encoding: str | None) -> Corpus:
    everything = cache(lambda: list(read_path(source, Reading(encoding=encoding))))
    return Corpus(
        "PDTB",
        {split: partial(_select, everything, SECTIONS[split_name][split]) for split in SPLITS},
        _CREDIT,
    )


def _select(everything: Callable[[], list[Document]], sections: range) -> list[Document]:
    return [d for d in everything() if (found := re.match(r"wsj_(\d\d)", d.id)) and int(found[1]) in sections]
