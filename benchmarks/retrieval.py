"""How much of each answer is retrieved from our chunks, and from those of LangChain's recursive splitter."""

import csv
import hashlib
import json
from functools import partial
from itertools import islice
from pathlib import Path

import common
import numpy as np
from chunks import LIMITS, recursive_spans
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

import hypotaxis
from hypotaxis.document.spans import SpanIndex, split_at_spaces
from hypotaxis.text.sections import blocks_of
from hypotaxis.uses.chunks import Limit, load_tokenizer
from hypotaxis.uses.chunks.surroundings import Surroundings

ENCODER, WEIGHTS, ENCODER_TOKENS = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx", 256
BASELINE = "Splitter, by sentences"


def splitter(document, limit, sentences=True):
    return [(span, document.text[slice(*span)]) for span in recursive_spans(document, limit, sentences)]


def splitter_with_context(document, limit):
    """Context that needs no tree: the headings and the sentence before. It is not held to the limit."""
    around = Surroundings(document, blocks_of(document), Limit(limit))
    sentences = SpanIndex(document.sentences)
    for span, text in splitter(document, limit):
        before = sentences.spans[sentences.at(span[0] - 1)][0], span[0]
        words = document.text[slice(*before)].split()[-limit // 2 :]
        yield span, " ".join([*around.headings(span), *words, text])


def ours(document, limit, context=False):
    return [(c.spans[0], c.text_with_context) for c in hypotaxis.chunk(document, limit, context=context)]


METHODS = {
    "Splitter, default": partial(splitter, sentences=False),
    BASELINE: splitter,
    "Splitter, by sentences, with context": splitter_with_context,
    "Hypotaxis": ours,
    "Hypotaxis, `--context`": partial(ours, context=True),
}


def bm25(questions, passages, k1=1.5, b=0.75):
    words = CountVectorizer(token_pattern=r"\w+")
    counts = words.fit_transform(passages).tocoo()
    lengths, holders = np.bincount(counts.row, counts.data), np.bincount(counts.col)
    rarity = np.log(1 + (len(passages) - holders + 0.5) / (holders + 0.5))
    damping = k1 * (1 - b + b * lengths / lengths.mean())
    weights = rarity[counts.col] * counts.data * (k1 + 1) / (counts.data + damping[counts.row])
    index = sparse.csr_matrix((weights, (counts.col, counts.row)), counts.shape[::-1])
    return (words.transform(questions) @ index).toarray()


class MiniLM:
    def __init__(self, cache):
        import onnxruntime
        from huggingface_hub import hf_hub_download

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, WEIGHTS), options)
        self.tokenizer, self.path = load_tokenizer(ENCODER), cache / "embeddings.npz"
        self.known = dict(zip(*np.load(self.path).values(), strict=True)) if self.path.exists() else {}

    def __call__(self, questions, passages):
        scores = np.stack([*map(self.embed, questions)]) @ np.stack([*map(self.embed, passages)]).T
        np.savez(self.path, list(self.known), list(self.known.values()))
        return scores

    def embed(self, text):
        """One text at a time, because int8 scales depend on the whole batch."""
        *tokens, closing = self.tokenizer.encode(text).ids
        ids = np.array([[*tokens[: ENCODER_TOKENS - 1], closing]])
        key = hashlib.sha1(ids.tobytes()).hexdigest()
        if key not in self.known:
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
            mean = self.session.run(None, inputs)[0][0].mean(0)
            self.known[key] = mean / np.linalg.norm(mean)
        return self.known[key]


def recall(question, ranked, budget):
    """The percentage of the answer's characters in the first words retrieved. Context is not returned."""
    answer = {i for r in json.loads(question["references"]) for i in range(r["start_index"], r["end_index"])}
    found = set()
    for document, (start, end), _ in islice(ranked, budget):
        words = split_at_spaces(document.text[start:end])[:budget]
        if document.id == question["corpus_id"]:
            found.update(range(start, start + words[-1][1]))
        if not (budget := budget - len(words)):
            break
    return 100 * len(answer & found) / len(answer)


def measure(method, retriever, documents, questions):
    """The number of chunks, and the recalls by limit and question. All the texts share one index."""
    count, recalls = 0, []
    for limit in LIMITS:
        chunks = [(document, *chunk) for document in documents for chunk in method(document, limit)]
        count += len(chunks)
        scores = retriever([q["question"] for q in questions], [text for *_, text in chunks])
        rankings = (map(chunks.__getitem__, np.argsort(-row, kind="stable")) for row in scores)
        recalls.append([recall(*pair, 2 * limit) for pair in zip(questions, rankings, strict=True)])
    return count, np.array(recalls)


def interval(recalls, sign=""):
    values = recalls.mean(0)
    samples = np.random.default_rng(0).choice(values, (10_000, len(values))).mean(1)
    low, high = np.percentile(samples, (2.5, 97.5))
    return f"{values.mean():{sign}.1f} [{low:.1f}, {high:.1f}]"


def parsed(path, cache):
    kept = cache / f"{path.stem}.json"
    if not kept.exists():
        hypotaxis.write(hypotaxis.parse(hypotaxis.read(path)), kept)
    return hypotaxis.read(kept)


def main():
    cli = common.arguments(__doc__, "data")
    cli.add_argument("--retriever", choices=("bm25", "minilm"), default="bm25")
    cli.add_argument("--texts", nargs="+", metavar="NAME", help="only these texts, and their questions")
    cli.add_argument(
        "--cache",
        type=Path,
        default=common.ROOT / "runs" / "retrieval",
        help="keeps embeddings and parses; delete its .json files when the parser changes",
    )
    options = cli.parse_args()
    names = options.texts or [path.stem for path in options.data.glob("corpora/*.md")]
    documents = [parsed(options.data / "corpora" / f"{name}.md", options.cache) for name in sorted(names)]
    with open(options.data / "questions.csv", encoding="utf-8", newline="") as file:
        questions = {row: q for row, q in enumerate(csv.DictReader(file)) if q["corpus_id"] in names}
    # Settings were chosen on the first question, the third and so on.
    held_out = np.array([row % 2 == 1 for row in questions])
    retriever = bm25 if options.retriever == "bm25" else MiniLM(options.cache)
    results = {name: measure(m, retriever, documents, [*questions.values()]) for name, m in METHODS.items()}
    rows = []
    for name, (count, own) in results.items():
        gain = own - results[BASELINE][1]
        held, whole = (interval(part, "+") * (name != BASELINE) for part in (gain[:, held_out], gain))
        by_limit = own[:, held_out].mean(1)
        rows.append([name, f"{count:,}", *by_limit, interval(own[:, held_out]), held, own.mean(), whole])
    header = ["Method", "Chunks", *(f"N = {limit}" for limit in LIMITS)]
    header += [f"Mean, {held_out.sum()} held out", "Gain", f"Mean, all {len(held_out)}", "Gain"]
    common.publish(options, "chunks.md", options.retriever, common.table(header, rows))


if __name__ == "__main__":
    main()
