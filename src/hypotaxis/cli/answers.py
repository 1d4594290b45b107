"""The three commands that answer questions about texts."""

import shutil
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from hypotaxis.cli import options as o
from hypotaxis.errors import UsageError, warn

if TYPE_CHECKING:
    from hypotaxis.cli.job import Job
    from hypotaxis.document import Document

File = Annotated[
    str | None, Option("-o", "--output", metavar="FILE", help="Without --to, its extension gives the format.")
]
Layer = Literal["tree", "relations"]
_FORMATS = {".txt": "text", ".md": "markdown", ".jsonl": "json", ".htm": "html"}
_UNSEEN_WIDTH = 160


def outline(
    inputs: o.Inputs = None,
    depth: Annotated[
        int, Option(metavar="N", min=0, help="0 is the central claim alone. Each step opens more.")
    ] = 1,
    to: Annotated[Literal["text", "markdown", "json"] | None, Option(help="The output's format.")] = None,
    output: File = None,
    split: o.Split = None,
    *,
    parsing: o.Parsing,
    reading: o.Reading,
) -> None:
    """Show each text's central claim, and how the main sentence of each part serves it."""
    from hypotaxis.cli.job import Job
    from hypotaxis.formats.json_text import dump_json
    from hypotaxis.uses.outline import find_outline
    from hypotaxis.views.outline_text import outline_lines, outline_markdown

    format, width = to or _format_of(output, "text", "markdown", "json"), _terminal_width(output)
    job = Job(inputs, reading, parsing, split)

    def pieces() -> Iterator[str]:
        for number, document in enumerate(job.with_trees()):
            found = find_outline(document, depth)
            if format == "json":
                yield dump_json(found.to_dict()) + "\n"
            else:
                lines = outline_lines(found, width) if format == "text" else outline_markdown(found)
                yield "\n" * bool(number) + "".join(lines)

    job.print(pieces(), output)


def find(
    inputs: o.Inputs = None,
    layer: Annotated[
        Layer | None, Option(help="tree, unless a sense, --type or --connective implies relations.")
    ] = None,
    label: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A label or class, such as causal or Contingency.Cause. Repeatable."),
    ] = None,
    type: Annotated[
        str | None, Option("--type", metavar="TYPE", help="A relation's type, such as explicit or implicit.")
    ] = None,
    connective: Annotated[
        str | None, Option(metavar="WORD", help="Such as because, or 'as a result'.")
    ] = None,
    min_confidence: Annotated[float, Option(metavar="P", help="From 0 to 1.")] = 0,
    to: Annotated[
        Literal["text", "csv", "tsv", "json"] | None, Option(help="text is a concordance, and the default.")
    ] = None,
    output: File = None,
    split: o.Split = None,
    *,
    parsing: o.Parsing,
    reading: o.Reading,
) -> None:
    """List the tree arcs or relations that match, with their text and context."""
    from hypotaxis.cli.job import Job
    from hypotaxis.uses.matches import make_query, search
    from hypotaxis.uses.tables import Row, table_text
    from hypotaxis.views.concordance import concordance

    format = to or _format_of(output, "text", "csv", "tsv", "json")
    query = make_query(layer, label or (), type, connective, min_confidence)
    job = Job(inputs, reading, parsing, split)

    def rows() -> Iterator[Row]:
        row = None
        for row in search(_documents(job, query.layer), query):
            yield row
        if row is None:
            is_unpredicted = query.type in ("altlex", "altlexc")
            warn("nothing matched." + " The parser never predicts this type." * is_unpredicted)

    if format == "text":
        job.print(chain(concordance(rows(), _terminal_width(output) or _UNSEEN_WIDTH), [""]), output)
    else:
        job.print(table_text(rows(), format, query.columns), output)


def stats(
    inputs: o.Inputs = None,
    by: Annotated[
        str | None, Option(metavar="KEY", help="Group by a key of meta, by folder or by id.")
    ] = None,
    layer: Annotated[
        Layer | None, Option(help="Count this layer alone, and predict it where an input lacks it.")
    ] = None,
    level: Annotated[
        int,
        Option(min=1, max=3, help="1 counts classes, 2 cuts senses to two levels, 3 counts whole labels."),
    ] = 3,
    to: Annotated[
        Literal["text", "csv", "tsv", "json", "html"] | None, Option(help="html is a page with charts.")
    ] = None,
    output: File = None,
    split: o.Split = None,
    *,
    parsing: o.Parsing,
    reading: o.Reading,
) -> None:
    """Count each relation, with its rate per 1,000 words and a bootstrap interval."""
    from hypotaxis.cli.job import Job
    from hypotaxis.uses.statistics import COLUMNS, count_labels
    from hypotaxis.uses.tables import table_text
    from hypotaxis.views.stats_report import stats_lines, stats_page

    format = to or _format_of(output, "text", "csv", "tsv", "json", "html")
    job = Job(inputs, reading, parsing, split)
    rows = count_labels(_documents(job, layer), by, layer, level)
    if not rows:
        warn("the input has no relations to count.")
    if format == "html":
        job.print(iter([stats_page(rows)]), output)
    else:
        job.print(
            chain(stats_lines(rows), [""]) if format == "text" else table_text(rows, format, COLUMNS), output
        )


def _documents(job: "Job", layer: Layer | None) -> Iterator["Document"]:
    """Where every input fails, the command stops before an empty table can replace an older one."""
    from hypotaxis.api.answers import ensure_layer

    document = None
    for document in job.each(lambda text, report: ensure_layer(text, layer, lambda: job.parser, report)):
        yield document
    if document is None:
        job.failures.finish()


def _format_of(output: str | None, *formats: str) -> str:
    suffix = Path(output or "").suffix.lower()
    format = _FORMATS.get(suffix, suffix[1:] or "text")
    if format not in formats:
        raise UsageError(f"{output}: this command cannot write {suffix} files. Use --to {'|'.join(formats)}.")
    return format


def _terminal_width(output: str | None) -> int | None:
    return shutil.get_terminal_size().columns if output in (None, "-") and sys.stdout.isatty() else None
