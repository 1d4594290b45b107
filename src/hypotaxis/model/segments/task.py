"""The first task: a text's paragraphs, sentences and EDUs."""

from dataclasses import replace

import numpy as np

from hypotaxis.document import Document, Edu, Span, spans
from hypotaxis.model.encoder.subwords import cover
from hypotaxis.model.segments import decode
from hypotaxis.model.segments.inputs import (
    CONTEXT,
    SPLIT_CORNERS,
    UNITS,
    UnitsInOrder,
    UnitStates,
    unit_words,
)
from hypotaxis.model.stage import Values, blocks, softmax
from hypotaxis.model.system import Request
from hypotaxis.model.task import Parse, Task
from hypotaxis.text.layout import find_paragraphs
from hypotaxis.text.units import Units, given_units
from hypotaxis.text.words import SENTENCE_START, Floats

BOUNDARIES = "boundaries"
_EDUS_A_CALL = 96
_EDUS_IN_ORDER, _EDU_MARGIN = 2048, 96


class Segments(Task):
    name = "segments"
    stages = (UNITS, CONTEXT)
    layers = ("paragraphs", "sentences", "edus")
    learner = "hypotaxis.model.segments.learn:SegmentLearner"

    other_schemes: tuple[str, ...] = ()
    """Each treebank cuts units in its own way, and so has tags of its own."""

    @property
    def word_tags(self) -> dict[str, int]:
        return dict.fromkeys(
            [BOUNDARIES, *(f"{BOUNDARIES}.{s}" for s in self.other_schemes)], SENTENCE_START + 1
        )

    def is_wanted(self, request: Request) -> bool:
        return True

    def predict(self, parse: Parse) -> Document:
        given, words, probabilities = parse.given, parse.words, boundary_probabilities(parse)
        paragraphs, sentences = find_paragraphs(given.text), None
        by_sentence = parse.request.units == "sentences"
        if parse.request.keep == "edus":
            units = given_units(given, words, decode.opens_sentence(probabilities, words))
            places = [edu.span for edu in given.edus or ()]
            paragraphs, sentences = given.paragraphs or _groups_at(places, paragraphs), given.sentences
        else:
            units = Units.from_boundaries(decode.find_boundaries(probabilities, words))
            places = words.spans_from(units.firsts)
        if sentences is None:
            # The tree's heads learnt from GUM's sentences, so they see the mended ones only as leaves.
            mended = decode.with_quoted_sentences(units, words)
            sentences = spans.group(places, np.flatnonzero(mended.boundaries >= SENTENCE_START).tolist())
            units = mended if by_sentence else units
        parse.units = units
        if parse.request.only != "edus":
            parse.context = read_units(parse)
        leaves = sentences if by_sentence else places
        edus = tuple(Edu(start, end, text=given.text[start:end]) for start, end in leaves)
        return replace(parse.result, paragraphs=paragraphs, sentences=sentences, edus=edus)


def boundary_probabilities(parse: Parse) -> Floats:
    return softmax(boundary_scores(parse.read.tags, parse.result.scheme))


def boundary_scores(tags: dict[str, Values], scheme: str) -> Values:
    return tags.get(f"{BOUNDARIES}.{scheme}", tags[BOUNDARIES])


def _groups_at(places: list[Span], paragraphs: tuple[Span, ...]) -> tuple[Span, ...]:
    """The layout's paragraphs, less the breaks that fall inside a given EDU."""
    starts = {start for start, _ in paragraphs}
    return spans.group(places, [index for index, (start, _) in enumerate(places) if start in starts])


def read_units(parse: Parse) -> UnitStates:
    """A long text goes through the LSTM in stretches, which overlap by more than it remembers."""
    count, runner = len(parse.units), parse.runner
    calls = (unit_words(parse.read, parse.units, block) for block in blocks(count, _EDUS_A_CALL))
    pooled = np.concatenate([answer.pooled for answer in runner.run_each(UNITS, calls)])
    windows = cover(count, _EDUS_IN_ORDER, _EDU_MARGIN)
    stretches = runner.run_each(CONTEXT, (UnitsInOrder(pooled[w.start : w.end]) for w in windows))
    whole = UnitStates(
        np.empty_like(pooled),
        np.empty((count, SPLIT_CORNERS * pooled.shape[1]), np.float32),
        np.zeros((count + 1, pooled.shape[1] + len(parse.settings.seats)), np.float32),
    )
    for window, read in zip(windows, stretches, strict=True):
        start, end = window.keep_start, window.keep_end
        low, high = start - window.start, end - window.start
        whole.states[start:end], whole.edges[start:end] = read.states[low:high], read.edges[low:high]
        whole.sums[start + 1 : end + 1] = read.sums[low + 1 : high + 1] - read.sums[low] + whole.sums[start]
    return whole
