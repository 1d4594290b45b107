"""Subword ids for words, and the windows in which an encoder reads them."""

import math
import unicodedata
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from hypotaxis.text.scripts import is_unspaced, letter_starts
from hypotaxis.text.words import Ints, Words

# Beyond this a word is a URL or a blob, and the rest of it says nothing about discourse.
_MAX_WORD_CHARACTERS = 40
_MAX_WORD_SUBWORDS = 8
_MAX_REMEMBERED_WORDS = 30_000
_PLAIN_QUOTES = str.maketrans("’‘“”„«»", '\'\'"""""')


@dataclass(frozen=True, slots=True)
class SpecialIds:
    opening: int
    separator: int
    unknown: int


@dataclass(frozen=True, slots=True)
class Subwords:
    ids: Ints
    firsts: Ints
    """The position in `ids` of each word's first subword."""
    ends: Ints


class SubwordEncoder:
    """Encodes word by word, so that offsets never depend on what a tokenizer normalises."""

    def __init__(self, tokenizer: Tokenizer, special: SpecialIds) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        self.special = special
        self._known: dict[tuple[str, bool], list[int]] = {}

    def encode(self, words: Words) -> Subwords:
        if len(self._known) > _MAX_REMEMBERED_WORDS:
            self._known = {}
        known = self._known
        ids: list[int] = []
        firsts, ends = [], []
        keys = zip(words.forms, words.spaced.tolist(), strict=True)
        for key, opens_block in zip(keys, words.opens_block.tolist(), strict=True):
            if key not in known:
                known[key] = self._encode_word(*key)
            if opens_block and ids:
                ids.append(self.special.separator)
            firsts.append(len(ids))
            ids += known[key]
            ends.append(len(ids))
        return Subwords(*(np.array(values, np.int64) for values in (ids, firsts, ends)))

    def word_starts(self, run: str) -> set[int]:
        """In an unspaced script, the subwords are the words."""
        offsets = self.tokenizer.encode(run, add_special_tokens=False).offsets
        return {start for start, _ in offsets}.intersection(letter_starts(run))

    def _encode_word(self, form: str, spaced: bool) -> list[int]:
        # Alone, it would be read as the start of a text.
        if not spaced and is_unspaced(form) and (piece := self.tokenizer.token_to_id(form)) is not None:
            return [piece]
        form = form[:_MAX_WORD_CHARACTERS].encode("utf-8", "replace").decode()
        form = unicodedata.normalize("NFKC", form).translate(_PLAIN_QUOTES)
        ids: list[int] = self.tokenizer.encode(" " * spaced + form, add_special_tokens=False).ids
        # SentencePiece gives a bare word-start mark before some symbols.
        if len(ids) > 1 and self.tokenizer.id_to_token(ids[0]) == "▁":
            ids = ids[1:]
        return ids[:_MAX_WORD_SUBWORDS] or [self.special.unknown]

    def framed(self, ids: Ints) -> Ints:
        return np.concatenate([[self.special.opening], ids, [self.special.separator]])


@dataclass(frozen=True, slots=True)
class Window:
    """The encoder reads `start` to `end`, and its states count for `keep_start` to `keep_end`."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def cover(length: int, size: int, margin: int) -> list[Window]:
    """The fewest windows of at most `size`, all of one length, that overlap by two margins."""
    if length <= size:
        return [Window(0, length, 0, length)]
    count = math.ceil((length - 2 * margin) / (size - 2 * margin))
    size = math.ceil((length - 2 * margin) / count) + 2 * margin
    starts = [index * (length - size) // (count - 1) for index in range(count)]
    seams = [0, *((a + size + b) // 2 for a, b in zip(starts, starts[1:], strict=False)), length]
    return [Window(start, start + size, *seams[i : i + 2]) for i, start in enumerate(starts)]
