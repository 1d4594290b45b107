"""The throughput of `batch` as a ratio to that of `parse`, on the same two cores and the same texts."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import common

import hypotaxis


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "hypotaxis", *map(str, arguments), "--threads", "2"], check=True)
    return time.perf_counter() - start


def main():
    cli = common.arguments(__doc__, "texts")
    cli.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth document")
    options = cli.parse_args()
    documents = list(hypotaxis.read_all(options.texts))[:: options.every]
    words = sum(len(document.text.split()) for document in documents)
    speeds = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        hypotaxis.write(documents, folder / "all.jsonl")
        hypotaxis.write(hypotaxis.Document("Start."), folder / "one.jsonl")
        for command, suffix in (("parse", ".jsonl"), ("batch", "")):
            start_up, whole = (
                seconds(command, folder / f"{n}.jsonl", "-o", folder / f"out-{n}{suffix}")
                for n in ("one", "all")
            )
            speeds[command] = (start_up, words / (whole - start_up))
    rows = [
        [
            f"`{command}`",
            start_up,
            f"{speed:,.0f}",
            f"{speed / speeds['parse'][1]:.2f}",
            f"{2e9 / speed / 3600:.0f}",
        ]
        for command, (start_up, speed) in speeds.items()
    ]
    header = [
        f"On {words:,} words",
        "Start-up, s",
        "Words a second",
        "Ratio",
        "Core-hours for a billion words",
    ]
    common.publish(options, "integrations.md", "batch", common.table(header, rows))


if __name__ == "__main__":
    main()
