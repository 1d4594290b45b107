"""Words with exact offsets, their shapes, and the places where a unit must or cannot start."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from hypotaxis.document import Block, Document, Span
from hypotaxis.document.language import ENGLISH, Language
from hypotaxis.text.layout import find_layout, verbatim_spans
from hypotaxis.text.scripts import UNSPACED, character_starts, is_unspaced, letter_starts
from hypotaxis.text.sections import marked_blocks
from hypotaxis.text.stops import find_hidden_stops

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

INSIDE, EDU_START, SENTENCE_START, BLOCK_START = range(4)
_DIGIT, _SYMBOL, _UPPER, _TITLE, _LOWER, _MIXED = _CASES = range(6)
SHAPES = len(_CASES) * 2 * 2
"""A word's case, whether a space comes before it, and whether it opens a block."""

# Python counts U+001C to U+001F as white space, and Unicode does not.
_OTHER = r"[^\s\x1c-\x1f][\p{M}\u200d]*"
_WORD = "{0}+(?:['’]{0}+)*"
# A Chinese relative clause ends at 的, which a tokenizer may join to the noun.
_RUN = rf"(?<run>{UNSPACED}+?(?:(?<=的)|(?!{UNSPACED})))"
SPLITTERS = {
    1: regex.compile("|".join([_WORD.format(r"[\w--_]"), _OTHER]), regex.V1),
    2: regex.compile("|".join([_RUN, _WORD.format(rf"[\w--[_{UNSPACED}]]"), _OTHER]), regex.V1),
}
"""A model parses with the version that it learnt with. 2 cuts unspaced scripts into the model's subwords."""
Cut = Callable[[str], Iterable[int]]
"""The places where words start in a run of unspaced letters."""
NEWEST_SPLITTER = max(SPLITTERS)
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Cf}\p{M}]+")


@dataclass(frozen=True, slots=True)
class Words:
    forms: list[str]
    starts: Ints
    ends: Ints
    spaced: Flags
    """Whether white space, or the text's start, comes before the word."""
    opens_block: Flags
    may_open: Flags
    """False for a word that cannot begin a unit, such as a closing quote."""
    opens_sentence: Flags
    """True where the punctuation leaves no doubt, although a model may not see it."""
    in_note_mark: Flags
    language: Language
    blocks: tuple[Block, ...] | None

    def __len__(self) -> int:
        return len(self.forms)

    def at(self, offsets: Iterable[int]) -> Ints:
        """The word that holds each offset, or else the next word, or else the last."""
        found = np.searchsorted(self.ends, np.fromiter(offsets, np.int64), side="right")
        return np.minimum(found, len(self) - 1)

    def within(self, spans: Iterable[Span]) -> Ints:
        """The words that the spans touch."""
        ranges = [
            np.arange(self.ends.searchsorted(a, "right"), self.starts.searchsorted(b)) for a, b in spans
        ]
        if len(ranges) > 1:
            return np.unique(np.concatenate(ranges))
        return ranges[0] if ranges else np.zeros(0, np.int64)

    def span(self, first: int, end: int) -> Span:
        return int(self.starts[first]), int(self.ends[end - 1])

    def spans_from(self, firsts: Ints) -> list[Span]:
        """The spans that run from each of these words up to the next."""
        lasts = np.append(firsts[1:], len(self)) - 1
        return list(zip(self.starts[firsts].tolist(), self.ends[lasts].tolist(), strict=True))

    def shapes(self) -> Ints:
        """Case and spacing, which a tokenizer may drop."""
        case_of = {form: _case(form) for form in set(self.forms)}
        cases = np.array([case_of[form] for form in self.forms], np.int64)
        return cases * 4 + self.spaced * 2 + self.opens_block


def _case(form: str) -> int:
    if form[0].isdigit():
        return _DIGIT
    if not form[0].isalpha():
        return _SYMBOL
    if form[0].isupper():
        return _UPPER if form.isupper() and len(form) > 1 else _TITLE
    return _LOWER if form.islower() else _MIXED


def word_spans(text: str) -> list[Span]:
    return list(_cut_spans(text, (0, len(text)), NEWEST_SPLITTER, character_starts))


