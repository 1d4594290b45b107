from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from hypotaxis.cli import options as o
from hypotaxis.errors import UsageError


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
    onto: Annotated[
        Path | None,
        Option(metavar="PATH", help="Put the input's trees back onto these documents, which they came from."),
    ] = None,
    with_rest: Annotated[
        bool, Option("--all", help="With --onto, also write the documents that were not corrected.")
    ] = False,
    *,
    reading: o.Reading,
) -> None:
    """Write annotated files in another format, without a model."""
    from hypotaxis.api.io import documents_at
    from hypotaxis.api.output import output_format
    from hypotaxis.api.pairing import corrected_documents
    from hypotaxis.cli.job import Job
    from hypotaxis.document import conversions

    if with_rest and not onto:
        raise UsageError("--all writes every document of --onto. Name those with --onto.")
    format = output_format(to, Path(output) if output else None)
    job = Job(inputs, reading, split=split, also_reads=onto)
    documents = job.documents()
    if from_chain:
        documents = map(conversions.from_chain, documents)
    if onto:
        originals = partial(documents_at, onto, o.Reading(), None)
        corrected = dict(corrected_documents(documents, originals(), job.failures))
        documents = iter(corrected.values())
        if with_rest:
            documents = (corrected.get(position, old) for position, old in enumerate(originals()))
    if binarize:
        documents = map(conversions.binarize, documents)
    job.write((conversions.to_dependencies(document, dependencies) for document in documents), format, output)
