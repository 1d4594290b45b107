from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hypotaxis.cli import options as o
from hypotaxis.document import Document
from hypotaxis.document.labels import scheme_named
from hypotaxis.errors import UsageError
from hypotaxis.progress import Report


def evaluate(
    gold: o.Gold,
    predicted: Annotated[
        Path | None, Argument(metavar="[PREDICTED]", help="A parser's output; or use --model.")
    ] = None,
    split: o.Split = None,
    keep: o.Keep = None,
    as_json: o.AsJson = False,
    by: Annotated[
        list[str] | None,
        Option(
            metavar="KEY", help="Break down by relation, length, confidence, or a meta key such as genre."
        ),
    ] = None,
    confusion: Annotated[bool, Option("--confusion", help="Add confusion matrices.")] = False,
    agreement: Annotated[
        bool,
        Option("--agreement", help="Add Cohen's kappa for boundaries, and for the labels of shared arcs."),
    ] = False,
    parseval: o.Parseval = "original",
    average: o.Average = "micro",
    labels: o.Labels = "coarse",
    dependencies: o.Dependencies = "li",
    level: o.Level = 1,
    classes: o.Classes = "all",
    pdtb_split: o.PdtbSplit = "ji",
    *,
    parsing: o.Parsing,
    reading: o.Reading,
) -> None:
    """Score a parser's output, or a model, against gold annotation."""
    from hypotaxis import evaluation
    from hypotaxis.cli.job import Job
    from hypotaxis.cli.scoring import Sides, print_scores

    if (predicted is None) == (not parsing.models):
        raise UsageError("give either PREDICTED or --model, such as --model default.")
    if keep and predicted:
        raise UsageError("--keep says what a model is given. Use it with --model, not with PREDICTED.")
    sides = Sides(gold, reading, split, pdtb_split)
    if parsing.scheme:
        # A tree's file does not say whose labels it has.
        sides.gold = [replace(document, scheme=scheme_named(parsing.scheme)) for document in sides.gold]
    if predicted:
        parses = sides.predicted(predicted)
    else:
        job = Job([], reading, parsing)

        def parse(text: Document, report: Report) -> Document:
            scheme = text.scheme if text.scheme in job.parser.schemes else None
            return job.parser.parse(text, keep=keep, scheme=scheme, progress=report)

        parses = list(job.each(parse, sides.gold))
        job.failures.finish()
    scores = evaluation.evaluate(
        sides.gold,
        parses,
        by=by or (),
        confusion=confusion,
        agreement=agreement,
        parseval=parseval,
        average=average,
        labels=labels,
        dependencies=dependencies,
        level=level,
        classes=classes,
    )
    print_scores(scores, as_json)
