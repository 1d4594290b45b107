"""A text's distinct words, as evidence of what its passages are about."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.text.words import Flags, Ints

FUNCTION_WORDS = frozenset(
    """
    a about above after again against all almost also although always am among an and another any anything
    are around as at back be because been before being below between both but by can cannot could did do
    does doing done down during each either else even ever every few first for from further get go going
    gonna got had has have having he her here hers herself him himself his how however i if in into is it
    its itself just know last least less let like made make many may me mean might more most much must my
    myself never next no nor not nothing now of off often oh okay on once one only or other others our
    ours out over own per perhaps quite rather really right said same say says see several shall she
    should since so some something still such take than that the their them themselves then there
    therefore these they thing things think this those though three through thus to too two uh um under
    until up upon us very was way we well were what when where whether which while who whom whose why will
    with within without would yeah yes yet you your yourself
    """.split()  # noqa: SIM905
)


def is_content_word(form: str) -> bool:
    """The form must be in lower case."""
    stem, apostrophe, ending = form.replace("’", "'").partition("'")
    return (
        len(stem) > 1
        and stem[0].isalpha()
        and stem not in FUNCTION_WORDS
        and not (apostrophe and ending == "t")
    )


@dataclass(frozen=True)
class Vocabulary:
    types: Ints
    """For each word of the text, its index among the distinct ones."""
    first_uses: Ints
    is_content: Flags

    @classmethod
    def of(cls, forms: list[str]) -> "Vocabulary":
        index_of: dict[str, int] = {}
        types = np.array([index_of.setdefault(form.lower(), len(index_of)) for form in forms])
        return cls(
            types, np.unique(types, return_index=True)[1], np.array([is_content_word(f) for f in index_of])
        )
