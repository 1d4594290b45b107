"""Chosen units as text that reads: whole sentences with their closing marks, and a title on its own line."""

import re
from collections.abc import Collection, Sequence

from hypotaxis.document import Document, Span, spans
from hypotaxis.document.schemes import is_same_unit
from hypotaxis.text.scripts import join_units, space_between
from hypotaxis.uses.sentences import Sentence

_LOOSE_END = " \t\r\n\xa0,;:—–-([“，；：、（「،؛"
_CLOSED = re.compile(
    r"""[.!?…。！？؟।۔](?:["'”’»“)\]*_」』）]|\s|\[[^\]]*\]|(?<!\d[.])[\d⁰¹²³⁴-⁹]|,(?=\d))*$"""
)
_OWN_STOPS = "?？؟。।۔"
_PAIRS = {"(": ")", "[": "]", "“": "”", "«": "»", '"': '"'}
_PAIRED_MARK = re.compile(r'[()\[\]“”«»"]')
_LONGEST_ENDING = 40


def places_of(document: Document, sentence: Sentence, chosen: Collection[int]) -> list[Span]:
    """The chosen units of a sentence, without the commas that set off a dropped aside."""
    edus, places = document.edus or (), list[Span]()
    for index in sentence.edus:
        start, end = sentence.clipped(edus[index].span)
        if index in chosen and start < end:
            if places and index - 1 not in chosen and is_same_unit(edus[index].relation):
                places[-1] = _without_loose_end(document.text, places[-1])
            places.append((start, end))
    return places


def readable(text: str, parts: Sequence[tuple[Sentence, list[Span]]]) -> tuple[tuple[Span, ...], str]:
    """The spans that are used, and their text with the marks and line breaks that it needs."""
    used: list[Span] = []
    pieces: list[str] = []
    previous = parts[0][0].block
    for sentence, places in parts:
        places, mark = list(spans.merge(text, places)), ""
        is_whole, is_heading = places[-1][1] == sentence.span[1], sentence.block.kind == "heading"
        if not (is_heading or _is_closed(text[slice(*places[-1])])):
            places[-1] = _without_loose_end(text, places[-1])
            own = text[sentence.span[1] - 1]
            mark = "" if _is_closed(text[slice(*places[-1])]) else own if own in _OWN_STOPS else "."
        body = join_units(text[start:end] for start, end in places)[0]
        if used:
            between = text[used[-1][1] : places[0][0]]
            kept = space_between(pieces[-1], body) if between.strip() else between
            is_apart = (is_heading or previous.kind == "heading") and previous != sentence.block
            pieces.append("\n" if is_apart and "\n" not in kept else kept)
        if mark and body.endswith((',"', ",”")):
            body, mark = body[:-2] + mark + body[-1], ""
        pieces.append(body + ("" if is_whole else _closers(body)) + mark)
        used += places
        previous = sentence.block
    return spans.merge(text, used), "".join(pieces)


def _is_closed(text: str) -> bool:
    return bool(_CLOSED.search(text[-_LONGEST_ENDING:]))


def _without_loose_end(text: str, place: Span) -> Span:
    start, end = place
    return start, start + (len(text[start:end].rstrip(_LOOSE_END)) or end - start)


def _closers(text: str) -> str:
    """What closes the brackets and quotations that are still open."""
    wanted: list[str] = []
    for found in _PAIRED_MARK.finditer(text):
        if wanted and found[0] == wanted[-1]:
            wanted.pop()
        elif found[0] in _PAIRS and not text[found.start() - 1 : found.start()].strip():
            wanted.append(_PAIRS[found[0]])
    return "".join(reversed(wanted))
