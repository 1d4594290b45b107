"""Whether threads follow topics: passages of one genre's documents, interleaved, must be told apart."""

from collections import defaultdict
from itertools import pairwise
from statistics import fmean

import common
import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_mutual_info_score

import hypotaxis
from hypotaxis.document.spans import SpanIndex, join, one_line

PASSAGES_A_DOCUMENT = 8
ROUNDS = 3


def passages(document, random):
    """Runs of two to four sentences, from a random place on."""
    edges = np.cumsum(random.integers(2, 5, len(document.sentences)))
    runs = [document.sentences[a:b] for a, b in pairwise([0, *edges]) if b <= len(document.sentences)]
    start = random.integers(max(len(runs) - PASSAGES_A_DOCUMENT, 0) + 1)
    return [
        one_line(document.text[run[0][0] : run[-1][1]]) for run in runs[start : start + PASSAGES_A_DOCUMENT]
    ]


def mixtures(documents):
    """Each is a list of (source, passage). A source's passages keep their order."""
    random, genres = np.random.default_rng(1), defaultdict(list)
    for document in documents:
        genres[document.meta["genre"]].append(document)
    for members in list(genres.values()) * ROUNDS:
        sources = [passages(document, random) for document in members]
        order = random.permutation([index for index, own in enumerate(sources) for _ in own])
        yield [(index, sources[index].pop(0)) for index in order]


def slots(folder):
    """Each EDU's strongest slot in the stack's memory of a `refined` model."""
    import torch

    from hypotaxis.model.folder import open_model
    from hypotaxis.papers.jia2018.edu_table import EduTable
    from hypotaxis.papers.jia2018.neural import load

    system = load(open_model(folder), 1)
    network = system.network.eval()

    @torch.no_grad()
    def strongest(document):
        edus = system.edu_batch(EduTable.of(document, system.settings.pipeline))
        return network.stack_memory.weights(network.stack(*network.inputs(edus), edus)[:-1]).argmax(1).numpy()

    return strongest


def score(mixture, separator, parser, strongest_slot):
    text, spans = join((passage for _, passage in mixture), separator)
    document = parser.parse(text)
    starts = [edu.start for edu in document.edus]
    truth = [mixture[SpanIndex(spans).at(start)][0] for start in starts]
    count = len(set(truth))
    units = SpanIndex(document.paragraphs if separator != " " else document.sentences)
    vectors = (
        TfidfVectorizer(stop_words="english", sublinear_tf=True)
        .fit_transform(text[a:b] for a, b in units.spans)
        .toarray()
    )
    own = [units.at(start) for start in starts]
    linkage = AgglomerativeClustering(count, metric="cosine", linkage="average")
    found = {
        "Equal contiguous blocks": np.arange(len(starts)) * count // len(starts),
        "TF-IDF, k-means": KMeans(count, n_init=10, random_state=1).fit_predict(vectors)[own],
        "TF-IDF, centred, average linkage": linkage.fit_predict(vectors - vectors.mean(0))[own],
        **({"Slots of `refined`": strongest_slot(document)} if strongest_slot else {}),
        "Threads of `default`": [edu.thread for edu in document.edus],
    }
    return {name: 100 * adjusted_mutual_info_score(truth, labels) for name, labels in found.items()}


def main():
    cli = common.arguments(__doc__, "gum")
    cli.add_argument("--split", default="test")
    cli.add_argument("--refined", metavar="DIR", help="a jia2018/refined model, whose slots are scored too")
    options = cli.parse_args()
    tests = list(mixtures(hypotaxis.read_all(options.gum, split=options.split)))
    parser, strongest_slot = hypotaxis.load(), options.refined and slots(options.refined)
    columns = [
        [score(test, separator, parser, strongest_slot) for test in tests] for separator in ("\n\n", " ")
    ]
    rows = [
        [name, *(fmean(scores[name] for scores in column) for column in columns)] for name in columns[0][0]
    ]
    header = ["Method", "Passages as paragraphs", "Without paragraph breaks"]
    common.publish(options, "threads.md", "threads", common.table(header, rows))


if __name__ == "__main__":
    main()