def _cut_spans(text: str, within: Span, splitter: int, cut: Cut) -> Iterator[Span]:
    for match in SPLITTERS[splitter].finditer(text, *within):
        if match.lastgroup:
            yield from pairwise(match.start() + place for place in sorted({0, len(match[0]), *cut(match[0])}))
        else:
            yield match.span()


def find_words(
    document: Document,
    language: Language = ENGLISH,
    splitter: int = 1,
    *,
    keep_edus: bool = False,
    cut: Cut = letter_starts,
) -> Words:
    """Words come from the text alone, unless `keep_edus` says that the document's EDUs are given."""
    text = document.text
    blocks = marked_blocks(document)
    layout, stops = find_layout(text, blocks or ()), find_hidden_stops(text, language)
    edges, block_starts = {0, len(text)}, layout.block_starts
    if keep_edus:
        edges |= {edge for edu in document.edus or () for edge in edu.span}
        block_starts += tuple(start for start, _ in document.paragraphs or ())
    spans = [span for piece in pairwise(sorted(edges)) for span in _cut_spans(text, piece, splitter, cut)]
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    forms = [text[start:end] for start, end in spans]
    spaced = (starts > np.append(-1, ends[:-1])) | np.isin(starts, stops.unspaced_starts)
    opens_block = np.isin(starts, block_starts)
    is_prose = ~_inside(starts, verbatim_spans(blocks))
    opens_sentence = np.isin(starts, stops.sentence_starts) & is_prose
    in_note_mark = _inside(starts, stops.note_marks)
    may_open = (
        _may_open(text, forms, starts, spaced, language) & ~np.isin(starts, layout.marker_ends) & is_prose
    )
    # As in GUM, a citation in square brackets may be a unit of its own.
    may_open[in_note_mark] &= np.array(
        [forms[word] == "[" for word in np.flatnonzero(in_note_mark)], np.bool_
    )
    may_open |= opens_block
    return Words(
        forms, starts, ends, spaced, opens_block, may_open, opens_sentence, in_note_mark, language, blocks
    )


def _inside(offsets: Ints, spans: list[Span]) -> Flags:
    """The spans are in order, and apart."""
    return np.asarray(np.searchsorted(np.ravel(spans), offsets, side="right") % 2 == 1)


def _may_open(text: str, forms: list[str], starts: Ints, spaced: Flags, language: Language) -> Flags:
    trailing, quotes = frozenset(language.trailing), frozenset(language.quotes)
    barred = {form for form in set(forms) if form in trailing or _INVISIBLE.fullmatch(form)}
    allowed = np.array([form not in barred for form in forms], np.bool_)
    waiting: dict[str, int] = {}
    for index, form in enumerate(forms):
        start = int(starts[index])
        if form in quotes:
            touches_next = text[start + 1 : start + 2].strip() not in ("", *trailing)
            if spaced[index] and not touches_next:
                # French guillemets and tokenised text have a space on both sides.
                waiting[form] = waiting.get(form, 0) ^ 1
                allowed[index] = form in language.opening_quotes or (
                    form in language.straight_quotes and bool(waiting[form])
                )
            else:
                follows_unspaced = (
                    form in language.opening_quotes and index > 0 and is_unspaced(forms[index - 1])
                )
                allowed[index] = touches_next and (
                    spaced[index] or follows_unspaced or forms[index - 1] in language.before_quotes
                )
        elif index and not spaced[index] and forms[index - 1] in language.leading:
            allowed[index] = False
        elif index > 1 and forms[index - 1] == "-" and not spaced[index - 1]:
            allowed[index] &= not (forms[index - 2].isalpha() and text[start - 1] in "-\r\n")
    return allowed


def punctuated_sentences(words: Words) -> Flags:
    """A rough guess at the words that open sentences, for treebanks that do not mark them."""
    after_stop = np.zeros(len(words), np.bool_)
    for index, form in enumerate(words.forms[:-1]):
        after_stop[index + 1] = form in words.language.stops or (
            after_stop[index] and form in words.language.quotes
        )
    is_capital = np.array([not form[0].islower() for form in words.forms], np.bool_)
    return (after_stop & is_capital & ~words.in_note_mark) | words.opens_sentence
