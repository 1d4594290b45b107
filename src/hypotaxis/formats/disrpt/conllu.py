"""DISRPT's `conllu` and `tok`, and CoNLL-U at large: a token a line, marked in the last column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from hypotaxis.document import Document, Edu, Relation, Span, spans
from hypotaxis.document.ranges import runs
from hypotaxis.errors import InputError
from hypotaxis.formats.tabular import Tokenized, split_lines
from hypotaxis.text.words import word_spans

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=(.*))?\s*$", re.IGNORECASE)
_META = re.compile(r"#\s*meta::(\S+)\s*=(.*)")
_EDU_STARTS = {"beginseg=yes", "seg=b-seg"}
_CONNECTIVE_STARTS = {"seg=b-conn", "conn=b-conn"}
_CONNECTIVE_INSIDES = {"seg=i-conn", "conn=i-conn"}


@dataclass
class _Draft:
    id: str
    meta: dict[str, Any] = field(default_factory=dict)
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    tokens: list[Span] = field(default_factory=list)
    syntax: list[tuple[str, str]] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)
    edus: list[int] = field(default_factory=list)
    connectives: list[Span] | None = None
    gap: str = ""
    glued_until: int = 0
    gap_after_glued: str = ""

    def add(self, row: list[str]) -> None:
        marks = {item.strip() for item in row[9].lower().split("|")}
        gap = "" if "spaceafter=no" in marks else " "
        if multiword := re.fullmatch(r"\d+-(\d{1,9})", row[0]):
            self.glued_until, self.gap_after_glued = int(multiword[1]), gap
        if not row[0].isdecimal():
            return
        if self.glued_until:
            gap = ""
            if row[0] == str(self.glued_until):
                self.glued_until, gap = 0, self.gap_after_glued
        opens_paragraph = self.paragraphs[-1:] == [len(self.tokens)]
        before = "\n\n" if opens_paragraph and self.tokens else self.gap
        start = self.length + len(before)
        self.pieces += [before, row[1]]
        self.length, self.gap = start + len(row[1]), gap
        self._mark(marks, start)
        self.tokens.append((start, self.length))
        self.syntax.append((row[4] if row[4] != "_" else row[3], row[7]))

    def _mark(self, marks: set[str], start: int) -> None:
        if marks & _EDU_STARTS or any(mark.startswith("discourse=") for mark in marks):
            self.edus.append(len(self.tokens))
        if marks & (_CONNECTIVE_STARTS | _CONNECTIVE_INSIDES | {"conn=o"}):
            self.connectives = self.connectives or []
            if marks & _CONNECTIVE_INSIDES and self.connectives:
                self.connectives[-1] = (self.connectives[-1][0], self.length)
            elif "conn=o" not in marks:
                self.connectives.append((start, self.length))

    def finish(self, has_sentences: bool) -> Document:
        if not self.tokens:
            return Document("", self.id, meta=self.meta, edus=())
        relations = None
        if self.connectives is not None:
            relations = tuple(Relation("explicit", (), (), connective=(c,)) for c in self.connectives)
        return Document(
            "".join(self.pieces),
            self.id,
            meta=self.meta,
            paragraphs=spans.group(self.tokens, self.paragraphs) if self.paragraphs else None,
            sentences=spans.group(self.tokens, self.sentences) if has_sentences else None,
            edus=tuple(Edu(*s) for s in spans.group(self.tokens, self.edus)) if self.edus else None,
            relations=relations,
            tokens=tuple(self.tokens),
            syntax=tuple(self.syntax) if set(self.syntax) != {("_", "_")} else None,
        )


def read(source: str, name: str, *, has_sentences: bool = True) -> Iterator[Document]:
    draft, is_declared = _Draft(name), False
    for number, line in enumerate(split_lines(source), 1):
        if opening := _NEW_DOCUMENT.match(line):
            if draft.tokens or is_declared:
                yield draft.finish(has_sentences)
            draft, is_declared = _Draft((opening[1] or "").strip() or f"{name}-{number}"), True
        elif meta := _META.match(line):
            draft.meta[meta[1]] = spans.one_line(meta[2])
        elif re.match(r"#\s*newpar(\s|$)", line, re.IGNORECASE):
            draft.paragraphs.append(len(draft.tokens))
        elif line.strip() and not line.startswith("#"):
            row = [cell.strip() for cell in line.split("\t")]
            if len(row) < 10 or not row[1] or not re.fullmatch(r"\d+([-.]\d+)?", row[0]):
                raise InputError(
                    f"line {number} is not a numbered token with ten tab-separated columns. "
                    "Check that the file is whole."
                )
            if row[0] == "1":
                draft.sentences.append(len(draft.tokens))
            draft.add(row)
    yield draft.finish(has_sentences)


def read_tok(source: str, name: str) -> Iterator[Document]:
    return read(source, name, has_sentences=False)


def tokenize(document: Document) -> Tokenized:
    """The tokens that every DISRPT file of a document is numbered by."""
    return Tokenized(document, document.tokens or word_spans(document.text))


def write(document: Document, *, has_sentences: bool = True, year: int = 2025) -> str:
    tokens = tokenize(document)
    marks = _marks(document, tokens, year)
    sentences = {tokens.at(start) for start, _ in document.sentences or ()} if has_sentences else set()
    paragraphs = {tokens.at(start) for start, _ in document.paragraphs or ()}
    syntax = dict(zip(document.tokens or (), document.syntax or (), strict=False))
    lines = [f"# newdoc id = {spans.one_line(document.id)}"]
    if has_sentences:
        lines += [
            f"# meta::{key} = {spans.one_line(value)}"
            for key, value in document.meta.items()
            if isinstance(value, str) and re.fullmatch(r"\S+", key)
        ]
    number = 0
    for index, (span, form) in enumerate(zip(tokens.spans, tokens.forms, strict=True)):
        if index in sentences or (index == 0 and has_sentences):
            number = 0
            lines += [""] * (index > 0) + ["# newpar"] * (index in paragraphs)
        number += 1
        tag, function = syntax.get(span, ("_", "_")) if has_sentences else ("_", "_")
        cells = [str(number), form, "_", "_", tag, "_", "_", function, "_", "|".join(marks[index])]
        lines.append("\t".join(spans.one_line(cell) or "_" for cell in cells))
    return "\n".join(lines) + "\n\n"


def write_tok(document: Document, *, year: int = 2025) -> str:
    return write(document, has_sentences=False, year=year)


def _marks(document: Document, tokens: Tokenized, year: int) -> list[list[str]]:
    begin, inside = ("Conn=B-conn", "Conn=I-conn") if year > 2023 else ("Seg=B-Conn", "Seg=I-Conn")
    connectives: dict[int, str] = {}
    for relation in document.relations or ():
        if relation.type == "explicit":
            for first, last in runs(tokens.touching_any(relation.connective)):
                connectives |= {first: begin} | dict.fromkeys(range(first + 1, last + 1), inside)
    edu_starts = {edu.start for edu in document.edus or ()}
    marks: list[list[str]] = []
    for index, (start, end) in enumerate(tokens.spans):
        marks.append(["SpaceAfter=No"] if tokens.starts[index + 1 : index + 2] == [end] else [])
        if start in edu_starts:
            marks[-1].append("Seg=B-seg" if year > 2023 else "BeginSeg=Yes")
        elif edu_starts and year > 2023:
            marks[-1].append("Seg=O")
        if index in connectives or (document.relations is not None and year > 2023):
            marks[-1].append(connectives.get(index, "Conn=O"))
    return marks
