import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hypotaxis.cli import options as o
from hypotaxis.errors import require_extra


def train(
    recipe: Annotated[
        str,
        Argument(help="A TOML file, a bundled model's name, jia2018/NAME or dai2018/NAME."),
    ],
    corpus: Annotated[
        Path, Option(metavar="PATH", help="GUM, SciDTB, RST-DT, the PDTB, or a folder of annotated files.")
    ],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The model folder to make.")],
    seed: Annotated[int | None, Option(metavar="N", min=0)] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a key of the recipe.")
    ] = None,
    threads: o.Threads = None,
    *,
    reading: o.Reading,
) -> None:
    """Train a model. If the run is cut off, the same command resumes it."""
    from hypotaxis.recipes import load_recipe
    from hypotaxis.registry import SYSTEMS
    from hypotaxis.training.corpora import open_corpora

    chosen = load_recipe(recipe, [*(settings or ()), *([] if seed is None else [f"seed={seed}"])])
    data = open_corpora(chosen, corpus, reading)
    require_extra(*SYSTEMS[chosen.system].training_needs)

    import torch

    from hypotaxis.training import run
    from hypotaxis.training.card import headline_figures

    torch.set_num_threads(threads or torch.get_num_threads())
    scores = run.train(chosen, data, output, lambda line: print(line, file=sys.stderr, flush=True))
    print(f"{output} is ready for --model. Its dev scores:")
    for setting, name, value in headline_figures(scores):
        print(f"  {setting}, {name}: {value:.1f}")
