"""Writing `conllu` and `tok`: on the input's own lines where it had them, and always on its tokens."""

import re
from collections.abc import Iterator

from hypotaxis.document import Document, spans
from hypotaxis.document.ranges import runs
from hypotaxis.formats.disrpt import marks
from hypotaxis.formats.disrpt.conllu import META, NEW_DOCUMENT
from hypotaxis.formats.tabular import Tokenized, tokenize


def write(document: Document, *, format: str = "conllu", year: int | None = None) -> str:
    tokens, given = tokenize(document), document.original
    if given and given.format == format and _forms(given.lines) == tokens.forms:
        lines = list(given.lines)
    else:
        lines = list(_new_lines(document, tokens, has_sentences=format == "conllu"))
    spelling = marks.spellings(year, given.conventions if given else ())
    token_lines = (index for index, line in enumerate(lines) if _is_token(line))
    for index, roles in zip(token_lines, _roles(document, tokens), strict=True):
        lines[index] = _marked(lines[index], [spelling[role] for role in roles if role in spelling])
    return "\n".join(_with_heading(lines, document, has_meta=format == "conllu")) + "\n\n"


def _is_token(line: str) -> bool:
    return line.partition("\t")[0].strip().isdecimal() and line.count("\t") >= 9


def _forms(lines: tuple[str, ...]) -> list[str]:
    return [spans.one_line(line.split("\t")[1]) for line in lines if _is_token(line)]


def _new_lines(document: Document, tokens: Tokenized, *, has_sentences: bool) -> Iterator[str]:
    sentences = {0} | {tokens.nearest(start) for start, _ in document.sentences or ()}
    paragraphs = {tokens.nearest(start) for start, _ in document.paragraphs or ()}
    syntax = dict(zip(document.tokens or (), document.syntax or (), strict=False)) if has_sentences else {}
    number = 0
    for index, (span, form) in enumerate(zip(tokens.spans, tokens.forms, strict=True)):
        if has_sentences and index in sentences:
            number = 0
            yield from [""] * (index > 0) + ["# newpar"] * (index in paragraphs)
        number += 1
        tag, function = syntax.get(span, ("_", "_"))
        gap = "SpaceAfter=No" if tokens.starts[index + 1 : index + 2] == [span[1]] else "_"
        cells = [str(number), form, "_", "_", tag, "_", "_", function, "_", gap]
        yield "\t".join(spans.one_line(cell) or "_" for cell in cells)


def _roles(document: Document, tokens: Tokenized) -> Iterator[list[str]]:
    starts = {tokens.nearest(edu.start) for edu in document.edus or ()}
    connectives: dict[int, str] = {}
    for relation in document.relations or ():
        if relation.type == "explicit":
            for first, last in runs(tokens.touching_any(relation.connective)):
                connectives |= {first: marks.BEGIN} | dict.fromkeys(range(first + 1, last + 1), marks.INSIDE)
    for index in range(len(tokens.spans)):
        roles = [marks.START if index in starts else marks.NO_START] if starts else []
        yield roles if document.relations is None else [*roles, connectives.get(index, marks.OUTSIDE)]


def _marked(line: str, wanted: list[str]) -> str:
    cells = line.split("\t")
    items = [item for item in cells[9].strip().split("|") if item not in ("", "_")]
    kept = [item for item in items if item in wanted or not marks.role_of(item)]
    cells[9] = "|".join(kept + [mark for mark in wanted if mark not in kept]) or "_"
    return "\t".join(cells)


def _with_heading(lines: list[str], document: Document, *, has_meta: bool) -> list[str]:
    """The id and `meta` are the document's, though a line that already says the same stays as it is."""
    name = spans.one_line(document.id)
    meta = {key: spans.one_line(value) for key, value in document.meta.items() if isinstance(value, str)}
    said = {line: (found[1], spans.one_line(found[2])) for line in lines if (found := META.match(line))}
    lines = [line for line in lines if line not in said or said[line] in meta.items()]
    place = next((index for index, line in enumerate(lines) if NEW_DOCUMENT.match(line)), None)
    if place is None:
        # CoNLL-U Plus wants its list of columns on the first line.
        place = int(bool(lines) and "global.columns" in lines[0])
        lines.insert(place, "")
    if not (opening := NEW_DOCUMENT.match(lines[place])) or (opening[1] or "").strip() != name:
        lines[place] = f"# newdoc id = {name}"
    lines[place + 1 : place + 1] = [
        f"# meta::{key} = {value}"
        for key, value in meta.items()
        if has_meta and re.fullmatch(r"\S+", key) and (key, value) not in said.values()
    ]
    return lines
