from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hypotaxis.cli import options as o


def compare(
    gold: o.Gold,
    first: Annotated[Path, Argument(metavar="PREDICTED_A")],
    second: Annotated[Path, Argument(metavar="PREDICTED_B")],
    split: o.Split = None,
    as_json: o.AsJson = False,
    trials: Annotated[
        int, Option(min=1, help="Shuffles for the test, and resamples for the interval.")
    ] = 2000,
    seed: Annotated[int, Option(min=0)] = 1,
    parseval: o.Parseval = "original",
    average: o.Average = "micro",
    labels: o.Labels = "coarse",
    dependencies: o.Dependencies = "li",
    level: o.Level = 1,
    classes: o.Classes = "all",
    pdtb_split: o.PdtbSplit = "ji",
    *,
    reading: o.Reading,
) -> None:
    """Test whether two parsers' scores differ. The difference is B minus A."""
    from hypotaxis import evaluation
    from hypotaxis.cli.scoring import Sides, print_scores

    sides = Sides(gold, reading, split, pdtb_split)
    scores = evaluation.compare(
        sides.gold,
        sides.predicted(first),
        sides.predicted(second),
        trials=trials,
        seed=seed,
        parseval=parseval,
        average=average,
        labels=labels,
        dependencies=dependencies,
        level=level,
        classes=classes,
    )
    print_scores(scores, as_json)
