"""Words a second beside dipo, and the time of each stage. Run it on an idle machine."""

import json
import subprocess
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from unittest import mock

import common

import hypotaxis
from hypotaxis.model.encoder.windows import Encoder
from hypotaxis.model.tasks import TASKS

STAGES = [(Encoder, "read"), *((task, "predict") for task in TASKS)]
ROUNDS = 3


def warm_parser(model, threads):
    parser = hypotaxis.load(model, threads=threads)
    parser.parse(common.SHORT)
    return parser


def words_a_second(parses):
    start = time.perf_counter()
    return sum(len(document.text.split()) for document in parses) / (time.perf_counter() - start)


def small_models(texts):
    """They take only seconds, so each figure is the median of several rounds, taken in turn."""
    ways = {}
    for model in ("default", "fast"):
        two, one = warm_parser(model, 2), warm_parser(model, 1)
        ways[f"`{model}`"] = two.parse_many
        ways[f"`{model}`, a document at a time"] = partial(map, two.parse)
        ways[f"`{model}`, one thread"] = one.parse_many
    rounds = [{name: words_a_second(parse(texts)) for name, parse in ways.items()} for _ in range(ROUNDS)]
    return {name: median(own[name] for own in rounds) for name in ways}


def dipo_words_a_second(python, texts):
    command = [python, Path(__file__).with_name("dipo_speed.py")]
    result = subprocess.run(command, input=json.dumps(texts), stdout=subprocess.PIPE, text=True, check=True)
    return float(result.stdout.split()[-1])


def shares(model, texts):
    """The share of one thread's time that each stage takes."""
    parser, spent = warm_parser(model, 1), Counter()

    def timed(function, stage):
        def wrapper(*arguments, **keywords):
            start = time.perf_counter()
            result = function(*arguments, **keywords)
            spent[stage] += time.perf_counter() - start
            return result

        return wrapper

    with ExitStack() as stack:
        for owner, name in STAGES:
            stack.enter_context(mock.patch.object(owner, name, timed(getattr(owner, name), owner.__name__)))
        start = time.perf_counter()
        list(parser.parse_many(texts))
        total = time.perf_counter() - start
    spent["Words and the rest"] = total - spent.total()
    return {stage: 100 * seconds / total for stage, seconds in spent.items()}


def main():
    cli = common.arguments(__doc__, "gum")
    cli.add_argument("--dipo", required=True, metavar="PYTHON", help="the python of an environment with dipo")
    options = cli.parse_args()
    texts = [document.text for document in hypotaxis.read_all(options.gum, split="test")][::2]
    speeds = {
        "dipo 0.2.1, ModernBERT-base": (dipo := dipo_words_a_second(options.dipo, texts)),
        "`accurate`": words_a_second(warm_parser("accurate", 2).parse_many(texts)),
        "`multilingual`": words_a_second(warm_parser("multilingual", 2).parse_many(texts)),
        **small_models(texts),
    }
    rows = [[name, f"{speed:,.0f}", speed / dipo] for name, speed in speeds.items()]
    header = ["Two threads", "Words a second", "Ratio to dipo"]
    common.publish(options, "models.md", "throughput", common.table(header, rows))
    profiles = {model: shares(model, texts) for model in ("fast", "default")}
    profiles["accurate"] = shares("accurate", texts[:3])
    rows = [[f"`{model}`", *profile.values()] for model, profile in profiles.items()]
    header = ["Percent of one thread's time", *profiles["default"]]
    common.publish(options, "models.md", "stages", common.table(header, rows))


if __name__ == "__main__":
    main()
