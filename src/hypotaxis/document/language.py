"""The rules that depend on a language. A model's folder holds a copy of those that it learnt with."""

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

_PACKAGED = Path(__file__).with_name("languages")
_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,8}){0,6}")
MANY_LANGUAGES = "mul"
"""The tag of a model that learnt from several."""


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
    personal_words: str = ""
    """Those of talk between people, which summaries seldom keep."""
    subordinators: str = ""
    """A clause that opens with one cannot stand alone."""
    paired_connectives: tuple[PairedConnective, ...] = ()


def primary_tag(tag: str) -> str:
    return tag.partition("-")[0].lower()


def as_tag(written: str) -> str | None:
    """A BCP 47 tag in its usual case, or None if it is not one. `pt_BR` is taken for `pt-BR`."""
    first, *rest = written.strip().replace("_", "-").lower().split("-")
    if not (_TAG.fullmatch("-".join([first, *rest]))):
        return None
    return "-".join([first, *({2: part.upper(), 4: part.title()}.get(len(part), part) for part in rest)])


@lru_cache(maxsize=256)
def language_rules(tag: str) -> Language:
    """A language without a file of its own has only the common punctuation."""
    files = {path.stem: path for path in _PACKAGED.glob("*.toml")}
    values: dict[str, Any] = {}
    for name in ("und", primary_tag(tag)):
        values |= tomllib.loads(files[name].read_text(encoding="utf-8")) if name in files else {}
    pairs = values.pop("paired_connectives", ())
    paired = tuple(PairedConnective(**pair | {"firsts": tuple(pair["firsts"])}) for pair in pairs)
    return Language(**values | {"tag": tag}, paired_connectives=paired)


ENGLISH = language_rules("en")
