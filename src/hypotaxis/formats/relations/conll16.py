"""The `relations.json` of the CoNLL-2016 shared task: a relation a line, over separate raw texts."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel, ValidationError

from hypotaxis.document import Document, Span, spans
from hypotaxis.errors import InputError
from hypotaxis.files import naming
from hypotaxis.formats.disrpt import conllu
from hypotaxis.formats.json_text import dump_json, load_json
from hypotaxis.formats.relations.pdtb import TYPE_NAMES, make_relation
from hypotaxis.formats.tabular import numbered_lines
from hypotaxis.validation import first_problem


class _Part(BaseModel):
    CharacterSpanList: list[Span] | None = None
    TokenList: list[list[int] | int] = []
    RawText: str = ""

    def spans(self, text: str, line: int) -> list[Span]:
        if self.CharacterSpanList is not None:
            return self.CharacterSpanList
        places = [
            (token[0], token[1]) for token in self.TokenList if isinstance(token, list) and len(token) > 1
        ]
        if len(places) < len(self.TokenList):
            raise InputError(f"line {line} gives token numbers without offsets. Add each CharacterSpanList.")
        return list(spans.merge(text, places))


class Line(BaseModel):
    DocID: str
    Type: str
    Sense: list[str] = []
    Arg1: _Part
    Arg2: _Part
    Connective: _Part = _Part()


def read_lines(source: str) -> dict[str, list[tuple[int, Line]]]:
    """The numbered lines of each document."""
    lines = defaultdict(list)
    for number, text in numbered_lines(source):
        with naming(f"line {number}"):
            try:
                line = Line.model_validate(load_json(text))
            except ValidationError as error:
                raise InputError(f"{first_problem(error)}. Mend that value.") from None
        lines[line.DocID].append((number, line))
    return lines


def read(lines: list[tuple[int, Line]], raw: str, name: str) -> Document:
    relations = (
        make_relation(
            raw,
            number,
            line.Type,
            [part.spans(raw, number) for part in (line.Arg1, line.Arg2, line.Connective)],
            line.Sense,
            line.Connective.RawText,
        )
        for number, line in lines
    )
    return Document(raw, name, relations=tuple(relations))


def write(document: Document, name: str, first_id: int) -> Iterator[str]:
    tokens = conllu.tokenize(document)
    sentences = spans.SpanIndex(document.sentences or [(0, len(document.text))])

    def token(index: int) -> list[int]:
        sentence = sentences.at(tokens.starts[index])
        return [
            *tokens.spans[index],
            index,
            sentence,
            index - tokens.touching(sentences.spans[sentence]).start,
        ]

    def part(places: tuple[Span, ...], otherwise: str = "") -> dict[str, object]:
        return {
            "CharacterSpanList": places,
            "RawText": " ".join(document.text[start:end] for start, end in places) or otherwise,
            "TokenList": [token(index) for index in tokens.touching_any(places)],
        }

    for number, relation in enumerate(document.relations or (), first_id):
        line = {
            "DocID": name,
            "ID": number,
            "Type": TYPE_NAMES[relation.type],
            "Sense": relation.senses or [TYPE_NAMES[relation.type]],
            "Arg1": part(relation.arg1),
            "Arg2": part(relation.arg2),
            "Connective": part(relation.connective, relation.implicit_connective or ""),
        }
        yield dump_json(line) + "\n"
