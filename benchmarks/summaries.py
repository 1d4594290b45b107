"""Summaries against those that people wrote for GUM, beside the opening words and LexRank."""

import json
import re
from dataclasses import replace

import common
import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sklearn.linear_model import LogisticRegression
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

import hypotaxis
from hypotaxis.files import write_text
from hypotaxis.uses.salience import Salience
from hypotaxis.uses.summary import WEIGHTS_FILE, find_summary

METRICS = ("rouge1", "rouge2")


def references(document):
    found = (
        re.match(r"\(human\d*\) (.*)", value)
        for key, value in document.meta.items()
        if key.startswith("summary")
    )
    return [match[1] for match in found if match]


def tokens(text):
    return re.findall(r"[a-z0-9]+", text.lower())


def fit(parses):
    """Each of an EDU's words and word pairs is a trial, which succeeds if a summary has it."""
    rows, successes, trials = [], [], []
    for document in (document for document in parses if references(document)):
        summaries = [tokens(reference) for reference in references(document)]
        features = Salience(document).features()
        rows.append(np.column_stack(list(features.values())))
        for edu in document.edus:
            words = tokens(edu.text)
            hits = [
                len(set(words) & set(s))
                + 2 * len(set(zip(words, words[1:], strict=False)) & set(zip(s, s[1:], strict=False)))
                for s in summaries
            ]
            successes.append(np.mean(hits))
            trials.append(3 * len(words))
    inputs, successes = np.concatenate(rows), np.array(successes)
    model = LogisticRegression(fit_intercept=False, max_iter=2000)
    outcomes = np.repeat([1, 0], len(inputs))
    model.fit(
        np.concatenate([inputs, inputs]),
        outcomes,
        sample_weight=np.concatenate([successes, trials - successes]),
    )
    return dict(zip(features, model.coef_[0].round(3).tolist(), strict=True))


class Words:
    @staticmethod
    def to_words(sentence):
        return tokens(sentence)


def lexrank(document, limit):
    """Its best sentences in turn, the last one cut to the limit, so that it uses every word allowed."""
    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    sentences = [Sentence(document.text[start:end], Words) for start, end in document.sentences]

    def until_full(ranked):
        sizes = np.cumsum([len(str(item.sentence).split()) for item in ranked])
        return ranked[: np.searchsorted(sizes, limit) + 1]

    chosen = summarizer(ObjectDocumentModel([Paragraph(sentences)]), until_full)
    return " ".join(" ".join(map(str, chosen)).split()[:limit])


def with_threads(gold, parser):
    parsed = parser.parse(gold, keep="edus")
    edus = tuple(replace(edu, thread=other.thread) for edu, other in zip(gold.edus, parsed.edus, strict=True))
    return replace(gold, edus=edus, threads=parsed.threads)


def rouge(documents, summarize):
    """For each document, the mean F1 over its references, each at its own length."""
    scorer = RougeScorer(METRICS, use_stemmer=True)

    def score(document, reference):
        result = scorer.score(reference, summarize(document, len(reference.split())))
        return [100 * result[metric].fmeasure for metric in METRICS]

    return np.array([np.mean([score(d, reference) for reference in references(d)], 0) for d in documents])


def with_interval(values, sign=""):
    means = np.random.default_rng(1).choice(values, (5000, len(values))).mean(1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{values.mean():{sign}.1f} [{low:.1f}, {high:.1f}]"


def main():
    cli = common.arguments(__doc__, "gum")
    cli.add_argument("--split", default="test")
    cli.add_argument(
        "--fit", action="store_true", help="first fit the packaged weights on the training summaries"
    )
    options = cli.parse_args()
    parser = hypotaxis.load()
    if options.fit:
        weights = fit(parser.parse_many(hypotaxis.read_all(options.gum, split="train")))
        write_text(WEIGHTS_FILE, json.dumps(weights, indent=1) + "\n")
    gold = [
        document for document in hypotaxis.read_all(options.gum, split=options.split) if references(document)
    ]
    parses = list(parser.parse_many(gold))
    scores = {
        "Opening words": rouge(gold, lambda d, limit: " ".join(d.text.split()[:limit])),
        "LexRank (sumy)": rouge(parses, lexrank),
        "Hypotaxis, from raw text": rouge(parses, lambda d, limit: find_summary(d, limit).text),
        "Hypotaxis, with gold trees": rouge(
            [with_threads(d, parser) for d in gold], lambda d, n: find_summary(d, n).text
        ),
    }
    rows = [[name, *map(with_interval, values.T)] for name, values in scores.items()]
    for baseline in list(scores)[:2]:
        gain = scores["Hypotaxis, from raw text"] - scores[baseline]
        rows.append([f"From raw text, minus: {baseline}", *(with_interval(column, "+") for column in gain.T)])
    common.publish(options, "summaries.md", "summaries", common.table(["Method", "ROUGE-1", "ROUGE-2"], rows))


if __name__ == "__main__":
    main()
