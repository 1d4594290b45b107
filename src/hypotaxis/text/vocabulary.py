"""A text's distinct words, as evidence of what its passages are about."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.text.languages import function_words
from hypotaxis.text.words import Flags, Ints


def is_content_word(form: str, language: str) -> bool:
    """The form must be in lower case."""
    stem, apostrophe, ending = form.replace("’", "'").partition("'")
    return (
        len(stem) > 1
        and stem[0].isalpha()
        and stem not in function_words(language)
        and not (apostrophe and ending == "t")
    )


@dataclass(frozen=True)
class Vocabulary:
    types: Ints
    """For each word of the text, its index among the distinct ones."""
    first_uses: Ints
    is_content: Flags

    @classmethod
    def of(cls, forms: list[str], language: str) -> "Vocabulary":
        index_of: dict[str, int] = {}
        types = np.array([index_of.setdefault(form.lower(), len(index_of)) for form in forms])
        return cls(
            types,
            np.unique(types, return_index=True)[1],
            np.array([is_content_word(f, language) for f in index_of]),
        )
