"""Extractive summaries that read as sentences."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from hypotaxis.document import Document, spans
from hypotaxis.document.schemes import coarse_class, is_same_unit
from hypotaxis.uses.excerpt import Excerpt, excerpt_of
from hypotaxis.uses.salience import Salience

WEIGHTS_FILE = Path(__file__).with_name("summary_weights.json")

# Dropping one of these from its sentence would change what the sentence claims.
_INSEPARABLE = ("attribution", "contingency", "condition")
_SUBORDINATORS = ("because", "although", "whereas", "unless", "which", "'cause", "cause")
_SHORTLIST = 400


@cache
def _fitted_weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS_FILE.read_bytes()))


def find_summary(document: Document, max_words: int) -> Excerpt | None:
    """Greedily adds what promises the most new summary words for each word that it costs."""
    edus = document.edus or ()
    if not edus:
        return None
    salience = Salience(document)
    values = salience.values(_fitted_weights())
    sizes = [len(edu.text.split()) for edu in edus]
    if sum(sizes) <= max_words:
        return excerpt_of(document, spans.merge(document.text, (edu.span for edu in edus)))
    ranked, is_prose = np.argsort(-values, kind="stable").tolist(), salience.is_prose()
    ranked = [index for index in ranked if is_prose[index]] or ranked
    options = _options(document, salience.sentence.tolist(), ranked[: max(_SHORTLIST, max_words)])
    chosen: set[int] = set()
    said: Counter[str] = Counter()
    room = max_words

    def worth(new: set[int]) -> float:
        gain = sum(values[i] * sizes[i] * _novelty(salience.content[i], said) for i in new)
        # A little is charged for each piece, so that the summary is not made of scraps.
        return float(gain / (sum(sizes[i] for i in new) + 2))

    def fitting() -> Iterator[set[int]]:
        return (new for option in options if (new := option - chosen) and sum(sizes[i] for i in new) <= room)

    while best := max(islice(fitting(), _SHORTLIST), key=worth, default=None):
        chosen |= best
        room -= sum(sizes[index] for index in best)
        said.update(word for index in best for word in salience.content[index])
    places = spans.merge(document.text, (edus[index].span for index in chosen or options[0]))
    return excerpt_of(document, _first_words(document.text, places, max_words))


def _novelty(words: Sequence[str], said: Counter[str]) -> float:
    return 1 - 0.7 * sum(word in said for word in words) / max(len(words), 1)


def _options(document: Document, sentence: list[int], wanted: list[int]) -> list[set[int]]:
    """For each wanted EDU, the units without which it would not read as a sentence."""
    edus = document.edus or ()
    needs: list[set[int]] = [set() for _ in edus]
    for index, edu in enumerate(edus):
        if edu.head is None:
            continue
        kind = coarse_class((edu.relation or "").lower(), document.scheme)
        is_near = sentence[edu.head] == sentence[index]
        is_bound = is_same_unit(edu.relation) or (is_near and kind in _INSEPARABLE)
        if is_near or is_bound or kind == "attribution" or edu.text.split()[0].lower() in _SUBORDINATORS:
            needs[index].add(edu.head)
        if is_bound:
            needs[edu.head].add(index)
    for index in range(1, len(edus)):
        # A sentence may lose its end or an aside, but not its opening, nor a clause that no comma sets off.
        if sentence[index] == sentence[index - 1]:
            needs[index].add(sentence.index(sentence[index], max(index - 200, 0)))
            if edus[index - 1].text[-1].isalnum() and edus[index].text[0].isalnum():
                needs[index - 1].add(index)
                needs[index].add(index - 1)
    options = []
    for index in wanted:
        members, agenda = {index}, [index]
        while agenda and len(members) <= _SHORTLIST:
            new = needs[agenda.pop()] - members
            members |= new
            agenda += new
        options.append(members)
    return options


def _first_words(text: str, places: tuple[spans.Span, ...], count: int) -> tuple[spans.Span, ...]:
    """Where no whole unit fits, the best one is cut at a word."""
    words = [
        (start + low, start + high)
        for start, end in places
        for low, high in spans.split_at_spaces(text[start:end])
    ]
    return spans.merge(text, words[:count])
