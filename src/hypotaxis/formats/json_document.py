"""Hypotaxis's own JSON, which keeps every layer."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any, TypeVar

from pydantic import ValidationError

from hypotaxis.document import Block, Document, Edu, Relation, SecondaryEdge, Signal, Span, Thread, spans
from hypotaxis.document.language import as_tag
from hypotaxis.document.layers import Original
from hypotaxis.errors import InputError
from hypotaxis.formats import json_schema
from hypotaxis.formats.json_schema import DOCUMENT_FORMAT
from hypotaxis.formats.json_text import dump_json, load_json
from hypotaxis.validation import first_problem

Stored = TypeVar("Stored")
Item = TypeVar("Item")


def read(source: str, name: str) -> Iterator[Document]:
    value = load_json(source)
    if isinstance(value, list):
        yield from (from_dict(item, f"{name}-{number}") for number, item in enumerate(value, 1))
    else:
        yield from_dict(value, name)


def from_dict(value: Any, default_id: str = "document") -> Document:
    """A document from the parsed JSON of format 1."""
    if not isinstance(value, dict) or not isinstance(value.get("text"), str):
        raise InputError('a document needs a "text" that is a string. Write {"id": "a", "text": "..."}.')
    if isinstance(version := value.get("format"), int) and version > DOCUMENT_FORMAT:
        raise InputError(
            f"it has format {version}, and this version reads up to {DOCUMENT_FORMAT}. Upgrade Hypotaxis."
        )
    if not isinstance(value.get("meta") or {}, dict):
        raise InputError("`meta` is not an object. Make it one.")
    try:
        stored = json_schema.Document.model_validate(value)
    except ValidationError as error:
        raise InputError(f"{first_problem(error)}. Mend that value.") from None
    text = stored.text

    def tight(span: Span) -> Span:
        return spans.trim(text, *span) if span[0] < span[1] <= len(text) else span

    def edu(e: json_schema.Edu) -> Edu:
        return Edu(*tight(e.span), e.head, e.relation, e.nuclearity, e.order, e.confidence, e.thread)

    def relation(r: json_schema.Relation) -> Relation:
        arg1, arg2, connective = (tuple(map(tight, part or ())) for part in (r.arg1, r.arg2, r.connective))
        confidences = r.confidence, r.overall_confidence
        return Relation(
            r.type, arg1, arg2, tuple(r.senses or ()), connective, r.implicit_connective, *confidences
        )

    return Document(
        text,
        default_id if stored.id is None else str(stored.id),
        stored.scheme or "gum",
        stored.meta or {},
        paragraphs=_each(tight, stored.paragraphs),
        sentences=_each(tight, stored.sentences),
        edus=_each(edu, stored.edus),
        relations=_each(relation, stored.relations),
        threads=_each(lambda thread: Thread(tuple(thread.keywords)), stored.threads),
        tokens=_each(tight, stored.tokens),
        syntax=None if stored.syntax is None else tuple(stored.syntax),
        secondary_edges=_each(
            lambda e: SecondaryEdge(e.source, e.target, e.relation), stored.secondary_edges
        ),
        signals=_each(
            lambda s: Signal(s.type, s.subtype, tuple(s.spans), s.source, s.secondary_edge, s.status),
            stored.signals,
        ),
        blocks=_each(
            lambda b: Block(*tight(b.span), b.kind, b.level, b.page, tuple(b.page_starts or ())),
            stored.blocks,
        ),
        # The key was once free for users' own values, so one that is not a tag is ignored.
        language=as_tag(stored.language) if isinstance(stored.language, str) else None,
        original=_original(stored.original) if stored.original else None,
    )


def _original(stored: json_schema.Original) -> Original:
    return Original(stored.format, tuple(stored.lines), tuple(stored.conventions), tuple(stored.positions))


def _each(convert: Callable[[Stored], Item], items: list[Stored] | None) -> tuple[Item, ...] | None:
    return None if items is None else tuple(map(convert, items))


def to_dict(document: Document) -> dict[str, Any]:
    """The document as JSON format 1, in plain dictionaries and lists."""
    result = {"format": DOCUMENT_FORMAT, "id": document.id, "scheme": document.scheme, "meta": document.meta}
    result |= {"language": document.language} if document.language else {}
    result["text"] = document.text
    has_tree = document.has_tree
    for layer in fields(document):
        items = getattr(document, layer.name)
        if layer.name not in result and isinstance(items, tuple | list):
            result[layer.name] = [
                _edu(item, has_tree) if isinstance(item, Edu) else _plain(item) for item in items
            ]
    if document.original:
        result["original"] = _plain(document.original)
    return result


def _edu(edu: Edu, has_tree: bool) -> dict[str, Any]:
    result: dict[str, Any] = {"span": [edu.start, edu.end], "text": edu.text}
    for key in ("head", "relation", "nuclearity", "order", "confidence", "thread"):
        if getattr(edu, key) is not None or (has_tree and key in ("head", "relation", "nuclearity")):
            result[key] = getattr(edu, key)
    return result


def _plain(item: Any) -> Any:
    if isinstance(item, tuple):
        return [_plain(part) for part in item]
    if isinstance(item, Block):
        values = {"span": list(item.span), "kind": item.kind, "level": item.level, "page": item.page}
        values["page_starts"] = list(item.page_starts) or None
        return {name: value for name, value in values.items() if value is not None}
    if isinstance(item, Relation | Thread | SecondaryEdge | Signal | Original):
        values = {field.name: getattr(item, field.name) for field in fields(item)}
        return {name: _plain(value) for name, value in values.items() if value is not None}
    return item


def write(document: Document) -> str:
    return dump_json(to_dict(document)) + "\n"
