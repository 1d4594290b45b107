"""Extractive summaries that read as sentences."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from hypotaxis.document import Document, Span, spans
from hypotaxis.text.scripts import count_words, counted_words
from hypotaxis.uses.excerpt import Excerpt, excerpt_of
from hypotaxis.uses.needs import direct_needs, with_needs
from hypotaxis.uses.readable import places_of, readable
from hypotaxis.uses.salience import Salience
from hypotaxis.uses.sentences import Sentence, sentences_of

WEIGHTS_FILE = Path(__file__).with_name("summary_weights.json")

_SHORTLIST = 400
_PIECE_COST = 2
"""Words charged for each piece, so that a summary is not made of scraps."""


@cache
def _fitted_weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS_FILE.read_bytes()))


def find_summary(document: Document, max_words: int) -> Excerpt | None:
    sentences = _usable(document)
    edus = document.edus or ()
    sizes = {
        index: count_words(document.text[slice(*sentence.clipped(edus[index].span))])
        for sentence in sentences
        for index in sentence.edus
    }
    if not any(sizes.values()):
        return None
    chosen = set(sizes) if sum(sizes.values()) <= max_words else _choose(document, sizes, max_words)
    parts = [
        (sentence, places) for sentence in sentences if (places := places_of(document, sentence, chosen))
    ]
    if sum(sizes[index] for index in chosen) > max_words:
        return _first_words(document, [place for _, places in parts for place in places], max_words)
    used, text = readable(document.text, parts)
    return replace(excerpt_of(document, used), text=text)


def _usable(document: Document) -> list[Sentence]:
    """The title and the prose, each sentence once. A text without prose gives what it has."""
    sentences = sentences_of(document)

    def may_be_title(sentence: Sentence, opening: Span) -> bool:
        """A heading that was only guessed may be a line of prose, wherever it stands."""
        return sentence.block.kind == "heading" and (sentence.span < opening or sentence.block.level is None)

    if opening := next((sentence.span for sentence in sentences if sentence.is_prose), None):
        sentences = [s for s in sentences if s.is_prose or may_be_title(s, opening)]
    firsts: dict[str, Sentence] = {}
    for sentence in sentences:
        firsts.setdefault(
            re.sub(r"\W+", " ", document.text[slice(*sentence.span)].casefold()).strip(), sentence
        )
    return list(firsts.values())


def _choose(document: Document, sizes: dict[int, int], room: int) -> set[int]:
    """Greedily adds what promises the most new summary words for each word that it costs.

    Where nothing fits, the result is the best choice, which is too long.
    """
    salience, needs = Salience(document), direct_needs(document)
    values = salience.values(_fitted_weights())
    ranked = [index for index in np.argsort(-values, kind="stable").tolist() if sizes.get(index)]
    options = [
        with_needs(index, needs, _SHORTLIST) & sizes.keys() for index in ranked[: max(_SHORTLIST, room)]
    ]
    chosen: set[int] = set()
    said: set[str] = set()

    def worth(new: set[int]) -> float:
        gain = sum(values[i] * sizes[i] * _novelty(salience.content[i], said) for i in new)
        return float(gain / (sum(sizes[i] for i in new) + _PIECE_COST))

    def says_nothing_new(new: set[int]) -> bool:
        words = {word for index in new for word in salience.content[index]}
        return bool(words) and words <= said

    def fitting() -> Iterator[set[int]]:
        rests = (option - chosen for option in options)
        return (
            new for new in rests if new and sum(sizes[i] for i in new) <= room and not says_nothing_new(new)
        )

    while best := max(islice(fitting(), _SHORTLIST), key=worth, default=None):
        chosen |= best
        room -= sum(sizes[index] for index in best)
        said.update(word for index in best for word in salience.content[index])
    return chosen or options[0]


def _novelty(words: Sequence[str], said: set[str]) -> float:
    return 1 - 0.7 * sum(word in said for word in words) / max(len(words), 1)


def _first_words(document: Document, places: list[Span], count: int) -> Excerpt:
    """Where no whole unit fits, the best one is cut at a word, and ends in three dots."""
    words = [
        (start + low, start + high)
        for start, end in spans.merge(document.text, places)
        for low, high in counted_words(document.text[start:end])
    ]
    excerpt = excerpt_of(document, spans.merge(document.text, words[:count]))
    return replace(excerpt, text=excerpt.text.rstrip(",;:.，；：、。،؛") + "...")
