"""The tokens that CoNLL-2016 numbers: from `parses.json`, or else from the relations and by guess."""

from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from hypotaxis.document import Span
from hypotaxis.errors import InputError
from hypotaxis.formats.json_text import load_json
from hypotaxis.text.words import word_spans
from hypotaxis.validation import first_problem


class _Word(BaseModel):
    CharacterOffsetBegin: int
    CharacterOffsetEnd: int


class _Sentence(BaseModel):
    words: list[tuple[Any, _Word]]


class _Parse(BaseModel):
    sentences: list[_Sentence]


def read_parses(source: str) -> dict[str, list[list[Span]]]:
    """Each document's sentences, as the spans of their tokens."""
    try:
        parses = TypeAdapter(dict[str, _Parse]).validate_python(load_json(source))
    except ValidationError as error:
        raise InputError(f"{first_problem(error)}. Mend that value.") from None
    return {
        name: [[(w.CharacterOffsetBegin, w.CharacterOffsetEnd) for _, w in s.words] for s in parse.sentences]
        for name, parse in parses.items()
    }


def completed(known: dict[int, Span], text: str) -> tuple[Span, ...] | None:
    """Tokens among which each known one has its number, or None if no text of this length has such."""
    if not all(0 <= number < len(text) and 0 <= a <= b <= len(text) for number, (a, b) in known.items()):
        return None
    tokens: list[Span] = []
    end = 0
    for number, span in sorted(known.items()):
        # Spare words are left out from the front, where `.START` is. Lacking ones take a character.
        missing, words = number - len(tokens), _words(text, end, span[0])
        tokens += (
            words[max(len(words) - missing, 0) :] + [(span[0], span[0])] * (missing - len(words)) + [span]
        )
        end = max(end, span[1])
    return _apart(tokens + _words(text, end, len(text)), text)


def _words(text: str, start: int, end: int) -> list[Span]:
    return [(start + a, start + b) for a, b in word_spans(text[start:end])]


def _apart(tokens: list[Span], text: str) -> tuple[Span, ...] | None:
    """The task's tokeniser gives the stop of a final `U.S.` to two tokens. Here the later one keeps it."""
    limit = len(text)
    for index in reversed(range(len(tokens))):
        start, end = tokens[index][0], min(tokens[index][1], limit)
        while end and text[end - 1].isspace():
            end -= 1
        if not end:
            return None
        limit = min(start, end - 1)
        tokens[index] = (limit, end)
    return tuple(tokens)
