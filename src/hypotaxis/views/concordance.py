"""Matches as a concordance: a line each, lined up where the later span begins."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len, set_cell_size

from hypotaxis.markup import printable
from hypotaxis.uses.tables import Row

_ID_WIDTH, _LABEL_WIDTH, _NARROWEST_SIDE = 12, 24, 18
_WIDEST_SPACE = 4


def concordance(rows: Iterable[Row], width: int) -> Iterator[str]:
    """The unit that bears a tree label is in [brackets], and a connective is in capitals."""
    side = max((width - _ID_WIDTH - _LABEL_WIDTH - 9) // 2, _NARROWEST_SIDE)
    for row in rows:
        left, right = _sides(row)
        chance = "" if row["confidence"] is None else f"{min(row['confidence'], 0.99):.0%}"
        label = row["label"].partition(".")[2] or row["label"]
        yield (
            f"{_fitted(row['id'], _ID_WIDTH, keep_end=True)} {_fitted(label, _LABEL_WIDTH)} {chance:>3} "
            f"{_fitted(left, side, keep_end=True, to_right=True)} │ {_fitted(right, side)}".rstrip()
            + "\n"
        )


def _sides(row: Row) -> tuple[str, str]:
    parts = {name: row[name] for name in ("arg1", "arg2") if row[name]}
    starts = {name: row[f"{name}_start"] for name in parts}
    if row["layer"] == "tree":
        parts["arg2"] = f"[{parts['arg2']}]"
    elif row["connective"]:
        is_written = row["connective_start"] is not None
        parts["connective"] = row["connective"].upper() if is_written else f"({row['connective']})"
        # A connective goes with Arg2, also where it stands inside it.
        starts["connective"] = starts.get("arg2", 0) - 0.5
    ordered = sorted(parts, key=starts.__getitem__)
    pivot = ordered.index("connective") if "connective" in parts else 1
    left, right = ([parts[name] for name in names] for names in (ordered[:pivot], ordered[pivot:]))
    return " ".join([row["before"] or "", *left, "…" * _is_far(row)]), " ".join([*right, row["after"] or ""])


def _is_far(row: Row) -> bool:
    """Whether other words lie between the two spans."""
    if not (row["arg1"] and row["arg2"]):
        return False
    gap = max(row["arg1_start"], row["arg2_start"]) - min(row["arg1_end"], row["arg2_end"])
    connective = "" if row["connective_start"] is None else row["connective"]
    return bool(gap > len(connective) + _WIDEST_SPACE)


def _fitted(text: str, width: int, *, keep_end: bool = False, to_right: bool = False) -> str:
    text, step = printable(text), -1 if keep_end else 1
    if cell_len(text) > width:
        return (set_cell_size(text[::step], width - 1) + "…")[::step]
    padding = " " * (width - cell_len(text))
    return padding + text if to_right else text + padding
