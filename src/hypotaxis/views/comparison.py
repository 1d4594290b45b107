"""Pairing documents with their gold, and finding where two trees over one text differ."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from hypotaxis.document import Document, Edu, Span
from hypotaxis.document.alignment import move_onto, require_same_text
from hypotaxis.document.ids import file_name
from hypotaxis.document.schemes import coarse_class
from hypotaxis.errors import InputError
from hypotaxis.files import naming
from hypotaxis.formats.sources import OnError

Difference = Literal["extent", "root", "head", "nuclearity", "relation", "subtype", "order"]


def with_gold(
    documents: Sequence[Document], gold: Iterable[Document], on_error: OnError
) -> Iterator[tuple[Document, Document]]:
    """Pairs by id, unless there is one of each. The gold is moved onto its document's text."""
    gold = list(gold)
    by_id = defaultdict(list)
    for reference in gold:
        name = documents[0].id if len(gold) == len(documents) == 1 else reference.id
        by_id[file_name(name)].append(reference)
    for document in documents:
        try:
            with naming(document.id):
                reference = _gold_of(document, by_id[file_name(document.id)])
        except InputError as error:
            on_error(error)
        else:
            yield document, reference


def _gold_of(document: Document, candidates: list[Document]) -> Document:
    if not candidates:
        raise InputError("no gold document has this id. Give both sides the same ids.")
    visible = "".join(document.text.split())
    gold = next((item for item in candidates if "".join(item.text.split()) == visible), candidates[0])
    if visible and not gold.has_tree:
        raise InputError(
            f"the gold in {gold.source or gold.id} has no tree. Give an annotated file, such as rs3 or json."
        )
    require_same_text(gold.text, document.text)
    return move_onto(gold, document.text)


def differences(document: Document, other: Document) -> list[list[Difference]]:
    """For each of the document's EDUs, all the ways in which the other tree has it otherwise."""
    edus, others = document.edus or (), other.edus or ()
    twins = {edu.span: edu for edu in others}
    found: list[list[Difference]] = []
    siblings: dict[int, list[int]] = defaultdict(list)
    for index, edu in enumerate(edus):
        twin = twins.get(edu.span)
        if twin is None:
            found.append(["extent"])
        elif edu.head is None or twin.head is None:
            found.append([] if edu.head == twin.head else ["root"])
        else:
            found.append(_in_labels(edu, document.scheme, twin, other.scheme))
            if edus[edu.head].span != others[twin.head].span:
                found[-1].insert(0, "head")
            elif edu.order is not None and twin.order is not None:
                siblings[edu.head].append(index)
    for members in siblings.values():
        ours, theirs = _ranks([edus[i] for i in members]), _ranks([twins[edus[i].span] for i in members])
        for index in members:
            if ours[edus[index].span] != theirs[edus[index].span]:
                found[index].append("order")
    return found


def _in_labels(edu: Edu, scheme: str, twin: Edu, twin_scheme: str) -> list[Difference]:
    found: list[Difference] = []
    label, twin_label = (edu.relation or "").lower(), (twin.relation or "").lower()
    if edu.nuclearity and twin.nuclearity and edu.nuclearity != twin.nuclearity:
        found.append("nuclearity")
    if label != twin_label:
        is_same_class = coarse_class(label, scheme) == coarse_class(twin_label, twin_scheme)
        found.append("subtype" if is_same_class else "relation")
    return found


def _ranks(siblings: list[Edu]) -> dict[Span, int]:
    """How many attach before each. The orders themselves also count dependents that only one tree has."""
    before: dict[int, int] = {}
    for rank, order in enumerate(sorted(edu.order or 0 for edu in siblings)):
        before.setdefault(order, rank)
    return {edu.span: before[edu.order or 0] for edu in siblings}
