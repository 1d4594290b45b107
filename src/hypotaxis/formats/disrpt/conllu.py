"""Reading DISRPT's `conllu` and `tok`, and CoNLL-U at large: a token a line, marked in the last column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hypotaxis.document import Document, Edu, Relation, Span, spans
from hypotaxis.document.layers import Original
from hypotaxis.errors import InputError
from hypotaxis.formats.disrpt import marks
from hypotaxis.formats.tabular import split_lines

NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=(.*))?\s*$", re.IGNORECASE)
META = re.compile(r"#\s*meta::(\S+)\s*=(.*)")


@dataclass
class _Draft:
    id: str
    roles: set[str | None]
    """Those of the marks in the whole file."""
    lines: list[str] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    tokens: list[Span] = field(default_factory=list)
    syntax: list[tuple[str, str]] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)
    edus: list[int] = field(default_factory=list)
    connectives: list[Span] = field(default_factory=list)
    gap: str = ""
    glued_until: int = 0
    gap_after_glued: str = ""

    def add_line(self, line: str, number: int) -> None:
        if not line.strip():
            self.lines += [""] if self.lines and self.lines[-1] else []
            return
        self.lines.append(line)
        if re.match(r"#\s*newpar(\s|$)", line, re.IGNORECASE):
            self.paragraphs.append(len(self.tokens))
        elif not line.startswith("#"):
            row = [cell.strip() for cell in line.split("\t")]
            if len(row) < 10 or not row[1] or not re.fullmatch(r"\d+([-.]\d+)?", row[0]):
                raise InputError(
                    f"line {number} is not a numbered token with ten tab-separated columns. "
                    "Check that the file is whole."
                )
            if row[0] == "1":
                self.sentences.append(len(self.tokens))
            self._add_row(row)

    def take_comments(self) -> list[str]:
        """Those since the last token."""
        comments = []
        while self.lines and self.lines[-1][:1] in ("", "#"):
            comments.append(self.lines.pop())
        return [line for line in reversed(comments) if line]

    def _add_row(self, row: list[str]) -> None:
        items = {item.strip() for item in row[9].lower().split("|")}
        gap = "" if "spaceafter=no" in items else " "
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
        self._mark(items, start)
        self.tokens.append((start, self.length))
        self.syntax.append((row[4] if row[4] != "_" else row[3], row[7]))

    def _mark(self, items: set[str], start: int) -> None:
        roles = set(map(marks.role_of, items))
        is_gums_start = marks.START not in self.roles and any(i.startswith("discourse=") for i in items)
        if marks.START in roles or is_gums_start:
            self.edus.append(len(self.tokens))
        if marks.BEGIN in roles:
            self.connectives.append((start, self.length))
        elif marks.INSIDE in roles and self.connectives and self.connectives[-1][1] == self.tokens[-1][1]:
            self.connectives[-1] = (self.connectives[-1][0], self.length)

    def finish(self, format: str, used: tuple[str, ...]) -> Document:
        meta = {found[1]: spans.one_line(found[2]) for line in self.lines if (found := META.match(line))}
        if not self.tokens:
            return Document("", self.id, meta=meta, edus=())
        relations = tuple(Relation("explicit", (), (), connective=(span,)) for span in self.connectives)
        return Document(
            "".join(self.pieces),
            self.id,
            meta=meta,
            paragraphs=spans.group(self.tokens, self.paragraphs) if self.paragraphs else None,
            sentences=spans.group(self.tokens, self.sentences) if format == "conllu" else None,
            edus=tuple(Edu(*s) for s in spans.group(self.tokens, self.edus)) if self.edus else None,
            relations=relations if self.roles.intersection(marks.CONNECTIVE_ROLES) else None,
            tokens=tuple(self.tokens),
            syntax=tuple(self.syntax) if set(self.syntax) != {("_", "_")} else None,
            original=Original(format, tuple(self.lines if self.lines[-1] else self.lines[:-1]), used),
        )


def read(source: str, name: str, *, format: str = "conllu") -> Iterator[Document]:
    used = marks.used_in(source)
    roles = set(map(marks.role_of, used))
    draft, is_declared = _Draft(name, roles), False
    for number, line in enumerate(split_lines(source), 1):
        if opening := NEW_DOCUMENT.match(line):
            # The comments of a document's first sentence come in any order.
            comments = draft.take_comments() if draft.tokens or not is_declared else []
            if draft.tokens or is_declared:
                yield draft.finish(format, used)
            draft, is_declared = _Draft((opening[1] or "").strip() or f"{name}-{number}", roles), True
            for comment in comments:
                draft.add_line(comment, number)
        draft.add_line(line, number)
    yield draft.finish(format, used)
