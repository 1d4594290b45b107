"""The `tree` output: a document as an indented outline for the terminal."""

import textwrap
from collections.abc import Iterator

from hypotaxis.document import Document, Edu, Relation, Span
from hypotaxis.document.centrality import depths, extents
from hypotaxis.document.ranges import format_ranges
from hypotaxis.markup import printable
from hypotaxis.uses.glossary import arc_meaning, relation_meaning
from hypotaxis.views.confidence import shown_confidence

_KEY = (
    "● is a nucleus: a main point. ○ is a satellite: it supports another unit, and is indented further. "
    "A percentage is the chance that the link is right."
)
_MAX_DEPTH = 10
_QUOTED = 70


def outline(document: Document, width: int | None = None, *, with_key: bool = True) -> str:
    """Without a width, no line is wrapped."""
    edus = document.edus or ()
    rows = [("", f"{printable(document.id)}: {len(edus)} unit{'s' * (len(edus) != 1)}")]
    if with_key and document.has_tree:
        rows.append(("", _KEY))
    if edus:
        rows += [("", ""), *_unit_rows(document)]
    if document.relations:
        rows += [("", ""), ("", "Relations")]
        rows += [row for relation in document.relations for row in _relation_rows(document.text, relation)]
    if len(document.threads or ()) > 1:
        rows += [("", ""), ("", "Threads"), *_thread_rows(document)]
    return "".join(_wrapped(*row, width) + "\n" for row in rows)


def _wrapped(prefix: str, text: str, width: int | None) -> str:
    if width is None or not text:
        return prefix + text
    return textwrap.fill(
        text, max(width, len(prefix) + 30), initial_indent=prefix, subsequent_indent=" " * len(prefix)
    )


def _unit_rows(document: Document) -> Iterator[tuple[str, str]]:
    edus, has_tree = document.edus or (), document.has_tree
    digits = len(str(len(edus)))
    for index, (edu, depth, (first, last)) in enumerate(zip(edus, depths(edus), extents(edus), strict=True)):
        is_satellite = edu.head is not None and edu.nuclearity != "nucleus"
        mark = ("○ " if is_satellite else "● ") * has_tree
        prefix = f"{index + 1:>{digits}} {'  ' * min(depth, _MAX_DEPTH)}{mark}"
        yield prefix, printable(edu.text)
        if has_tree:
            scope = f", for units {first + 1}-{last + 1}" if first < last and edu.head is not None else ""
            yield " " * len(prefix) + "└ ", _link(edu, document.scheme, scope) + _chance(edu.confidence)


def _link(edu: Edu, scheme: str, scope: str) -> str:
    if edu.head is None:
        return "the central unit (root)"
    role = edu.nuclearity or "satellite"
    label = printable(edu.relation or "unlabelled")
    return f"{arc_meaning(edu, scheme)} {edu.head + 1} ({role}, {label}{scope})"


def _chance(confidence: float | None) -> str:
    return "" if confidence is None else f" {min(confidence, 0.99):.0%}"


def _relation_rows(text: str, relation: Relation) -> Iterator[tuple[str, str]]:
    def quote(spans: tuple[Span, ...]) -> str:
        words = " … ".join(printable(text[start:end]) for start, end in spans)
        return words if len(words) <= _QUOTED else f"{words[: _QUOTED // 2]}…{words[-_QUOTED // 2 :]}"

    cue = f' "{quote(relation.connective)}"' if relation.connective else ""
    if relation.implicit_connective:
        cue = f" ({printable(relation.implicit_connective)})"
    senses = f" ({printable(', '.join(relation.senses))})" if relation.senses else ""
    chance = _chance(shown_confidence(relation))
    yield "  ", f"{relation.type}{cue}: {relation_meaning(relation)}{senses}{chance}"
    yield from (
        (f"    Arg{n}  ", quote(spans)) for n, spans in enumerate((relation.arg1, relation.arg2), 1) if spans
    )


def _thread_rows(document: Document) -> Iterator[tuple[str, str]]:
    edus = document.edus or ()
    for number, thread in enumerate(document.threads or ()):
        own = [index for index, edu in enumerate(edus) if edu.thread == number]
        yield "  ", f"{printable(', '.join(thread.keywords))}: units {format_ranges(own).replace(',', ', ')}"
