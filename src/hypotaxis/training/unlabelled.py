"""Unlabelled text in pieces of a document's size, some of them restyled.

Such text is mostly edited prose, and users also bring transcripts, notes and lists.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from hypotaxis.errors import InputError
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.sources import read_path
from hypotaxis.text.layout import find_paragraphs

Style = Callable[[list[str], np.random.Generator], list[str]]

_LONGEST_PIECE = 1200
_RESTYLED = 0.4
_SENTENCE_BREAK = re.compile(r"(?<=[a-z)\d]{2}[.!?])\s+(?=[A-Z])")
_QUOTATION = re.compile(r"[\"“]([^\"“”]{2,})[\"”]")
_FILLERS = ("uh,", "um,", "you know,", "I mean,", "like,", "so", "well,", "—")
_REPLIES = ("Yeah.", "Okay.", "Right.", "Mhm.", "Oh, really?", "No, no.", "I know.", "What?")
_MARKERS = ("- ", "* ", "• ", "{}. ", "{}) ", "({}) ", "")
_FEWEST_SPOKEN_WORDS = 120


def read_unlabelled(path: Path) -> list[str]:
    """Every piece as it is, and some of them again in another style, in a fixed random order."""
    random = np.random.default_rng(0)
    texts = []
    for document in read_path(path, Reading()):
        for paragraphs in _pieces(document.text):
            style = _STYLES[random.integers(len(_STYLES))] if random.random() < _RESTYLED else None
            versions = paragraphs, _dialogue(paragraphs, random), style(paragraphs, random) if style else []
            texts += ["\n\n".join(version) for version in versions]
    if not (texts := [text for text in texts if text.strip()]):
        raise InputError(f"{path}: it holds no text. Set `unlabelled` to a file or a folder of texts.")
    return [texts[index] for index in random.permutation(len(texts))]


def _pieces(text: str) -> Iterator[list[str]]:
    piece: list[str] = []
    size = 0
    for start, end in find_paragraphs(text):
        for paragraph in re.findall(rf"(?:\S+\s*){{1,{_LONGEST_PIECE}}}", text[start:end]):
            if size + len(paragraph.split()) > _LONGEST_PIECE:
                yield piece
                piece, size = [], 0
            piece.append(paragraph)
            size += len(paragraph.split())
    yield piece


def _dialogue(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """What a story's people say, as a transcript."""
    turns = [" ".join(_QUOTATION.findall(paragraph)).strip() for paragraph in paragraphs]
    turns = [re.sub(r",$", ".", turn) for turn in turns if turn]
    return _spoken(turns, random) if len(" ".join(turns).split()) >= _FEWEST_SPOKEN_WORDS else []


def _spoken(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """With fillers, restarts, run-on sentences and a listener's replies."""
    turns, rate = [], random.uniform(0, 0.05)
    for paragraph in paragraphs:
        joined = re.sub(r"\. (?=(?:It|The|They|We|He|She|You|This|There)\b)(\w)", _run_on(random), paragraph)
        words: list[str] = []
        for word in joined.split():
            if words and random.random() < rate * (5 if words[-1][-1] == "," else 0.6):
                words += [*words[-2:]] if random.random() < 0.2 else [str(random.choice(_FILLERS))]
            words.append(word)
        turns += [" ".join(words), *([str(random.choice(_REPLIES))] if random.random() < 4 * rate else [])]
    return turns


def _run_on(random: np.random.Generator) -> Callable[[re.Match[str]], str]:
    def join(match: re.Match[str]) -> str:
        return (
            match[0] if random.random() < 0.6 else random.choice([", and ", ", so ", ", "]) + match[1].lower()
        )

    return join


def _unpunctuated(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    marks = r"[,;:\"“”]" if random.random() < 0.5 else r"[,;:\"“”.!?()]"
    bare = [re.sub(rf"{marks}(?!\d)", "", paragraph) for paragraph in paragraphs]
    return [paragraph.lower() for paragraph in bare] if random.random() < 0.5 else bare


def _outlined(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """With headings made of a paragraph's own words, and some paragraphs as lists."""
    blocks, hashes = [], random.choice(["", "", "# ", "## "])
    for paragraph in paragraphs:
        phrase = re.search(r"\b(?:[Tt]he|an?|of) ((?:\w{5,} ?){1,3})", paragraph)
        if phrase and random.random() < 0.4:
            blocks.append(hashes + (str.upper if random.random() < 0.2 else str.title)(phrase[1].strip()))
        lead, *items = _SENTENCE_BREAK.split(paragraph)
        if len(items) > 1 and random.random() < 0.5:
            marker, stop = str(random.choice(_MARKERS)), random.choice([".", ""])
            lines = [marker.format(n) + item.removesuffix(".") + stop for n, item in enumerate(items, 1)]
            blocks += [lead.removesuffix(".") + ":", ("\n" if marker else "\n\n").join(lines)]
        else:
            blocks.append(paragraph)
    return blocks


def _short(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    start = random.integers(max(len(paragraphs), 1))
    return paragraphs[start : start + random.integers(1, 4)]


def _unbroken(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    return [" ".join(paragraphs)]


_STYLES: tuple[Style, ...] = (
    _spoken,
    _spoken,
    _outlined,
    _outlined,
    _short,
    _short,
    _unpunctuated,
    _unbroken,
)
