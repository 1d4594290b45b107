"""The rows of `stats` for a terminal, and as a page with charts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from hypotaxis.markup import legal_xml, printable
from hypotaxis.uses.tables import Row
from hypotaxis.views.page import templates

_TITLES = {"tree": "Tree relations", "relations": "PDTB-style relations"}
_ENOUGH = 10


def _groups(rows: Sequence[Row]) -> list[Row]:
    """One row for each group, for the figures that all its rows share."""
    return list({row["group"]: row for row in rows}.values())


def _charts(rows: Sequence[Row]) -> dict[str, dict[str, list[Row]]]:
    """For each layer and label, the rows of its groups."""
    charts: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        charts[row["layer"]][row["label"]].append(row)
    return charts


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:,.1f}"


def _interval(row: Row) -> str:
    return "" if row["low"] is None else f"{_number(row['low'])}–{_number(row['high'])}"


def stats_lines(rows: Sequence[Row]) -> Iterator[str]:
    groups = _groups(rows)
    facts = ("documents", "words", "units_per_sentence", "tree_depth")
    header = ["Group", *(name.replace("_", " ").capitalize() for name in facts)]
    yield from _aligned([header, *([row["group"], *(_number(row[x]) for x in facts)] for row in groups)], 1)
    names = 1 + (len(groups) > 1)
    for layer, labels in _charts(rows).items():
        types = ("explicit", "implicit") if layer == "relations" else ()
        header = [_TITLES[layer], "Group"][:names]
        table = [[*header, "Count", "Per 1,000", "95% interval", *map(str.title, types)]]
        for label, members in labels.items():
            table += [
                ["" if place else label, row["group"]][:names]
                + [_number(row["count"]), _number(row["per_1000_words"]), _interval(row)]
                + [_number(row[kind]) for kind in types]
                for place, row in enumerate(members)
            ]
        yield "\n"
        yield from _aligned(table, names)
    if caution := _caution(groups):
        yield f"\n{caution}\n"


def _caution(groups: Sequence[Row]) -> str:
    is_thin = any(1 < row["documents"] < _ENOUGH for row in groups)
    return f"With fewer than {_ENOUGH} documents in a group, its intervals are too narrow." * is_thin


def _aligned(table: list[list[str]], names: int) -> Iterator[str]:
    """The first `names` columns are set to the left. A column with only its header is left out."""
    columns = [list(map(printable, column)) for column in zip(*table, strict=True) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in columns]
    for cells in zip(*columns, strict=True):
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        pairs = enumerate(zip(cells, gaps, strict=True))
        yield "  ".join(cell + gap if i < names else gap + cell for i, (cell, gap) in pairs).rstrip() + "\n"


def stats_page(rows: Sequence[Row]) -> str:
    groups = _groups(rows)
    page = (
        templates()
        .get_template("stats.html")
        .render(
            groups=groups,
            colours={row["group"]: index for index, row in enumerate(groups)},
            charts=_charts(rows),
            longest=max((max(row["per_1000_words"], row["high"] or 0) for row in rows), default=0) or 1,
            titles=_TITLES,
            caution=_caution(groups),
            number=_number,
            interval=_interval,
        )
    )
    return legal_xml(page, "stats")
