"""A text's distinct words, as evidence of what its passages are about."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from hypotaxis.document.language import ENGLISH, Language
from hypotaxis.text.words import Flags, Ints


@cache
def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def is_content_word(form: str, language: Language = ENGLISH) -> bool:
    """The form must be in lower case."""
    stem, apostrophe, ending = form.replace("’", "'").partition("'")
    return (
        len(stem) > 1
        and stem[0].isalpha()
        and stem not in _word_set(language.function_words)
        and not (apostrophe and ending == "t")
    )


@dataclass(frozen=True)
class Vocabulary:
    types: Ints
    """For each word of the text, its index among the distinct ones."""
    first_uses: Ints
    is_content: Flags

    @classmethod
    def of(cls, forms: list[str], language: Language) -> "Vocabulary":
        index_of: dict[str, int] = {}
        types = np.array([index_of.setdefault(form.lower(), len(index_of)) for form in forms])
        return cls(
            types,
            np.unique(types, return_index=True)[1],
            np.array([is_content_word(f, language) for f in index_of]),
        )
