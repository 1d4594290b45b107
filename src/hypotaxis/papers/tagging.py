"""Tokens with predicted tags, entities and syntactic heads, from a spaCy pipeline."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from hypotaxis.document import Span
from hypotaxis.errors import ModelError
from hypotaxis.text.layout import find_paragraphs
from hypotaxis.text.words import Ints

# spaCy's memory grows with what it reads at once.
_PIECE = re.compile(r"\S.{0,9999}(?=\s|$)|\S{1,10000}", re.DOTALL)
_LONGEST_REMEMBERED = 30_000
_REMEMBERED_TEXTS = 2500
_PIECES_AT_ONCE = 32


@dataclass(frozen=True)
class Tagged:
    forms: list[str]
    tags: list[str]
    entities: list[str]
    functions: list[str]
    heads: Ints
    starts: Ints
    ends: Ints

    def within(self, span: Span) -> range:
        """The tokens that a span touches, and at least one."""
        first = min(int(np.searchsorted(self.ends, span[0], "right")), len(self.forms) - 1)
        return range(first, max(int(np.searchsorted(self.starts, span[1])), first + 1))


@cache
def load_pipeline(name: str) -> Any:
    import spacy

    try:
        return spacy.load(name, exclude=["lemmatizer"])
    except OSError:
        raise ModelError(
            f"the spaCy pipeline {name} is not installed. Run: python -m spacy download {name}"
        ) from None


def tag(text: str, pipeline: str) -> Tagged:
    """Training reads the same documents in every epoch, so short ones are remembered."""
    return (_tag if len(text) <= _LONGEST_REMEMBERED else _tag.__wrapped__)(text, pipeline)


@lru_cache(maxsize=_REMEMBERED_TEXTS)
def _tag(text: str, pipeline: str) -> Tagged:
    plain = re.sub(r"\s", " ", text.encode("utf-8", "replace").decode())
    pieces = [match for span in find_paragraphs(text) for match in _PIECE.finditer(plain, *span)]
    rows: list[tuple[Any, ...]] = []
    for piece, parsed in zip(
        pieces, load_pipeline(pipeline).pipe((p[0] for p in pieces), batch_size=_PIECES_AT_ONCE), strict=True
    ):
        offset = piece.start()
        rows += [
            (t.text, t.tag_, t.ent_type_, t.dep_, offset + t.head.idx, offset + t.idx)
            for t in parsed
            if not t.is_space
        ]
    forms, tags, entities, functions, heads, starts = ([row[i] for row in rows] for i in range(6))
    places = np.array(starts, np.int64)
    ends = places + np.array([len(form) for form in forms], np.int64)
    head_tokens = np.searchsorted(places, heads).clip(max=len(places) - 1)
    return Tagged(forms, tags, entities, functions, head_tokens, places, ends)
