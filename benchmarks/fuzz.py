"""Feeds damaged files to every reader under a cap on memory. Anything but our own error stops it."""

import argparse
import contextlib
import random
import resource
import sys
import tempfile
import time
import warnings
from pathlib import Path

from common import ROOT

import hypotaxis

sys.path.insert(0, str(ROOT))
from tests.formats.samples import mutated, samples

WRITERS = ("json", "rs4", "rsd", "dis", "scidtb", "conllu", "rels", "tree", "svg", "html")


def main():
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--seconds", type=float, default=5, help="for each format")
    cli.add_argument("--seed", type=int, default=1)
    options = cli.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    warnings.simplefilter("ignore")
    rng = random.Random(options.seed)
    for format in samples():
        deadline, count = time.monotonic() + options.seconds, 0
        with tempfile.TemporaryDirectory() as folder:
            while time.monotonic() < deadline:
                count += 1
                with contextlib.suppress(hypotaxis.HypotaxisError):
                    for document in hypotaxis.read_all(mutated(format, rng, Path(folder)), format):
                        hypotaxis.dumps(document, rng.choice(WRITERS))
        print(f"{format}: {count} inputs")


if __name__ == "__main__":
    main()
