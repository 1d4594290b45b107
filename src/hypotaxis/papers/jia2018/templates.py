"""Hashed feature templates for the linear parsers."""

import zlib
from collections.abc import Sequence

import numpy as np

from hypotaxis.papers.jia2018.edu_table import EduTable
from hypotaxis.text.units import bucket
from hypotaxis.text.words import Ints

ATTRIBUTES = (
    *("w1", "w2", "wz", "wy", "t1", "t2", "t3", "tz", "ty"),
    *("head", "headtag", "function", "verb", "length"),
    *(
        "insentence",
        "inparagraph",
        "intext",
        "sentenceleft",
        "paragraphleft",
        "textleft",
        "sentence",
        "sentencesleft",
    ),
)
"""Words and tags from the front (1, 2, 3) and the back (z, y), the syntactic head, and positions."""

_LENGTH_STEP = 3
_SALT_SHIFT, _FOLD_SHIFT = np.uint64(17), np.uint64(31)
_MIXERS = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0xD6E8FEB86659FD93], np.uint64
)


def syntactic_heads(table: EduTable) -> list[int]:
    """Each EDU's first token whose head lies outside it, or that is a root; punctuation aside."""
    heads, functions = table.tagged.heads.tolist(), table.tagged.functions
    return [
        next(
            (t for t in tokens if (heads[t] not in tokens or heads[t] == t) and functions[t] != "punct"),
            tokens[0],
        )
        for tokens in table.tokens
    ]


def attribute_table(table: EduTable) -> Ints:
    """A row of `ATTRIBUTES` for each EDU, then a row of -1 that stands for no EDU."""
    forms, tags = [form.lower() for form in table.tagged.forms], table.tagged.tags
    rows = []
    for tokens, head in zip(table.tokens, syntactic_heads(table), strict=True):
        first, second, third = (tokens[min(i, len(tokens) - 1)] for i in range(3))
        last, before_last = tokens[-1], tokens[max(len(tokens) - 2, 0)]
        verb = next((forms[t] for t in tokens if tags[t].startswith("V")), "")
        strings = [forms[t] for t in (first, second, last, before_last)]
        strings += [tags[t] for t in (first, second, third, last, before_last)]
        strings += [forms[head], tags[head], table.tagged.functions[head], verb]
        rows.append([zlib.crc32(string.encode()) for string in strings])
    lengths = np.array([len(tokens) for tokens in table.tokens]) // _LENGTH_STEP
    counts = [
        lengths,
        table.places(),
        table.places_from_end(),
        table.sentence,
        table.sentence[-1] - table.sentence,
    ]
    return np.vstack([np.hstack([rows, bucket(np.column_stack(counts))]), np.full(len(ATTRIBUTES), -1)])


class Templates:
    """Each template joins up to four atoms, written as `s0.w1 b0.w1 distance`."""

    def __init__(self, templates: Sequence[str], atoms: Sequence[str], bits: int) -> None:
        self.count = len(templates)
        # A template's hash is a weighted sum of its atoms, so all of them are one sparse product.
        self._columns = np.zeros((len(_MIXERS), self.count), np.int64)
        self._factors = np.zeros((len(_MIXERS), self.count), np.uint64)
        for index, template in enumerate(templates):
            for place, atom in enumerate(template.split()):
                self._columns[place, index], self._factors[place, index] = atoms.index(atom), _MIXERS[place]
        self._salts = (
            np.array([zlib.crc32(template.encode()) for template in templates], np.uint64) << _SALT_SHIFT
        )
        self._shift = np.uint64(64 - bits)

    def features(self, atoms: Ints) -> Ints:  # (rows, atoms) -> (rows, templates)
        values = atoms.view(np.uint64)
        hashes = self._salts + values[:, self._columns[0]] * self._factors[0]
        for columns, factors in zip(self._columns[1:], self._factors[1:], strict=True):
            hashes += values[:, columns] * factors
        hashes ^= hashes >> _FOLD_SHIFT
        return np.asarray((hashes * _MIXERS[0]) >> self._shift).view(np.int64)


def atoms_of(*units: str) -> list[str]:
    return [f"{unit}.{attribute}" for unit in units for attribute in ATTRIBUTES]


def each_unit(units: str, templates: str) -> list[str]:
    """Fill `@` in each comma-separated template with each unit's name."""
    return [
        template.strip().replace("@", unit) for unit in units.split() for template in templates.split(",")
    ]
