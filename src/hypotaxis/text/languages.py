"""Which language a text is in."""

from functools import lru_cache

import regex

from hypotaxis.document import Document
from hypotaxis.document.language import ENGLISH, language_rules, primary_tag

_SAMPLE = 4000
_WORD = regex.compile(r"[\p{L}\p{M}]+")
# English prose has about 45% function words. Lists and headlines have none, and so say nothing.
_SURELY_ENGLISH, _LEAST_SHARE, _FEWEST_WORDS = 0.25, 0.25, 3
_SHORTEST_IDENTIFIED = 12


@lru_cache(maxsize=256)
def function_words(tag: str) -> frozenset[str]:
    """In lower case: those of the language's own file, or else the Stopwords ISO collection's."""
    if own := language_rules(tag).function_words:
        return frozenset(own.split())
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(primary_tag(tag)))


def other_than_english(text: str) -> str | None:
    """A rough guess, by script and function words, for where no identifier is installed."""
    sample = text[:_SAMPLE]
    words, english = _WORD.findall(sample), function_words(ENGLISH.tag)
    in_english = sum(word.lower() in english for word in words)
    is_latin = 2 * len(regex.findall(r"\p{Latin}", sample)) >= sum(map(len, words))
    if is_latin and in_english >= _SURELY_ENGLISH * len(words):
        return None
    import stopwordsiso

    # Units of measure are some language's function words. So are parts of names, but for their capitals.
    foreign = [word for word in words if word not in english and not (word.isascii() and len(word) == 1)]
    found = {tag: [w for w in foreign if w in function_words(tag)] for tag in sorted(stopwordsiso.langs())}
    best = max(found, key=lambda tag: len(found[tag]))
    is_clear = len(found[best]) >= max(_LEAST_SHARE * len(words), 2 * in_english)
    return best if is_clear and len(set(found[best])) >= _FEWEST_WORDS else None if is_latin else "und"


def likely_language(document: Document) -> str:
    return document.language or other_than_english(document.text) or ENGLISH.tag


def identified(text: str) -> str | None:
    """It needs the `accurate` extra. A few letters tell too little."""
    import py3langid

    sample = text[:_SAMPLE].encode("utf-8", "replace").decode()
    if sum(map(str.isalpha, sample)) < _SHORTEST_IDENTIFIED:
        return None
    return str(py3langid.classify(sample)[0])
