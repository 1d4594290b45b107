"""What the benchmarks share: their arguments, tables, and writing results into the docs."""

import argparse
import re
import statistics
import sys
from itertools import starmap
from pathlib import Path

from hypotaxis import Document, Edu
from hypotaxis.files import read_text, write_text

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
SHORT = "The orchard lost half its crop. A late frost hit the blossom.\n\nAs a result, cider will cost more."
TREE_COLUMNS = ("Segmentation", "Span", "Nuclearity", "Relation", "Full", "UAS", "LAS")


def arguments(description, *corpora):
    cli = argparse.ArgumentParser(description=description)
    for name in corpora:
        cli.add_argument(f"--{name}", type=Path, metavar="PATH", required=len(corpora) == 1)
    cli.add_argument("--docs", action="store_true", help="also put the results in the docs")
    return cli


def log(line):
    print(line, file=sys.stderr, flush=True)


def mean_and_spread(values):
    values = list(values)
    spread = f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else ""
    return f"{statistics.fmean(values):.1f}{spread}"


def table(header, rows):
    def line(cells):
        texts = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
        return "| " + " | ".join(text.replace("|", "\\|") for text in texts) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


def tree_row(name, scores):
    return [name, scores["segmentation"]["f1"], *scores["parseval"].values(), *scores["attachment"].values()]


def attach_to_previous(documents, train):
    """The right-branching tree: each EDU is a satellite of the one before, with the commonest label."""
    label = statistics.mode(edu.relation for d in train for edu in d.edus if edu.nuclearity == "satellite")

    def arc(index, edu):
        return Edu(*edu.span, index - 1, label, "satellite", 0) if index else Edu(*edu.span, order=0)

    return [Document(d.text, d.id, d.scheme, edus=tuple(starmap(arc, enumerate(d.edus)))) for d in documents]


def publish(options, page, section, text):
    """Print a result and, with --docs, put it between its two markers in a docs page."""
    print(f"\n{text}\n")
    if options.docs:
        path = DOCS / page
        pattern = re.compile(rf"(<!-- {section} -->\n).*?(<!-- /{section} -->)", re.DOTALL)
        updated, found = pattern.subn(lambda match: f"{match[1]}{text}\n{match[2]}", read_text(path))
        write_text(
            path, updated if found else f"{updated}\n<!-- {section} -->\n{text}\n<!-- /{section} -->\n"
        )


def save_plot(options, name, draw, panels=1):
    """`draw` takes a list of axes. Without --docs, the picture goes under runs/."""
    import matplotlib

    matplotlib.use("Agg")
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(
        1, panels, figsize=(5.2 * panels, 3.6), layout="constrained", squeeze=False
    )
    draw(list(axes[0]))
    folder = DOCS / "images" if options.docs else ROOT / "runs"
    folder.mkdir(exist_ok=True)
    figure.savefig(folder / name, dpi=110)
