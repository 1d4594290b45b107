"""What `evaluate` and `compare` share: reading their sides, and printing scores."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hypotaxis.api.io import documents_at
from hypotaxis.corpora import known_corpus
from hypotaxis.document import Document
from hypotaxis.document.ids import file_name
from hypotaxis.evaluation.counting import pair
from hypotaxis.evaluation.report import Scores
from hypotaxis.files import naming
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.registry import format_of
from hypotaxis.formats.relations.standoff import is_conll_output, read_conll_output
from hypotaxis.formats.sources import read_path
from hypotaxis.markup import printable


class Sides:
    def __init__(self, gold: Path, reading: Reading, split: str | None, pdtb_split: str) -> None:
        self.gold = list(documents_at(gold, reading, split, pdtb_split=pdtb_split, as_gold=True))
        self._is_one_file = gold.is_file() and len(self.gold) == 1
        self._reading, self._split, self._pdtb_split = reading, split, pdtb_split

    def predicted(self, path: Path) -> list[Document]:
        """`--from` names the gold's format, and this side's only where nothing else does."""
        if is_conll_output(path):
            return read_conll_output(path, self.gold, self._reading.encoding)
        format = self._reading.format if path.is_file() and not format_of(path) else None
        corpus = known_corpus(path, self._reading.encoding, self._pdtb_split) if path.is_dir() else None
        found = (
            corpus.split(self._split or "test")
            if corpus
            else read_path(path, replace(self._reading, format=format), annotated_only=True)
        )
        documents = list(found)
        if self._is_one_file and len(documents) == 1 and documents[0].id in (path.stem, "stdin"):
            # Two files named on their own are a pair, though their names make their ids differ.
            return [replace(documents[0], id=self.gold[0].id)]
        names = {file_name(document.id) for document in self.gold}
        documents = [document for document in documents if file_name(document.id) in names or not self._split]
        with naming(path):
            pair(self.gold, documents)
        return documents


def print_scores(scores: Scores, as_json: bool) -> None:
    print(json.dumps(scores) if as_json else "\n".join(_lines(scores, 0)))


def _lines(scores: Scores, depth: int) -> Iterator[str]:
    for name, value in scores.items():
        label = "  " * depth + printable(name)
        if not isinstance(value, dict):
            yield f"{label:<16} {value}"
            continue
        plain = (
            f"{printable(key)} {_figure(key, item)}"
            for key, item in value.items()
            if not isinstance(item, dict)
        )
        yield f"{label:<16} {'  '.join(plain)}".rstrip()
        yield from _lines({key: item for key, item in value.items() if isinstance(item, dict)}, depth + 1)


def _figure(key: str, value: object) -> str:
    if isinstance(value, list):
        return f"[{value[0]:.1f}, {value[1]:.1f}]"
    return f"{value:.1f}" if isinstance(value, float) and key != "p" else str(value)
