"""The two commands that print parts of a text."""

from typing import Annotated

from typer import Option

from hypotaxis.cli import options as o

File = Annotated[str | None, Option("-o", "--output", metavar="FILE", help="Write the JSON lines here.")]


def chunk(
    max_words: o.MaxWords,
    inputs: o.Inputs = None,
    context: Annotated[
        bool, Option("--context", help="Add the heading or central unit that each chunk depends on.")
    ] = False,
    output: File = None,
    *,
    parsing: o.Parsing,
    reading: o.Reading,
) -> None:
    """Cut texts into chunks where their discourse is loosest. Prints a JSON object a line."""
    from hypotaxis.cli.job import Job
    from hypotaxis.formats.json_text import dump_json
    from hypotaxis.uses.chunks import find_chunks

    job = Job(inputs, reading, parsing)
    chunks = (
        part for document in job.with_trees() for part in find_chunks(document, max_words, context=context)
    )
    job.print((dump_json(part.to_dict()) + "\n" for part in chunks), output)


def summarize(
    max_words: o.MaxWords,
    inputs: o.Inputs = None,
    output: File = None,
    *,
    parsing: o.Parsing,
    reading: o.Reading,
) -> None:
    """Extract each text's most central sentences. Prints a JSON object a line."""
    from hypotaxis.cli.job import Job
    from hypotaxis.formats.json_text import dump_json
    from hypotaxis.uses.summary import find_summary

    job = Job(inputs, reading, parsing)
    summaries = (find_summary(document, max_words) for document in job.with_trees())
    job.print((dump_json(summary.to_dict()) + "\n" for summary in summaries if summary), output)
