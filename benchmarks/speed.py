"""Speed and memory of parsing, converting and viewing. Run it on an idle machine."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import common

import hypotaxis
from hypotaxis.runtime.onnx import OnnxScorer
from hypotaxis.systems.joint.relations import RelationFinder
from hypotaxis.systems.joint.system import JointSystem

SHORT = "The orchard lost half its crop. A late frost hit the blossom.\n\nAs a result, cider will cost more."


def words_a_second(texts, threads):
    parser = hypotaxis.load(threads=threads)
    parser.parse(SHORT)
    start = time.perf_counter()
    words = sum(len(document.text.split()) for document in parser.parse_many(texts))
    return words / (time.perf_counter() - start)


def shares(texts):
    """The share of one thread's time that each stage takes."""
    parser, spent = hypotaxis.load(threads=1), Counter()
    parser.parse(SHORT)

    def timed(function, stage):
        def wrapper(*arguments, **keywords):
            start = time.perf_counter()
            result = function(*arguments, **keywords)
            if stage != "Encoder" or arguments[1] == "reader":
                spent[stage] += time.perf_counter() - start
            return result

        return wrapper

    stages = [
        (OnnxScorer, "run", "Encoder"),
        (JointSystem, "attach", "Tree"),
        (RelationFinder, "find", "Relations"),
        (RelationFinder, "with_senses", "Relations"),
        (JointSystem, "_with_threads", "Threads"),
    ]
    with ExitStack() as stack:
        for owner, name, stage in stages:
            stack.enter_context(mock.patch.object(owner, name, timed(getattr(owner, name), stage)))
        start = time.perf_counter()
        list(parser.parse_many(texts))
        total = time.perf_counter() - start
    spent["Words, EDUs and the rest"] = total - spent.total()
    return {stage: 100 * seconds / total for stage, seconds in spent.items()}


def process(*arguments):
    """A whole command's seconds and peak megabytes. GNU time measures it apart from this process."""
    command = ["time", "-f", "%e %M", sys.executable, "-m", "hypotaxis", *map(str, arguments)]
    result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
    seconds, kilobytes = map(float, result.stderr.split()[-2:])
    return seconds, round(kilobytes / 1024)


def commands(texts, gum, folder):
    words = " ".join(texts).split() * 5
    inputs = {"Two short paragraphs": SHORT} | {
        f"{n:,} words in one paragraph": " ".join(words[:n]) for n in (10_000, 100_000)
    }
    for name, text in inputs.items():
        (folder / "input.txt").write_text(text, encoding="utf-8")
        yield [
            f"`parse`: {name}",
            *process("parse", folder / "input.txt", "--threads", 2, "-o", folder / "parse.json"),
        ]
    yield [
        "`convert`: all of GUM's rs4 files to rsd",
        *process("convert", gum / "rst" / "rstweb", "--to", "rsd", "-o", folder / "rsd"),
    ]


def page_seconds(texts, folder):
    from playwright.sync_api import sync_playwright

    document = hypotaxis.parse("\n\n".join(texts[:18]))
    hypotaxis.write(document, folder / "page.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        ).new_page()
        start = time.perf_counter()
        page.goto((folder / "page.html").as_uri())
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        return [f"The viewer opens {len(document.edus):,} EDUs", time.perf_counter() - start, ""]


def main():
    options = common.arguments(__doc__, "gum").parse_args()
    texts = [document.text for document in hypotaxis.read_all(options.gum, split="test")]
    speeds = {threads: words_a_second(texts, threads) for threads in (1, 2)}
    rows = [[threads, f"{speed:,.0f}", f"{speed / speeds[1]:.2f}"] for threads, speed in speeds.items()]
    common.publish(
        options, "speed.md", "throughput", common.table(["Threads", "Words a second", "Ratio"], rows)
    )
    common.publish(
        options, "speed.md", "stages", common.table(["Stage", "Percent of the time"], shares(texts).items())
    )
    with tempfile.TemporaryDirectory() as name:
        rows = list(commands(texts, options.gum, Path(name)))
        rows += [page_seconds(texts, Path(name))] if shutil.which("chromium") else []
    common.publish(
        options, "speed.md", "commands", common.table(["Whole process", "Seconds", "Peak MB"], rows)
    )


if __name__ == "__main__":
    main()
