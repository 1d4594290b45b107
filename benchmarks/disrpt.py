"""DISRPT's three tasks on GUM's files, beside plain baselines. The masked Reddit documents are left out."""

import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import common

import hypotaxis
from hypotaxis import Edu, Relation
from hypotaxis.document import spans
from hypotaxis.document.given import holds_tree_pairs
from hypotaxis.formats.disrpt.rels_writer import pairs_of, senses_of

TASKS = (
    ("Segmentation, F1", "eng.erst.gum_dev.tok", "segmentation", "f1"),
    ("Segmentation, F1", "eng.erst.gum_dev.conllu", "segmentation", "f1"),
    ("Connectives, F1", "eng.pdtb.gum_dev.tok", "connectives", "f1"),
    ("Connectives, F1", "eng.pdtb.gum_dev.conllu", "connectives", "f1"),
    *(
        (f"Relations, accuracy on {name}", f"eng.{kind}.gum_{split}.rels", "rels", key)
        for kind, own in (("erst", "GUM's 31 labels"), ("pdtb", "level-2 senses"))
        for name, key in ((own, "accuracy"), ("the 17 labels", "unified_accuracy"))
        for split in ("dev", "test")
    ),
)


def forms(document):
    return [document.text[start:end].lower() for start, end in document.tokens]


class Baseline:
    """A unit a sentence, the words that are mostly connectives, and the commonest label of a kind of pair."""

    def __init__(self, train):
        words, marked, labels = Counter(), Counter(), defaultdict(Counter)
        for document in train:
            words.update(forms(document))
            explicit = {span for r in document.relations if r.type == "explicit" for span in r.connective}
            marked.update(document.text[start:end].lower() for start, end in explicit)
            for of_tree in (False, True):
                for pair in pairs_of(document, of_tree=of_tree):
                    labels[self.kind(pair, of_tree)].update(senses_of(pair))
        self.connectives = {word for word in words if 2 * marked[word] > words[word]}
        self.labels = {kind: own.most_common(1)[0][0] for kind, own in labels.items()}

    @staticmethod
    def kind(pair, of_tree):
        return pair.arg1 < pair.arg2 if of_tree else pair.type

    def parse(self, document, keep):
        if keep:
            kinds = (self.kind(pair, holds_tree_pairs(document)) for pair in document.relations)
            guesses = zip(document.relations, kinds, strict=True)
            relations = (replace(pair, senses=(self.labels[kind],), confidence=1.0) for pair, kind in guesses)
            return replace(document, relations=tuple(relations))
        words = forms(document)
        stops = (index for index, word in enumerate(words[:-1], 1) if word in ".!?")
        found = (span for span, word in zip(document.tokens, words, strict=True) if word in self.connectives)
        return replace(
            document,
            edus=tuple(Edu(*span) for span in document.sentences or spans.group(document.tokens, stops)),
            relations=tuple(Relation("explicit", (), (), connective=(span,)) for span in found),
        )


def scores(system, path):
    """Of the file that the system writes, which is what the task's scorer is given."""
    gold = [document for document in hypotaxis.read_all(path) if "_reddit_" not in document.id]
    keep = "arguments" if path.suffix == ".rels" else None
    with tempfile.TemporaryDirectory() as folder:
        hypotaxis.write([system.parse(document, keep=keep) for document in gold], Path(folder, path.name))
        return hypotaxis.evaluate(gold, hypotaxis.read_all(Path(folder, path.name)))


def main():
    cli = common.arguments(__doc__, "gum")
    cli.add_argument("--model", action="append", help="repeat it for several; `default` without it")
    cli.add_argument("--files", default="", help="only the files whose names hold this")
    options = cli.parse_args()
    systems = {"Baseline": Baseline(hypotaxis.read_all(options.gum, split="train"))}
    systems |= {f"`{name}`": hypotaxis.load(name) for name in options.model or ["default"]}
    tasks = [task for task in TASKS if options.files in task[1]]
    results = {
        file: [scores(system, options.gum / "rst" / "disrpt" / file) for system in systems.values()]
        for file in dict.fromkeys(task[1] for task in tasks)
    }
    rows = [
        [task, f"`{file}`", *(own[part][key] for own in results[file])] for task, file, part, key in tasks
    ]
    common.publish(options, "evaluation.md", "disrpt", common.table(["Task", "File", *systems], rows))


if __name__ == "__main__":
    main()
