"""A row for each tree arc or relation that a query matches."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import get_args

from hypotaxis.document import Document, Span
from hypotaxis.document.label_names import SENSES, Layer, names_of, nearest, relation_labels, scheme_labels
from hypotaxis.document.layers import RelationType
from hypotaxis.document.nodes import UNLABELLED
from hypotaxis.document.schemes import coarse_class
from hypotaxis.errors import UsageError
from hypotaxis.formats.json_text import dump_json
from hypotaxis.uses.tables import Row

_OWN_COLUMNS = {
    "tree": "nuclearity confidence",
    "relations": "other_senses confidence sense_confidence",
}
_CONTEXT_CHARACTERS = 80
_CUT_WORD = re.compile(r"\S*\s")


@dataclass(frozen=True)
class Query:
    layer: Layer = "tree"
    labels: tuple[str, ...] = ()
    type: str | None = None
    connective: str | None = None
    min_confidence: float = 0

    def __post_init__(self) -> None:
        if self.layer not in get_args(Layer):
            raise UsageError(f"{self.layer!r} is not a layer. Use tree or relations.")
        if self.type not in (None, *get_args(RelationType)):
            raise UsageError(f"{self.type!r} is not a type. Use one of: {', '.join(get_args(RelationType))}.")
        if self.layer == "tree" and (self.type or self.connective):
            raise UsageError("a tree's arcs have no type or connective. Use --layer relations.")
        if not 0 <= self.min_confidence <= 1:
            raise UsageError("a confidence runs from 0 to 1. For 80%, write 0.8.")

    @property
    def columns(self) -> list[str]:
        return (
            f"id layer label class type connective {_OWN_COLUMNS[self.layer]} before arg1 arg2 after "
            "arg1_start arg1_end arg2_start arg2_end connective_start connective_end source"
        ).split()

    def wants(self, label: str, scheme: str) -> bool:
        if not self.labels:
            return True
        names = {name.lower() for name in names_of(label, self.layer, scheme)}
        return any(wanted.lower() in names for wanted in self.labels)

    def trusts(self, confidence: float | None) -> bool:
        """Annotation has no confidence, and always passes."""
        return confidence is None or confidence >= self.min_confidence


def make_query(
    layer: Layer | None,
    labels: Iterable[str],
    type: str | None,
    connective: str | None,
    min_confidence: float,
) -> Query:
    """A sense implies the relations. Where a name is in both layers, a capital letter makes it a sense."""
    labels = tuple(label.strip() for label in labels)
    senses = {name.lower() for name in _known_names("relations", "")}
    is_sense = (
        name.lower() in senses and (name[0].isupper() or "." in name or name in SENSES) for name in labels
    )
    layer = layer or ("relations" if type or connective or any(is_sense) else "tree")
    return Query(layer, labels, type and type.lower(), connective, min_confidence)


def search(documents: Iterable[Document], query: Query) -> Iterator[Row]:
    """A wrong label shows at the first parse. Annotation may have any labels, so there it shows last."""
    names: set[str] = set()
    is_checked = not query.labels
    for document in documents:
        if not is_checked:
            known = _known_names(query.layer, document.scheme)
            items = (document.edus if query.layer == "tree" else document.relations) or ()
            names |= known | _names_in(document, query.layer)
            if known and any(item.confidence is not None for item in items):
                _require_labels(query, names)
                is_checked = True
        yield from find_rows(document, query)
    if names and not is_checked:
        _require_labels(query, names)


def _known_names(layer: Layer, scheme: str) -> set[str]:
    labels = scheme_labels(scheme) if layer == "tree" else SENSES
    return {name for label in labels for name in names_of(label, layer, scheme)}


def _names_in(document: Document, layer: Layer) -> set[str]:
    if layer == "tree":
        labels = {edu.relation for edu in document.edus or () if edu.relation}
    else:
        labels = {label for relation in document.relations or () for label in relation_labels(relation)}
    return {name for label in labels for name in names_of(label, layer, document.scheme)}


def _require_labels(query: Query, names: set[str]) -> None:
    known = {name.lower() for name in names}
    other: Layer = "relations" if query.layer == "tree" else "tree"
    for label in query.labels:
        if label.lower() not in known:
            is_elsewhere = label.lower() in {name.lower() for name in _known_names(other, "gum")}
            raise UsageError(
                f"{label!r} is not a label of the {query.layer}. The nearest: "
                f"{', '.join(nearest(label, names))}. "
                + (f"Or use --layer {other}." if is_elsewhere else "`hypotaxis labels` explains them.")
            )


def find_rows(document: Document, query: Query) -> Iterator[Row]:
    """Keys of `meta` follow the fixed columns. One that has a column's name gets `meta_` in front."""
    blank: Row = dict.fromkeys(query.columns) | {
        "id": document.id,
        "layer": query.layer,
        "source": document.source,
    }
    for key, value in document.meta.items():
        name = str(key)
        while name in blank:
            name = f"meta_{name}"
        blank[name] = dump_json(value) if isinstance(value, dict | list | tuple) else value
    for row in (_arcs if query.layer == "tree" else _relations)(document, query):
        yield blank | row


