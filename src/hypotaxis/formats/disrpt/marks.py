"""The marks in the last column of `conllu` and `tok`, as the years of the task spell them."""

import re
from collections.abc import Iterable

START, NO_START, BEGIN, INSIDE, OUTSIDE = "start", "no start", "begin", "inside", "outside"
UNIT_ROLES, CONNECTIVE_ROLES = (START, NO_START), (BEGIN, INSIDE, OUTSIDE)

_SPELLINGS = {
    2023: {START: "BeginSeg=Yes", BEGIN: "Seg=B-Conn", INSIDE: "Seg=I-Conn"},
    2025: {
        START: "Seg=B-seg",
        NO_START: "Seg=O",
        BEGIN: "Conn=B-conn",
        INSIDE: "Conn=I-conn",
        OUTSIDE: "Conn=O",
    },
}
_ROLES = {mark.lower(): role for marks in _SPELLINGS.values() for role, mark in marks.items()}
_MARK = re.compile(rf"[\t|] *({'|'.join(_ROLES)}) *(?=[|\t\r\n]|$)", re.IGNORECASE)


def role_of(item: str) -> str | None:
    return _ROLES.get(item.strip().lower())


def used_in(source: str) -> tuple[str, ...]:
    return tuple(sorted(set(_MARK.findall(source))))


def spellings(year: int | None, used: Iterable[str] = ()) -> dict[str, str]:
    """The mark of each role. Without a year, they are those that the input used, and else the latest."""
    if year:
        return _SPELLINGS[year]
    given = {role: mark for mark in used if (role := role_of(mark))}
    if BEGIN in given:
        given.setdefault(INSIDE, re.sub("(?i)=B", "=I", given[BEGIN]))
    chosen: dict[str, str] = {}
    for roles in (UNIT_ROLES, CONNECTIVE_ROLES):
        source = given if roles[0] in given else _SPELLINGS[2025]
        chosen |= {role: source[role] for role in roles if role in source}
    return chosen
