"""Joining lines. A hyphen at a line's end stays if it belongs to the word."""

import re
from collections.abc import Sequence

import regex

_BROKEN = re.compile(r"(?<![\w-])([\w-]*\w)[-\u2010\xad]$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\uff00-\uffef]")
_OPEN_COMPOUNDS = (
    "all",
    "anti",
    "cross",
    "full",
    "half",
    "high",
    "long",
    "low",
    "non",
    "self",
    "short",
    "well",
)
_CLOSED_COMPOUNDS = ("any", "every", "for", "out", "over", "some", "there", "under", "where", "with")


class Joiner:
    """With no dictionary, it goes by how the document spells its words elsewhere."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.words: set[str] = set()
        breaks = []
        for before, line in zip(["", *lines], lines, strict=False):
            words = _WORD.findall(line.lower())
            if (broken := _BROKEN.search(before[-60:])) and words:
                breaks.append(broken[1].lower() + words.pop(0))
            self.words.update(words[:-1] if _BROKEN.search(line[-60:]) else words)
        is_seen = any(word in self.words for word in breaks)
        self.hyphenates = is_seen or len(breaks) > 0.04 * len(lines)

    def ending(self, line: str, following: str) -> str:
        """The line as it stands before the next, with any space."""
        broken, rest = _BROKEN.search(line[-60:]), _WORD.match(following)
        if broken and rest:
            is_kept = line[-1] != "\xad" and self._is_compound(broken[1], rest[0])
            return line[:-1] + "-" * is_kept + " " * (is_kept and rest[0] in ("and", "or"))
        is_tight = line[-1] in "—–/_" and line[-2:-1].strip()
        return line if is_tight or (_UNSPACED.match(line[-1]) and _UNSPACED.match(following)) else line + " "

    def _is_compound(self, first: str, second: str) -> bool:
        if not (first[-1].isalpha() and second[0].isalpha()) or (first[-1].islower() and second[0].isupper()):
            return True
        first, second = first.lower(), second.lower()
        if f"{first}-{second}" in self.words or first + second in self.words:
            return f"{first}-{second}" in self.words
        last = first.rpartition("-")[2]
        are_words = last in self.words and second in self.words and min(len(last), len(second)) > 2
        are_words = (are_words and last not in _CLOSED_COMPOUNDS) or (last != first and second in self.words)
        is_open = first in _OPEN_COMPOUNDS and len(second) > 3
        return not self.hyphenates or are_words or is_open or "-" in second or second in ("and", "or")
