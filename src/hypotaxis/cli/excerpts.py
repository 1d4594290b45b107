"""The two commands that print parts of a text."""

from typing import Annotated

from typer import Option

from hypotaxis.cli import options as o

File = Annotated[str | None, Option("-o", "--output", metavar="FILE", help="Write the JSON lines here.")]


def chunk(
    inputs: o.Inputs = None,
    max_words: Annotated[
        int | None, Option(metavar="N", min=1, help="The limit, in words between spaces.")
    ] = None,
    max_chars: Annotated[int | None, Option(metavar="N", min=1, help="Or the limit in characters.")] = None,
    max_tokens: Annotated[
        int | None, Option(metavar="N", min=1, help="Or the limit in tokens, special ones included.")
    ] = None,
    tokenizer: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="What counts tokens: a Hugging Face model, or its tokenizer.json."),
    ] = None,
    overlap: Annotated[
        int,
        Option(metavar="N", min=0, help="Repeat up to this much of the chunk before, in the limit's units."),
    ] = 0,
    context: Annotated[
        bool, Option("--context", help="Add the headings above each chunk and the unit that it depends on.")
    ] = False,
    output: File = None,
    *,
    parsing: o.Parsing,
    reading: o.Reading,
) -> None:
    """Cut texts into chunks where their discourse is loosest. Prints a JSON object a line."""
    from hypotaxis.cli.job import Job
    from hypotaxis.errors import UsageError
    from hypotaxis.formats.json_text import dump_json
    from hypotaxis.uses.chunks import Limit, find_chunks

    if [max_words, max_chars, max_tokens].count(None) != 2 or (max_tokens is None) != (tokenizer is None):
        raise UsageError("give one limit: --max-words N, --max-chars N, or --max-tokens N with --tokenizer.")
    limit = Limit.from_options(max_words, max_chars, max_tokens, tokenizer, overlap)
    job = Job(inputs, reading, parsing)
    chunks = (part for document in job.with_trees() for part in find_chunks(document, limit, context=context))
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
