"""16 clients send 1,000 mixed requests to a server that this script starts on loopback."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import common
import httpx
import numpy as np
import psutil

import hypotaxis

CLIENTS, REQUESTS = 16, 1000
ROUTES = ("/parse", "/parse", "/chunk", "/summarize")


def main():
    options = common.arguments(__doc__, "gum").parse_args()
    words = " ".join(document.text for document in hypotaxis.read_all(options.gum, split="test")).split()
    random = np.random.default_rng(1)
    starts, lengths = random.integers(len(words) - 200, size=REQUESTS), random.integers(10, 200, REQUESTS)
    texts = [" ".join(words[start : start + length]) for start, length in zip(starts, lengths, strict=True)]
    command = [sys.executable, "-m", "hypotaxis", "serve", "--port", "0", "--threads", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        client = httpx.Client(base_url=server.stderr.readline().split()[-1], timeout=60, trust_env=False)

        def ask(number):
            text, route, start = texts[number], ROUTES[number % len(ROUTES)], time.perf_counter()
            body = {"text": text, "id": str(number)} | ({} if route == "/parse" else {"max_words": 40})
            answer = client.post(route, json=body).raise_for_status().json()
            for part in answer if route == "/chunk" else [answer]:
                expected = " ".join(text[a:b] for a, b in part.get("spans", [(0, len(text))]))
                if (part["id"], part["text"]) != (str(number), expected):
                    raise SystemExit(f"request {number} got another text's answer")
            return time.perf_counter() - start, psutil.Process(server.pid).memory_info().rss / 2**20

        try:
            start = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as pool:
                latencies, memory = np.array(list(pool.map(ask, range(REQUESTS)))).T
            seconds = time.perf_counter() - start
        finally:
            server.terminate()
    header = [
        "Requests a second",
        "Words a second",
        "Median ms",
        "99th percentile ms",
        "MB after 200",
        "MB after 1,000",
    ]
    row = [
        REQUESTS / seconds,
        lengths.sum() / seconds,
        *1000 * np.percentile(latencies, [50, 99]),
        memory[199],
        memory[-1],
    ]
    common.publish(options, "server.md", "server", common.table(header, [[f"{value:,.0f}" for value in row]]))


if __name__ == "__main__":
    main()
