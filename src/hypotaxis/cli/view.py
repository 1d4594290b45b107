from pathlib import Path
from typing import Annotated

from typer import Option

from hypotaxis.cli import options as o
from hypotaxis.errors import UsageError


def view(
    inputs: o.Inputs = None,
    output: Annotated[
        str | None,
        Option(
            "-o",
            "--output",
            metavar="FILE.html",
            help="Or FILE.svg. Without it, a terminal opens a browser, and a pipe gets the page.",
        ),
    ] = None,
    gold: Annotated[
        Path | None,
        Option(metavar="PATH", help="Show these trees beside the inputs', and mark the differences."),
    ] = None,
    split: o.Split = None,
    *,
    parsing: o.Parsing,
    reading: o.Reading,
) -> None:
    """Make one HTML page that shows texts' structure. Inputs without a tree are parsed first."""
    import sys
    import tempfile
    import webbrowser

    from hypotaxis.api.io import documents_at
    from hypotaxis.cli.job import Job
    from hypotaxis.formats.registry import FORMATS
    from hypotaxis.views.page import html_page

    is_svg = _wants_svg(output, gold)
    job = Job(inputs, reading, parsing, split, also_reads=gold)
    if is_svg:
        job.write(job.with_trees(), FORMATS["svg"], output)
        return
    gold_reading = o.Reading(encoding=reading.encoding)
    references = list(documents_at(gold, gold_reading, split, as_gold=True)) if gold else None
    page = html_page(list(job.with_trees()), references, job.failures)
    pages = [page] if page else []
    if output or not pages or not sys.stdout.isatty():
        job.print(iter(pages), output)
        return
    path = Path(tempfile.mkdtemp(prefix="hypotaxis-"), "view.html")
    print(f"The page is {path}", file=sys.stderr)
    try:
        job.print(iter(pages), str(path))
    finally:
        webbrowser.open(path.as_uri())


def _wants_svg(output: str | None, gold: Path | None) -> bool:
    """An extension that means neither a page nor a diagram is refused."""
    import mimetypes

    from hypotaxis.formats.registry import format_of

    path = Path(output or "")
    format, (media_type, _) = format_of(path), mimetypes.guess_type(path.name)
    kind = format.name if format else media_type or "html"
    if kind == "svg" and gold:
        raise UsageError(f"{output}: a diagram holds one tree. Name a .html file, or drop --gold.")
    if kind != "svg" and "html" not in kind:
        raise UsageError(
            f"{output}: view writes pages and diagrams. Name a .html or .svg file, or use parse or convert."
        )
    return kind == "svg"
