"""Corpora in their published layouts, with their usual splits."""

from pathlib import Path

from hypotaxis.corpora import folder, gcdt, gum, pdtb, rrt, rstdt, scidtb
from hypotaxis.corpora.corpus import Corpus
from hypotaxis.errors import InputError, UsageError
from hypotaxis.formats.reading import Reading


def known_corpus(root: Path, encoding: str | None = None, pdtb_split: str = "ji") -> Corpus | None:
    if pdtb_split not in pdtb.SECTIONS:
        raise UsageError(f"{pdtb_split!r} is not a split of the PDTB. Use ji or lin.")
    if gum.is_gum(root):
        return gum.load(root)
    if scidtb.is_scidtb(root):
        return scidtb.load(root)
    if gcdt.is_gcdt(root):
        return gcdt.load(root)
    if rrt.is_rrt(root):
        return rrt.load(root)
    if trees := rstdt.find_trees(root):
        return rstdt.load(trees, encoding)
    if source := pdtb.find_source(root):
        return pdtb.load(source, pdtb_split, encoding)
    return None


def open_corpus(
    root: Path, reading: Reading | None = None, pdtb_split: str = "ji", splits: Path | None = None
) -> Corpus:
    """`splits` is a table that puts each document of a folder in a split."""
    reading = reading or Reading()
    if not root.exists():
        raise InputError(f"{root}: no such corpus. Check the path.")
    if splits:
        return folder.load_listed(root, reading, splits)
    return known_corpus(root, reading.encoding, pdtb_split) or folder.load(root, reading)
