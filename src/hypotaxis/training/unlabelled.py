"""Unlabelled text in pieces of a document's size, some of them restyled."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hypotaxis.errors import InputError
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.sources import read_path
from hypotaxis.model.recipe import Teaching
from hypotaxis.text.layout import find_paragraphs
from hypotaxis.training.styles import STYLES, dialogue

_LONGEST_PIECE = 1200


def read_unlabelled(teaching: Teaching) -> list[str]:
    """Every piece as it is, and some of them again in another style, in a fixed random order."""
    path, random = Path(teaching.unlabelled), np.random.default_rng(0)
    styles, texts = [STYLES[name] for name in teaching.styles], []
    for document in read_path(path, Reading()):
        for paragraphs in _pieces(document.text):
            style = styles[random.integers(len(styles))] if random.random() < teaching.restyled else None
            versions = paragraphs, dialogue(paragraphs, random), style(paragraphs, random) if style else []
            texts += ["\n\n".join(version) for version in versions]
    if not (texts := [text for text in texts if text.strip()]):
        raise InputError(f"{path}: it holds no text. Set `unlabelled` to a file or a folder of texts.")
    return [texts[index] for index in random.permutation(len(texts))]


def _pieces(text: str) -> Iterator[list[str]]:
    piece: list[str] = []
    size = 0
    for start, end in find_paragraphs(text):
        for paragraph in re.findall(rf"(?:\S+\s*){{1,{_LONGEST_PIECE}}}", text[start:end]):
            if size + len(paragraph.split()) > _LONGEST_PIECE:
                yield piece
                piece, size = [], 0
            piece.append(paragraph)
            size += len(paragraph.split())
    yield piece
