"""`multilingual` on each of its treebanks, and on languages and labels that it never saw together."""

from dataclasses import replace

import common
import disrpt
import numpy as np
from accuracy import reading_each_text_once
from common import table

import hypotaxis
from hypotaxis import Edu
from hypotaxis.corpora.written import with_attached_punctuation
from hypotaxis.document.language import language_rules
from hypotaxis.recipes import load_recipe
from hypotaxis.text.words import find_words, punctuated_sentences
from hypotaxis.training.corpora import by_corpus, open_corpora

# UniRST's segmentation and Full from raw text, from UniRST_Metrics.md in github.com/tchewik/isanlp_rst.
TREEBANKS = {
    "en": ("English, GUM", "95.3 / 47.4"),
    "zh": ("Chinese, GCDT", "93.0 / 44.6"),
    "ru": ("Russian, RRT", "90.7 / 42.2"),
    "fa": ("Persian", "94.7 / 40.7"),
    "de": ("German, PCC", "96.5 / 32.1"),
}
UNSEEN = {"Spanish": "spa.rst.rststb_dev", "Dutch": "nld.rst.nldt_dev"}


def sentence_units(document):
    words = find_words(document, language_rules(document.language), splitter=2)
    firsts = np.flatnonzero((punctuated_sentences(words) & words.may_open) | words.opens_block)
    edus = tuple(Edu(*span) for span in words.spans_from(firsts))
    return hypotaxis.Document(document.text, document.id, document.scheme, edus=edus)


def treebank_row(parser, name, published, gold, train):
    """The parser is given neither the language nor the sentences, except with gold EDUs."""
    texts = [hypotaxis.Document(document.text, document.id) for document in gold]
    with reading_each_text_once():
        raw = hypotaxis.evaluate(gold, parser.parse_many(texts, scheme=gold[0].scheme))
        given = hypotaxis.evaluate(gold, parser.parse_many(gold, keep="edus", scheme=gold[0].scheme))
    plain = hypotaxis.evaluate(gold, common.attach_to_previous(map(sentence_units, gold), train))
    row = [name, raw["segmentation"]["f1"], raw["parseval"]["span"], raw["parseval"]["full"]]
    row += [given["parseval"]["full"], raw["calibration"]["error"]]
    row += [f"{plain['segmentation']['f1']:.1f} / {plain['parseval']['full']:.1f}", published]
    common.log(row)
    return row


def treebanks(parser, root, split):
    recipe = load_recipe("multilingual")
    corpus = open_corpora(recipe, root)
    trains, golds = (by_corpus(recipe, corpus.split(name)) for name in ("train", split))
    rows = [
        treebank_row(parser, *TREEBANKS[gold[0].language], gold, train)
        for gold, train in zip(golds, trains, strict=True)
    ]
    translations = hypotaxis.read_all(root / "languages" / "rrg-dev")
    gold = [replace(with_attached_punctuation(document), language="ru") for document in translations]
    rows.append(treebank_row(parser, "Russian with GUM's labels, RRG dev", "96.4 / 45.1", gold, trains[0]))
    header = ["Treebank", "Segmentation", "Span", "Full", "Full, gold EDUs", "Calibration error"]
    return table([*header, "Baseline", "UniRST"], rows)


def unseen_languages(systems, root):
    rows = []
    for language, name in UNSEEN.items():
        cuts = [disrpt.scores(own, root / f"{name}.tok")["segmentation"] for own in systems.values()]
        labels = [disrpt.scores(own, root / f"{name}.rels")["rels"] for own in systems.values()]
        rows.append([f"{language}, segmentation F1", *(own["f1"] for own in cuts)])
        rows.append([f"{language}, segmentation recall", *(own["recall"] for own in cuts)])
        rows.append([f"{language}, labels", *(own["unified_accuracy"] for own in labels)])
    return table(["DISRPT dev", *systems], rows)


def relations(systems, sets):
    figures = (
        ("Connectives, F1", None, "connectives", "f1"),
        ("Arguments and class by overlap, F1", None, "end_to_end", "overlap"),
        ("Explicit accuracy, gold arguments", "arguments", "explicit", "accuracy"),
        ("Implicit accuracy, gold arguments", "arguments", "implicit", "accuracy"),
        ("Implicit macro-F1, gold arguments", "arguments", "implicit", "macro_f1"),
    )
    columns = {}
    for name, gold, system in sets:
        with reading_each_text_once():
            scores = {
                keep: hypotaxis.evaluate(gold, systems[system].parse_many(gold, keep=keep))
                for keep in (None, "arguments")
            }
        columns[f"{name}, {system}"] = [scores[keep][part][key] for _, keep, part, key in figures]
    portuguese = sets[0][1]
    guesses = [
        replace(d, relations=tuple(replace(r, senses=("Expansion",)) for r in d.relations))
        for d in portuguese
    ]
    plain = hypotaxis.evaluate(portuguese, guesses)
    columns["Portuguese, always Expansion"] = [plain[p][key] if keep else "" for _, keep, p, key in figures]
    return table(["", *columns], zip((figure[0] for figure in figures), *columns.values(), strict=True))


def main():
    cli = common.arguments(__doc__, "corpora")
    cli.add_argument("--model", default="multilingual")
    cli.add_argument("--split", default="test", choices=["dev", "test"])
    options = cli.parse_args()
    root, parser = options.corpora, hypotaxis.load(options.model)
    common.publish(options, "languages.md", "treebanks", treebanks(parser, root, options.split))
    systems = {"`multilingual`": parser, "`default`": hypotaxis.load()}
    baseline = {"Baseline": disrpt.Baseline(hypotaxis.read_all(root / "gum", split="train"))}
    longer_units = {"`multilingual --scheme pcc`": hypotaxis.load(options.model, scheme="pcc")}
    unseen = unseen_languages(longer_units | systems | baseline, root / "languages" / "disrpt")
    common.publish(options, "languages.md", "unseen", unseen)
    talks = list(hypotaxis.read_all(root / "samples" / "ted-mdb", format="pdtb"))
    sets = [("Portuguese", talks, name) for name in systems]
    sets.append(("English", list(hypotaxis.read_all(root / "gum", split=options.split)), "`multilingual`"))
    common.publish(options, "languages.md", "relations", relations(systems, sets))


if __name__ == "__main__":
    main()
