"""Sentence ends that are hard to see: under a note's mark, or with no space after them."""

from dataclasses import dataclass

import regex

from hypotaxis.document.language import Language
from hypotaxis.document.spans import Span

_RANGE = r"\d{1,3}(?:[,–-]\d{1,3}){0,9}"
_MARK = rf"\[[^\[\]\r\n]{{1,30}}\]|\({_RANGE}\)|[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,˒⁻]{{0,20}}+|[*†‡]{{1,3}}"
_AFTER_STOP = regex.compile(
    rf"(?=[.?!])(?<=(?<before>\w{{1,40}}|[)\]%\"”’]))(?<stop>[.?!])[\"”’')]{{0,2}}"
    rf"(?:(?<marks>(?:{_MARK}){{1,9}}+|(?<number>{_RANGE}))(?:\s++(?<next>[\"“‘]?\p{{Lu}})?|$)"
    r"|(?<joined>\p{Lu}\p{Ll}{0,30}+)(?=[\s,'’]))"
)
_IN_A_NAME = regex.compile(r"[./\\@`_:=]")


@dataclass(frozen=True)
class HiddenStops:
    note_marks: list[Span]
    sentence_starts: list[int]
    unspaced_starts: list[int]
    """Where a sentence may start although no space comes before. A dotted name looks the same."""


def find_hidden_stops(text: str, language: Language) -> HiddenStops:
    found = HiddenStops([], [], [])
    abbreviations, function_words = set(language.abbreviations.split()), set(language.function_words.split())
    for match in _AFTER_STOP.finditer(text):
        before, is_dot = match["before"], match["stop"] == "."
        is_in_name = _IN_A_NAME.match(text[max(match.start("before") - 1, 0)]) and before.isalnum()
        is_abbreviated = is_dot and (
            before.lower() in abbreviations or (len(before) == 1 and before.isalpha())
        )
        if match["marks"]:
            if match["number"] and (is_abbreviated or is_in_name or before[-1].isdigit()):
                continue
            found.note_marks.append(match.span("marks"))
            found.sentence_starts.extend(match.starts("next") if not is_abbreviated else ())
        elif not (is_abbreviated or is_in_name):
            is_sure = not is_dot or match["joined"].lower() in function_words
            if is_sure or (before.islower() and len(match["joined"]) > 1):
                found.unspaced_starts.append(match.start("joined"))
                found.sentence_starts.extend(match.starts("joined") if is_sure else ())
    return found
