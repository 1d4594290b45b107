"""Seconds and peak memory of whole commands, as texts and streams grow. Run it on an idle machine."""

import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import common

import hypotaxis


def process(*arguments):
    """A whole command's seconds and peak megabytes. GNU time measures it apart from this process."""
    command = ["time", "-f", "%e %M", sys.executable, "-m", "hypotaxis", *map(str, arguments)]
    result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
    seconds, kilobytes = map(float, result.stderr.split()[-2:])
    return seconds, round(kilobytes / 1024)


def parses(texts, folder):
    def parse(name, documents, *options):
        hypotaxis.write(map(hypotaxis.Document, documents), folder / "input.jsonl")
        output = folder / "parse.jsonl"
        return [
            f"`parse`: {name}",
            *process("parse", folder / "input.jsonl", "--threads", 2, "-o", output, *options),
        ]

    yield parse("two short paragraphs", [common.SHORT])
    for count in (10_000, 100_000, 1_000_000):
        words = islice(cycle(" ".join(texts).split()), count)
        yield parse(f"{count:,} words in one paragraph", [" ".join(words)])
    for count in (30, 300):
        yield parse(f"a stream of {count} documents", islice(cycle(texts), count))
    for model in ("fast", "accurate", "multilingual"):
        yield parse(f"two short paragraphs, `--model {model}`", [common.SHORT], "--model", model)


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
    texts = [document.text for document in hypotaxis.read_all(options.gum, split="train")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = list(parses(texts, folder))
        converting = process("convert", options.gum / "rst" / "rstweb", "--to", "rsd", "-o", folder / "rsd")
        rows.append(["`convert`: all of GUM's rs4 files to rsd", *converting])
        rows += [page_seconds(texts, folder)] if shutil.which("chromium") else []
    common.publish(
        options, "models.md", "commands", common.table(["Whole process", "Seconds", "Peak MB"], rows)
    )


if __name__ == "__main__":
    main()
