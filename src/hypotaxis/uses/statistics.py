"""How often each relation occurs in each group of documents."""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import get_args

from hypotaxis.document import Document, nodes
from hypotaxis.document.label_names import Layer, nearest, relation_labels
from hypotaxis.document.schemes import coarse_class
from hypotaxis.errors import UsageError, warn
from hypotaxis.formats.json_text import dump_json
from hypotaxis.text.scripts import count_words
from hypotaxis.text.units import document_units
from hypotaxis.uses.rates import Rates
from hypotaxis.uses.tables import Row

COLUMNS = ("group", "layer", "label", "count", "per_1000_words", "low", "high")
TYPES = ("explicit", "implicit")
_UNGROUPED, _MISSING = "all", "(none)"
_MOST_KEYS = 200


@dataclass
class _Group:
    tree: Rates = field(default_factory=Rates)
    relations: Rates = field(default_factory=Rates)
    """Its keys are labels, and pairs of a label and a type."""
    units: int = 0
    sentences: int = 0
    depths: int = 0

    def add_tree(self, document: Document, words: int, level: int) -> None:
        edus = document.edus or ()
        labels = (edu.relation or nodes.UNLABELLED for edu in edus if edu.head is not None)
        self.tree.add(Counter(coarse_class(x, document.scheme) if level == 1 else x for x in labels), words)
        self.units += len(edus)
        self.sentences += int(document_units(document).sentence[-1]) + 1
        depths = [0] * len(edus)
        for index in nodes.heads_first(edus):
            depths[index] = 0 if (head := edus[index].head) is None else depths[head] + 1
        self.depths += max(depths)

    def add_relations(self, document: Document, words: int, level: int) -> None:
        counts: Counter[Hashable] = Counter()
        for relation in document.relations or ():
            for label in {".".join(label.split(".")[:level]) for label in relation_labels(relation)}:
                counts.update([label, (label, relation.type)])
        self.relations.add(counts, words)

    def rows(self, name: str, layer: Layer, labels: list[str]) -> Iterator[Row]:
        rates = self.tree if layer == "tree" else self.relations
        intervals, trees = rates.intervals(), self.tree.documents

        def figures(key: Hashable) -> list[float | None]:
            interval = intervals.get(key, (0.0, 0.0)) if rates.documents > 1 else (None, None)
            return [rates.totals[key], *(x and round(x, 3) for x in (rates.rate(key), *interval))]

        for label in labels if rates.documents else ():
            row: Row = dict(zip(COLUMNS, [name, layer, label, *figures(label)], strict=True))
            for kind in TYPES:
                names = (kind, f"{kind}_per_1000_words", f"{kind}_low", f"{kind}_high")
                row |= (
                    dict.fromkeys(names)
                    if layer == "tree"
                    else zip(names, figures((label, kind)), strict=True)
                )
            yield row | {
                "documents": rates.documents,
                "words": rates.words,
                "units_per_sentence": round(self.units / self.sentences, 3) if trees else None,
                "tree_depth": round(self.depths / trees, 3) if trees else None,
            }


def count_labels(
    documents: Iterable[Document], by: str | None = None, layer: Layer | None = None, level: int = 3
) -> list[Row]:
    """A row for each group and label. Each layer's rates are over the documents that have that layer."""
    if level not in (1, 2, 3):
        raise UsageError("the level must be 1, 2 or 3.")
    if layer not in (None, *get_args(Layer)):
        raise UsageError(f"{layer!r} is not a layer. Use tree or relations.")
    grouping = _Grouping(by)
    groups: dict[str, _Group] = defaultdict(_Group)
    for document in documents:
        if words := count_words(document.text):
            group = groups[grouping.of(document)]
            if document.has_tree and layer != "relations":
                group.add_tree(document, words, level)
            if document.relations is not None and layer != "tree":
                group.add_relations(document, words, level)
    names = grouping.names(list(groups))
    labels: dict[Layer, list[str]] = {
        "tree": _labels(group.tree for group in groups.values()),
        "relations": _labels(group.relations for group in groups.values()),
    }
    return [
        row
        for key in sorted(groups)
        for each in labels
        for row in groups[key].rows(names[key], each, labels[each])
    ]


def _labels(tallies: Iterable[Rates]) -> list[str]:
    return sorted({key for rates in tallies for key in rates.totals if isinstance(key, str)})


class _Grouping:
    def __init__(self, key: str | None) -> None:
        self.key = key
        self.other_keys = {"folder", "id"}
        self.folders: set[str] = set()
        self.missing = 0

    def of(self, document: Document) -> str:
        if self.key is None:
            return _UNGROUPED
        if (value := document.meta.get(self.key)) not in (None, ""):
            return value if isinstance(value, str) else dump_json(value)
        if self.key == "id":
            return document.id
        if self.key == "folder" and document.source:
            self.folders.add(folder := os.path.dirname(os.path.abspath(document.source)))
            return folder
        self.missing += 1
        if len(self.other_keys) < _MOST_KEYS:
            self.other_keys.update(map(str, document.meta))
        return _MISSING

    def names(self, groups: list[str]) -> dict[str, str]:
        """Folders lose the part of their paths that they share."""
        if self.key and self.missing:
            if groups == [_MISSING]:
                raise UsageError(
                    f"no document has a value for {self.key!r}. Group by another key, such as: "
                    f"{', '.join(nearest(self.key, self.other_keys - {self.key}))}."
                )
            warn(f"{self.missing} of the documents have no {self.key!r}, and make the group {_MISSING}.")
        parents = zip(*(Path(folder).parts[:-1] for folder in self.folders), strict=False)
        shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, parents)))
        return {name: name for name in groups} | {
            folder: Path(*Path(folder).parts[shared:]).as_posix() for folder in self.folders
        }
