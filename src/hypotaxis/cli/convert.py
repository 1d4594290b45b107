from pathlib import Path
from typing import Annotated

from typer import Option

from hypotaxis.cli import options as o


def convert(
    inputs: o.Inputs = None,
    to: o.To = None,
    output: o.Out = None,
    split: o.Split = None,
    from_chain: Annotated[
        bool, Option("--from-chain", help="The input's arcs are in the chain scheme.")
    ] = False,
    binarize: Annotated[bool, Option("--binarize", help="Give every node two children.")] = False,
    dependencies: o.Dependencies = "li",
    *,
    reading: o.Reading,
) -> None:
    """Write annotated files in another format, without a model."""
    from hypotaxis.api.output import output_format
    from hypotaxis.cli.job import Job
    from hypotaxis.document import conversions

    format = output_format(to, Path(output) if output else None)
    job = Job(inputs, reading, split=split)
    documents = job.documents()
    if from_chain:
        documents = map(conversions.from_chain, documents)
    if binarize:
        documents = map(conversions.binarize, documents)
    job.write((conversions.to_dependencies(document, dependencies) for document in documents), format, output)