def _arcs(document: Document, query: Query) -> Iterator[Row]:
    edus = document.edus or ()
    for edu in edus:
        label = edu.relation or UNLABELLED
        if edu.head is not None and query.wants(label, document.scheme) and query.trusts(edu.confidence):
            yield {
                "label": label,
                "class": coarse_class(label, document.scheme),
                "nuclearity": edu.nuclearity,
                "confidence": edu.confidence,
            } | _quoted(document.text, arg1=(edus[edu.head].span,), arg2=(edu.span,))


def _relations(document: Document, query: Query) -> Iterator[Row]:
    for relation in document.relations or ():
        labels = relation_labels(relation)
        label = next((label for label in labels if query.wants(label, document.scheme)), None)
        overall = relation.overall_confidence
        confidence = relation.confidence if overall is None else overall
        written = _joined(document.text, relation.connective)
        connective = written or relation.implicit_connective
        if label is None or query.type not in (None, relation.type) or not query.trusts(confidence):
            continue
        sought = connective if query.type == "implicit" else written
        if query.connective and _plain(query.connective) != _plain(sought or ""):
            continue
        yield _quoted(
            document.text, arg1=relation.arg1, arg2=relation.arg2, connective=relation.connective
        ) | {
            "label": label,
            "class": label.partition(".")[0],
            "type": relation.type,
            "connective": connective,
            "other_senses": " ".join(other for other in labels if other != label) or None,
            "confidence": confidence,
            "sense_confidence": relation.confidence,
        }


def _plain(connective: str) -> list[str]:
    return re.findall(r"\w+", connective.casefold())


def _joined(text: str, spans: Iterable[Span]) -> str:
    return " … ".join(text[start:end] for start, end in spans)


def _quoted(text: str, **parts: tuple[Span, ...]) -> Row:
    """Each part with its offsets, and the whole words on either side of them all."""
    row: Row = {}
    parts = {name: spans for name, spans in parts.items() if spans}
    for name, spans in parts.items():
        row |= {name: _joined(text, spans), f"{name}_start": min(spans)[0], f"{name}_end": max(spans)[1]}
    if parts:
        start, end = min(row[f"{name}_start"] for name in parts), max(row[f"{name}_end"] for name in parts)
        before, after = (
            text[max(start - _CONTEXT_CHARACTERS, 0) : start],
            text[end : end + _CONTEXT_CHARACTERS],
        )
        if start > _CONTEXT_CHARACTERS:
            before = _CUT_WORD.sub("", before, count=1)
        if end + _CONTEXT_CHARACTERS < len(text):
            after = _CUT_WORD.sub("", after[::-1], count=1)[::-1]
        row |= {"before": before.strip(), "after": after.strip()}
    return row
