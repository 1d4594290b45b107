"""Pairing gold and predicted documents, and counting the layers that both have."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TypedDict

from hypotaxis.document import Document
from hypotaxis.document.alignment import VisibleOffsets, require_same_text
from hypotaxis.document.conversions import DependencyScheme, to_dependencies
from hypotaxis.document.ids import file_name
from hypotaxis.document.schemes import coarse_class
from hypotaxis.errors import InputError, UsageError, warn
from hypotaxis.evaluation import relations, trees
from hypotaxis.evaluation.conll16 import count_conll16
from hypotaxis.evaluation.counts import Counts
from hypotaxis.evaluation.pairs import count_rows, has_no_row
from hypotaxis.files import naming

_LAYERS: dict[str, Callable[[Document], bool]] = {
    "EDUs": lambda document: document.edus is not None,
    "tree": lambda document: document.has_tree,
    "relations": lambda document: document.relations is not None,
}
_FEW_LABELS = 3
_CHOICES = {
    "parseval": ("original", "rst"),
    "average": ("micro", "macro"),
    "labels": ("coarse", "fine"),
    "dependencies": ("li", "chain", "hirao"),
    "level": (1, 2),
    "classes": ("all", "pdtb2", "pdtb3"),
}


class Choices(TypedDict, total=False):
    """The keyword arguments that say how scores are computed."""

    parseval: str
    average: str
    labels: str
    dependencies: DependencyScheme
    level: int
    classes: str


@dataclass(frozen=True, slots=True)
class Options:
    parseval: str = "original"
    average: str = "micro"
    labels: str = "coarse"
    dependencies: DependencyScheme = "li"
    level: int = 1
    classes: str = "all"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise UsageError(f"`{name}` must be one of: {', '.join(map(str, choices))}.")


def pair(gold: Iterable[Document], predicted: Iterable[Document]) -> list[tuple[Document, Document]]:
    expected, found = _by_id(gold, "gold"), _by_id(predicted, "predicted")
    for here, there, side in ((expected, found, "predicted"), (found, expected, "gold")):
        if missing := [
            d.id for name, d in here.items() if not (name in there or has_no_row(d, there.values()))
        ]:
            others = f" (and {len(missing) - 1} more)" if len(missing) > 1 else ""
            raise InputError(
                f"{missing[0]}{others}: no {side} annotation has this id. Documents are paired by id, "
                "so give both sides the same ones, or choose a --split."
            )
    if not (pairs := [(document, found[name]) for name, document in expected.items() if name in found]):
        raise InputError("there are no documents to score. Check the path and --split.")
    _check_layers(pairs)
    return pairs


def _check_layers(pairs: list[tuple[Document, Document]]) -> None:
    """A document that was left out of a score would raise that score."""
    for layer, has in _LAYERS.items():
        wanted = [predicted for gold, predicted in pairs if has(gold)]
        if any(map(has, wanted)) and (lacking := [document.id for document in wanted if not has(document)]):
            raise InputError(
                f"{lacking[0]}: the prediction has no {layer}, and the others have. Parse it again."
            )
    gold, predicted = (
        {e.relation.lower() for d in side for e in d.edus or () if e.relation}
        for side in zip(*pairs, strict=True)
    )
    gold, predicted = (
        {coarse_class(label, pairs[0][0].scheme) for label in side} for side in (gold, predicted)
    )
    if len(gold) > _FEW_LABELS and 2 * len(gold & predicted) < min(len(gold), len(predicted)):
        warn("the two sides' trees use different label sets, so only the unlabelled scores mean much.")


def _by_id(documents: Document | Iterable[Document], side: str) -> dict[str, Document]:
    found: dict[str, Document] = {}
    for document in [documents] if isinstance(documents, Document) else documents:
        if (name := file_name(document.id)) in found:
            raise InputError(f"{document.id}: two {side} documents have this id. Rename one.")
        found[name] = document
    return found


def count(gold: Document, predicted: Document, options: Options) -> Counts:
    counts: Counts = Counter()
    with naming(gold.id):
        as_rows = count_rows(counts, gold, predicted)
        gold, predicted = as_rows or (gold, predicted)
        require_same_text(gold.text, predicted.text)
    sides = [(document, VisibleOffsets(document.text)) for document in (gold, predicted)]

    @cache
    def tree_sides(dependencies: DependencyScheme) -> tuple[trees.TreeSide, trees.TreeSide]:
        first, second = (
            trees.TreeSide(to_dependencies(d, dependencies), offsets, gold.scheme, options.labels == "coarse")
            for d, offsets in sides
        )
        return first, second

    if gold.edus and predicted.edus is not None:
        trees.count_segmentation(counts, *tree_sides("li"))
    if gold.has_tree and predicted.has_tree:
        trees.count_parseval(counts, *tree_sides("li"), options.parseval == "original")
        trees.count_root(counts, *tree_sides("li"))
        trees.count_attachment(counts, *tree_sides(options.dependencies))
    if gold.relations is not None and predicted.relations is not None:
        expected, found = (relations.items_of(*side) for side in sides)
        relations.count_connectives(counts, expected, found)
        relations.count_senses(counts, expected, found, options.level, options.classes)
        relations.count_end_to_end(counts, expected, found, options.level)
        relations.count_calibration(counts, expected, found)
        if not as_rows:
            count_conll16(counts, gold, predicted)
    return counts


def total(counts: Iterable[Counts]) -> Counts:
    """Unlike `+`, this keeps a count of zero, which says that its part was scored."""
    summed: Counts = Counter()
    for item in counts:
        summed.update(item)
    return summed
