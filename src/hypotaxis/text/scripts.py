"""Scripts that put no spaces between words: where their words are taken to lie, and how their units join."""

from collections.abc import Iterable
from itertools import pairwise

import regex

from hypotaxis.document import Span, spans

_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_SOUTH_EAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
UNSPACED = f"[{_CJK}{_SOUTH_EAST_ASIAN}]"
_UNSPACED, _LETTER = regex.compile(UNSPACED), regex.compile(r"\X")
_CHARACTER = regex.compile(f"[{_CJK}]")
# With the full-width marks, which hold their own space.
_TIGHT = regex.compile(f"[{_CJK}\u3001-\u303f\uff01-\uff20]")
_SPACED_CHARACTERS = regex.compile(f"[{_CJK}] (?=[{_CJK}])")
# Python counts U+001C to U+001F as white space, and Unicode does not.
_COUNTED_WORD = regex.compile(
    rf"[\p{{Ps}}\p{{Pi}}]*+(?:[{_CJK}]\p{{M}}*|(?:[{_SOUTH_EAST_ASIAN}]\p{{M}}*+){{1,4}})"
    rf"[\p{{P}}--[\p{{Ps}}\p{{Pi}}]]*|[^\s\x1c-\x1f{_CJK}{_SOUTH_EAST_ASIAN}]+",
    regex.V1,
)


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED.match(word))


def is_character(word: str) -> bool:
    """Whether it is one Chinese or Japanese character."""
    return bool(_CHARACTER.fullmatch(word))


def character_starts(run: str) -> list[int]:
    return [character.start() for character in _CHARACTER.finditer(run)]


def letter_starts(run: str) -> list[int]:
    """A letter keeps its vowel signs and tone marks."""
    return [letter.start() for letter in _LETTER.finditer(run)]


def _has_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_UNSPACED.search(text))


def counted_words(text: str) -> tuple[Span, ...]:
    """What limits count: runs between spaces, each Chinese or Japanese character, and every four letters
    of Thai and its like."""
    if _has_unspaced(text):
        return tuple(word.span() for word in _COUNTED_WORD.finditer(text))
    return spans.split_at_spaces(text)


def count_words(text: str) -> int:
    return len(counted_words(text) if _has_unspaced(text) else text.split())


def space_between(before: str, after: str) -> str:
    """Chinese and Japanese have none."""
    return "" if _TIGHT.match(before[-1:]) or _TIGHT.match(after[:1]) else " "


def join_units(units: Iterable[str]) -> tuple[str, list[Span]]:
    """One text of a tree's units, and where each lies in it.

    Tokenised Chinese stays spaced throughout, and so does a text that only quotes some.
    """
    units = list(units)
    text, places = spans.join(units)
    if not _has_unspaced(text) or len(_CHARACTER.findall(text)) <= len(text.split()):
        return text, places
    if 2 * sum(bool(_SPACED_CHARACTERS.search(unit)) for unit in units) >= len(units):
        return text, places
    spaced = [unit + space_between(unit, following) for unit, following in pairwise([*units, ""])]
    spaced[-1] = units[-1]
    text, places = spans.join(spaced, "")
    return text, [(start, start + len(unit)) for (start, _), unit in zip(places, units, strict=True)]
