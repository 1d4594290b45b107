"""The relations of the CoNLL-2016 shared task: one a line, over separate raw texts and numbered tokens."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from hypotaxis.document import Document, Relation, Span, spans
from hypotaxis.document.given import TASK_ARGUMENTS
from hypotaxis.document.layers import Original
from hypotaxis.document.ranges import runs
from hypotaxis.errors import InputError, warn
from hypotaxis.files import naming
from hypotaxis.formats.json_text import dump_json, load_json
from hypotaxis.formats.relations.conll16_senses import ENTREL, TASK_SENSES, task_sense
from hypotaxis.formats.relations.conll16_tokens import completed
from hypotaxis.formats.relations.pdtb import TYPE_NAMES, make_relation
from hypotaxis.formats.tabular import Tokenized, numbered_lines, tokenize
from hypotaxis.validation import first_problem

_TYPES = {kind: name for kind, name in TYPE_NAMES.items() if kind not in ("hypophora", "norel")}
_TYPES["altlexc"] = "AltLex"

Address = list[int]
"""A token's start and end, its number in the document, its sentence's, and its own in that sentence."""


class _Part(BaseModel):
    CharacterSpanList: list[Span] | None = None
    TokenList: list[Address | int] = []
    RawText: str = ""

    @property
    def addresses(self) -> list[Address]:
        return [token for token in self.TokenList if isinstance(token, list) and len(token) > 1]

    def numbered(self, tokens: Sequence[Span]) -> list[Span]:
        numbers = (
            n for token in self.TokenList for n in (token[2:3] if isinstance(token, list) else [token])
        )
        return [tokens[number] for number in numbers if 0 <= number < len(tokens)]

    def spans(self, text: str, tokens: Sequence[Span], line: int) -> list[Span]:
        if self.CharacterSpanList is not None:
            return self.CharacterSpanList
        if len(self.addresses) == len(self.TokenList):
            return list(spans.merge(text, ((token[0], token[1]) for token in self.addresses)))
        if len(found := self.numbered(tokens)) < len(self.TokenList):
            raise InputError(
                f"line {line} numbers tokens that are not known. Put the task's parses.json beside raw/."
            )
        return list(spans.merge(text, found))


class Line(BaseModel):
    DocID: str
    ID: int | str | None = None
    Type: str
    Sense: list[str] = []
    SourceSense: list[str] = []
    """Ours: the senses before they were mapped to the task's."""
    Arg1: _Part
    Arg2: _Part
    Connective: _Part = _Part()

    @property
    def parts(self) -> tuple[_Part, ...]:
        return self.Arg1, self.Arg2, self.Connective

    def relation(self, text: str, tokens: Sequence[Span], number: int) -> Relation:
        is_current = _mapped(self.SourceSense) == self.Sense
        places = [part.spans(text, tokens, number) for part in self.parts]
        senses = self.SourceSense if is_current else self.Sense
        return make_relation(text, number, self.Type, places, senses, self.Connective.RawText)


def read_lines(source: str) -> dict[str, list[tuple[int, Line]]]:
    """The numbered lines of each document."""
    lines = defaultdict(list)
    for number, text in numbered_lines(source):
        with naming(f"line {number}"):
            line = _line(text)
        lines[line.DocID].append((number, line))
    return lines


def _line(text: str) -> Line:
    try:
        return Line.model_validate(load_json(text))
    except ValidationError as error:
        raise InputError(f"{first_problem(error)}. Mend that value.") from None


def read(
    lines: list[tuple[int, Line]] | None, raw: str, name: str, words: Sequence[Sequence[Span]] = ()
) -> Document:
    """`words` holds each sentence's tokens, where they are known."""
    known = dict(enumerate(span for sentence in words for span in sentence)) or {
        token[2]: (token[0], token[1])
        for _, line in lines or ()
        for part in line.parts
        for token in part.addresses
        if len(token) > 2
    }
    tokens = completed(known, raw) if known else None
    if known and not tokens:
        warn(f"{name}: its tokens' numbers and offsets don't fit its raw text, so they are numbered anew.")
    firsts = list(accumulate((len(sentence) for sentence in words[:-1] if sentence), initial=0))
    kept = tuple(dump_json(line.model_dump(exclude_defaults=True)) for _, line in lines or ())
    return Document(
        raw,
        name,
        sentences=spans.group(tokens, firsts) if tokens and words else None,
        relations=None if lines is None else tuple(line.relation(raw, tokens or (), n) for n, line in lines),
        tokens=tokens,
        original=Original("conll16", kept, (TASK_ARGUMENTS,)),
    )


