"""The gold arcs that chunks cut, beside LangChain's recursive splitter."""

from itertools import product
from statistics import fmean

import common
from langchain_text_splitters import RecursiveCharacterTextSplitter

import hypotaxis
from hypotaxis.document.spans import SpanIndex
from hypotaxis.text.scripts import count_words
from hypotaxis.uses.chunks import Costs, Limit, find_chunks

LIMITS = (60, 150, 300)


def recursive_spans(document, limit, sentences=True):
    splitter = RecursiveCharacterTextSplitter(
        separators=[r"\n\n", r"\n", r"(?<=[.!?])\s+", r"\s+"] if sentences else None,
        is_separator_regex=sentences,
        chunk_size=limit,
        chunk_overlap=0,
        length_function=count_words,
    )
    spans, end = [], 0
    for chunk in splitter.split_text(document.text):
        start = document.text.index(chunk, end)
        spans.append((start, end := start + len(chunk)))
    return spans


def tally(gold, chunkings):
    """The number of chunks, and of arcs whose two EDUs do not lie wholly in one chunk."""
    cut = 0
    for document, spans in zip(gold, chunkings, strict=True):
        chunks, edus = SpanIndex(spans), document.edus
        cut += sum(
            len(chunks.touching_any([e.span, edus[e.head].span])) > 1 for e in edus if e.head is not None
        )
    return sum(map(len, chunkings)), cut


def ours(gold, documents, limit, costs=None):
    return tally(
        gold, [[chunk.spans[0] for chunk in find_chunks(d, Limit(limit), costs=costs)] for d in documents]
    )


def tune(gold, parses, baselines):
    for edu, sentence, thread in product((2.2, 5, 10), (0.6, 1.2, 2), (0.3, 0.6)):
        costs = Costs((12, edu, sentence, 0), thread)
        results = [(ours(gold, parses, limit, costs), baselines[limit]) for limit in LIMITS]
        gain = fmean(100 - 100 * own[1] / other[1] for own, other in results)
        print(f"{costs}: {gain:.1f}% fewer; extra chunks {[own[0] - other[0] for own, other in results]}")


def main():
    cli = common.arguments(__doc__, "gum")
    cli.add_argument("--split", default="test")
    cli.add_argument("--tune", action="store_true", help="print the dev gain of other costs, and stop")
    options = cli.parse_args()
    gold = list(hypotaxis.read_all(options.gum, split="dev" if options.tune else options.split))
    parses = list(hypotaxis.load().parse_many(gold))
    baselines = {limit: tally(gold, [recursive_spans(d, limit) for d in gold]) for limit in LIMITS}
    if options.tune:
        tune(gold, parses, baselines)
        return
    rows = []
    for limit, (chunks, cut) in baselines.items():
        own, oracle = ours(gold, parses, limit), ours(gold, gold, limit)
        rows.append([limit, chunks, cut, *own, 100 - 100 * own[1] / cut, 100 - 100 * oracle[1] / cut])
    rows.append(["Mean", "", "", "", "", *(fmean(row[column] for row in rows) for column in (5, 6))])
    header = [
        "Limit",
        "Splitter's chunks",
        "Arcs cut",
        "Our chunks",
        "Arcs cut",
        "Percent fewer",
        "With gold trees",
    ]
    common.publish(options, "chunks.md", "chunks", common.table(header, rows))


if __name__ == "__main__":
    main()
