"""SciDTB's JSON files: EDUs with heads and labels, but no nuclearity or attachment order."""

import re
from collections.abc import Iterator

from pydantic import BaseModel, ValidationError

from hypotaxis.document import Document, Edu, nodes, spans
from hypotaxis.document.model import cycle_error, find_cycle
from hypotaxis.document.schemes import GUM_MULTINUCLEAR, SCIDTB_MULTINUCLEAR, guess_scheme
from hypotaxis.errors import InputError
from hypotaxis.formats.json_text import dump_json, load_json
from hypotaxis.text.scripts import join_units
from hypotaxis.validation import first_problem

_MARKS = re.compile(r"(?:<[SP]>\s*)+$")


class _Entry(BaseModel):
    id: int
    parent: int
    text: str
    relation: str | None = None


class _File(BaseModel):
    root: list[_Entry]


def read(source: str, name: str) -> Iterator[Document]:
    try:
        entries = [entry for entry in _File.model_validate(load_json(source)).root if entry.id]
    except ValidationError as error:
        raise InputError(f"{first_problem(error)}. Check that this is a SciDTB file.") from None
    index_of = {entry.id: index for index, entry in enumerate(entries)}
    if len(index_of) < len(entries):
        raise InputError("two units have the same id. Number them 1, 2, 3 and so on.")
    texts = [_MARKS.sub("", entry.text).strip() for entry in entries]
    for entry, text in zip(entries, texts, strict=True):
        if entry.parent > 0 and entry.parent not in index_of:
            raise InputError(
                f"unit {entry.id} has parent {entry.parent}, which is not in the file. Attach it again."
            )
        if not text:
            raise InputError(f"unit {entry.id} has no text. Give it some, or remove it.")
    heads = [index_of.get(entry.parent) for entry in entries]
    if cycle := find_cycle(heads):
        raise cycle_error("units", [entries[index].id for index in cycle])
    text, places = join_units(texts)
    edus = [
        Edu(*place) if head is None else _attached(place, head, entry.relation)
        for place, head, entry in zip(places, heads, entries, strict=True)
    ]
    labels = {edu.relation for edu in edus if edu.relation} - {"same-unit"}

    def groups(mark: str) -> tuple[spans.Span, ...] | None:
        ends = [i + 1 for i, entry in enumerate(entries) if mark in entry.text.strip()[len(texts[i]) :]]
        return spans.group(places, ends) if ends else None

    yield Document(
        text,
        name,
        "gum" if labels and guess_scheme(labels) == "gum" else "scidtb",
        paragraphs=groups("<P>"),
        sentences=groups("<S>"),
        edus=tuple(nodes.nearest_first(edus) if any(entry.parent >= 0 for entry in entries) else edus),
    )


def _attached(place: spans.Span, head: int, label: str | None) -> Edu:
    is_nucleus = (label or "").lower() in SCIDTB_MULTINUCLEAR | GUM_MULTINUCLEAR
    return Edu(*place, head, label or nodes.UNLABELLED, "nucleus" if is_nucleus else "satellite")


def write(document: Document) -> str:
    sentence_ends = {end for _, end in document.sentences or ()}
    paragraph_ends = {end for _, end in document.paragraphs or ()}
    root = (0, "ROOT") if document.has_tree else (-1, "null")
    entries = [{"id": 0, "parent": -1, "text": "ROOT", "relation": "null"}]
    for index, edu in enumerate(document.edus or ()):
        # A space keeps a text that ends like a mark from being read as one.
        text = re.sub(r"<([SP]>)$", r"< \1", edu.text)
        text += " <S>" * (edu.end in sentence_ends) + " <P>" * (edu.end in paragraph_ends)
        parent, label = root if edu.head is None else (edu.head + 1, edu.relation or nodes.UNLABELLED)
        entries.append({"id": index + 1, "parent": parent, "text": text, "relation": label})
    return dump_json({"root": entries}, indent=1) + "\n"
