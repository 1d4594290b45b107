from pathlib import Path

from hypotaxis.cli import options as o


def parse(
    inputs: o.Inputs = None,
    to: o.To = None,
    output: o.Out = None,
    keep: o.Keep = None,
    units: o.Units = "edus",
    only: o.Only = None,
    split: o.Split = None,
    *,
    parsing: o.Parsing,
    reading: o.Reading,
) -> None:
    """Find the units, tree and relations of texts."""
    from hypotaxis.api.output import output_format
    from hypotaxis.cli.job import Job

    format = output_format(to, Path(output) if output else None)
    job = Job(inputs, reading, parsing, split)
    job.parser  # noqa: B018 (loaded once, before the threads that share it)
    parsed = job.each(
        lambda text, report: job.parser.parse(text, keep=keep, units=units, only=only, progress=report)
    )
    job.write(parsed, format, output)
