from pathlib import Path
from typing import Annotated

from typer import Option

from hypotaxis.cli import options as o


def view(
    inputs: o.Inputs = None,
    output: Annotated[
        str | None,
        Option(
            "-o",
            "--output",
            metavar="FILE.html",
            help="Without it, a terminal opens a browser, and a pipe gets the page.",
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
    from hypotaxis.views.page import html_page

    job = Job(inputs, reading, parsing, split, also_reads=gold)
    documents = list(job.with_trees())
    references = (
        None
        if gold is None
        else list(documents_at(gold, o.Reading(encoding=reading.encoding), split, as_gold=True))
    )
    pages = [html_page(documents, references)] if documents else []
    if output or not pages or not sys.stdout.isatty():
        job.print(iter(pages), output)
        return
    path = Path(tempfile.mkdtemp(prefix="hypotaxis-"), "view.html")
    print(f"The page is {path}", file=sys.stderr)
    try:
        job.print(iter(pages), str(path))
    finally:
        webbrowser.open(path.as_uri())
