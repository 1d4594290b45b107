"""The rules that depend on a language. A model's folder holds a copy of those that it learnt with."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGED = Path(__file__).with_name("languages")


@dataclass(frozen=True)
class PairedConnective:
    second: str
    firsts: tuple[str, ...]
    first_half_leads: bool = False


@dataclass(frozen=True)
class Language:
    """`languages/und.toml` explains the marks."""

    tag: str
    stops: str
    trailing: str
    leading: str
    quotes: str
    opening_quotes: str
    straight_quotes: str
    before_quotes: str
    script: str = ""
    function_words: str = ""
    """In lower case, between spaces."""
    abbreviations: str = ""
    """Those that a number or a name may follow with no space. They are written like the function words."""
    paired_connectives: tuple[PairedConnective, ...] = ()


@cache
def language_rules(tag: str) -> Language:
    """A language without a file of its own has only the common punctuation."""
    files = {path.stem: path for path in _PACKAGED.glob("*.toml")}
    values: dict[str, Any] = {}
    for name in ("und", tag.partition("-")[0].lower()):
        values |= tomllib.loads(files[name].read_text(encoding="utf-8")) if name in files else {}
    pairs = values.pop("paired_connectives", ())
    paired = tuple(PairedConnective(**pair | {"firsts": tuple(pair["firsts"])}) for pair in pairs)
    return Language(**values | {"tag": tag}, paired_connectives=paired)


ENGLISH = language_rules("en")