class TaskRelation(NamedTuple):
    """A relation as the task's scorer sees it."""

    relation: Relation
    senses: list[str]
    parts: Sequence[Sequence[Span]]
    """Those of Arg1, Arg2 and the connective that count."""
    given: Line | None


def task_relations(document: Document, tokens: Tokenized) -> Iterator[TaskRelation]:
    """The task leaves out the punctuation at an argument's edges. What its own files say stays as it is."""
    original = document.original
    lines = map(_line, original.lines) if original and TASK_ARGUMENTS in original.conventions else ()
    read = defaultdict(list)
    for number, line in enumerate(lines, 1):
        old = line.relation(document.text, document.tokens or (), number)
        read[old.type, old.arg1, old.arg2, old.connective].append((old, line))
    for relation in document.relations or ():
        if relation.type not in _TYPES:
            continue
        senses = [ENTREL] if relation.type == "entrel" else _mapped(relation.senses)
        places = (relation.arg1, relation.arg2, relation.connective)
        if waiting := read[relation.type, *places]:
            old, given = waiting.pop(0)
            parts = [
                p.numbered(document.tokens or ()) or own for p, own in zip(given.parts, places, strict=True)
            ]
            yield TaskRelation(relation, given.Sense if relation == old else senses, parts, given)
        else:
            arguments = [_without_edges(part, tokens) for part in places[:2]]
            yield TaskRelation(relation, senses, [*arguments, relation.connective], None)


def _mapped(senses: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(map(task_sense, senses)))


def _without_edges(argument: Sequence[Span], tokens: Tokenized) -> Sequence[Span]:
    pieces = (
        [tokens.spans[i] for i in range(first, last + 1) if tokens.forms[i].strip(spans.EDGE_PUNCTUATION)]
        for first, last in runs(tokens.touching_any(argument))
    )
    return [(piece[0][0], piece[-1][1]) for piece in pieces if piece] or argument


def write(document: Document, name: str, first_id: int) -> Iterator[str]:
    """Lines in the layout of the task's gold."""
    tokens = tokenize(document)
    sentences = spans.SpanIndex(document.sentences or [(0, len(document.text))])

    def address(index: int) -> Address:
        sentence = sentences.at(tokens.starts[index])
        return [
            *tokens.spans[index],
            index,
            sentence,
            index - tokens.touching(sentences.spans[sentence]).start,
        ]

    def part(
        own: Sequence[Span], counted: Sequence[Span], given: _Part | None, otherwise: str
    ) -> dict[str, Any]:
        addresses = [token for token in given.addresses if len(token) > 2] if given else []
        return {
            "CharacterSpanList": own,
            "RawText": " ".join(document.text[start:end] for start, end in own) or otherwise,
            "TokenList": addresses or [address(index) for index in tokens.touching_any(counted)],
        }

    if any(relation.type not in _TYPES for relation in document.relations or ()):
        warn("conll16 has no Hypophora or NoRel, and drops them. pdtb and json keep them.")
    for number, (relation, senses, parts, given) in enumerate(task_relations(document, tokens), first_id):
        own = zip(
            (relation.arg1, relation.arg2, relation.connective),
            parts,
            given.parts if given else [None] * 3,
            ("", "", relation.implicit_connective or ""),
            strict=True,
        )
        line = {
            "DocID": name,
            "ID": given.ID if given and given.ID is not None else number,
            "Type": _TYPES[relation.type],
            "Sense": senses or [_TYPES[relation.type]],
            **{key: part(*values) for key, values in zip(("Arg1", "Arg2", "Connective"), own, strict=True)},
        }
        if relation.senses and list(relation.senses) != senses:
            line["SourceSense"] = list(relation.senses)
        yield dump_json(line) + "\n"


def as_system_output(text: str) -> str:
    """A line that `write` gave, as the scorer takes predictions: token numbers alone, and one valid sense."""
    line = load_json(text)
    senses = [sense for sense in _mapped(line["Sense"]) if sense in TASK_SENSES][:1]
    parts = {
        key: {"TokenList": [t[2] for t in line[key]["TokenList"]]} for key in ("Arg1", "Arg2", "Connective")
    }
    return (
        dump_json({"DocID": line["DocID"], "Type": line["Type"], "Sense": senses, **parts}) + "\n"
        if senses
        else ""
    )
