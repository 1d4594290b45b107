"""What the `dir` column says of Arg1 and Arg2, which differs among the PDTB-style corpora.

In the PDTB it follows the sense: the arrow leaves the argument that is the cause, the earlier event or the
one that the sense names. In TED-MDB it leaves Arg2. In GDTB it only repeats whether the sense names Arg1.
"""

import re

from hypotaxis.formats.disrpt.rows import Row

BY_SENSE, BY_ARGUMENT = "dir follows the sense", "dir leaves Arg2"

_LEAVES_ARG1 = re.compile(r"arg1-as-|\.(neg)?result|\.precedence", re.IGNORECASE)
_LEAVES_ARG2 = re.compile(r"arg2-as-|\.reason|\.succession", re.IGNORECASE)


def direction(sense: str, is_arg1_first: bool) -> str:
    return "1>2" if bool(_LEAVES_ARG1.search(sense)) == is_arg1_first else "1<2"


def is_arg1_first(row: Row, convention: str) -> bool | None:
    """None, if the row does not say."""
    sense, arrow = _sense(row), row.cells.get("dir")
    if sense is None or arrow not in ("1>2", "1<2"):
        return None
    if convention == BY_SENSE and (
        _is_spelt_as_ours(row) or _LEAVES_ARG1.search(sense) or _LEAVES_ARG2.search(sense)
    ):
        return direction(sense, True) == arrow
    return False if arrow == "1>2" else None


def conventions(rows: list[tuple[Row, bool]]) -> list[str]:
    """The one that agrees best with the text, whose guess at whether Arg1 is first comes with each row."""
    may_be_ours = all(_is_spelt_as_ours(row) for row, _ in rows)
    if not may_be_ours and all(
        (row.cells.get("dir") == "1>2") == ("arg1-as-" in (_sense(row) or "").lower()) for row, _ in rows
    ):
        return []
    by_sense, by_argument = (
        sum(is_arg1_first(row, convention) not in (guess, None) for row, guess in rows)
        for convention in (BY_SENSE, BY_ARGUMENT)
    )
    # A few rows cannot outvote the way that we write.
    return [BY_SENSE if by_sense <= by_argument + may_be_ours * max(2, len(rows) // 20) else BY_ARGUMENT]


def _sense(row: Row) -> str | None:
    """Of two senses, the direction goes with the one that became the label."""
    senses = row.source_labels
    return next((s for s in senses if s.lower().startswith(row.label.lower())), senses[0] if senses else None)


def _is_spelt_as_ours(row: Row) -> bool:
    return "." not in (sense := _sense(row) or "") or not sense.islower()
