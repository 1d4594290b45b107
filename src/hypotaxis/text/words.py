"""Words with exact offsets, their shapes, and the places where a unit must or cannot start."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from hypotaxis.document import Document, Span
from hypotaxis.text.layout import find_layout

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

INSIDE, EDU_START, SENTENCE_START, BLOCK_START = range(4)
SHAPES = 6 * 2 * 2

# Python counts U+001C to U+001F as white space, and Unicode does not.
_WORD = regex.compile(r"[\w--_]+(?:['’][\w--_]+)*|[^\s\x1c-\x1f][\p{M}\u200d]*", regex.V1)
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Cf}\p{M}]+")
_TRAILING = frozenset(",.;:!?)]}%，。；：！？、）")
_QUOTES = frozenset("\"'“”‘’«»‹›„")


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

    def __len__(self) -> int:
        return len(self.forms)

    def at(self, offsets: Iterable[int]) -> Ints:
        """The word that holds each offset, or else the next word, or else the last."""
        found = np.searchsorted(self.ends, np.fromiter(offsets, np.int64), side="right")
        return np.minimum(found, len(self) - 1)

    def within(self, spans: Iterable[Span]) -> Ints:
        """The words that the spans touch."""
        ranges = [
            np.arange(np.searchsorted(self.ends, start, "right"), np.searchsorted(self.starts, end))
            for start, end in spans
        ]
        return np.unique(np.concatenate(ranges)) if ranges else np.zeros(0, np.int64)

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
        return 0
    if not form[0].isalpha():
        return 1
    if form[0].isupper():
        return 2 if form.isupper() and len(form) > 1 else 3
    return 4 if form.islower() else 5


def word_spans(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text)]


def find_words(document: Document, *, keep_edus: bool = False) -> Words:
    """With `keep_edus`, words are also cut at the document's EDUs, and its paragraphs count."""
    text = document.text
    layout = find_layout(text)
    spans, block_starts = word_spans(text), layout.block_starts
    if keep_edus:
        cuts = sorted({0, len(text), *(edge for edu in document.edus or () for edge in edu.span)})
        pieces = zip(cuts, cuts[1:], strict=False)
        spans = [match.span() for piece in pieces for match in _WORD.finditer(text, *piece)]
        block_starts += tuple(start for start, _ in document.paragraphs or ())
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    forms = [text[start:end] for start, end in spans]
    spaced = starts > np.append(-1, ends[:-1])
    opens_block = np.isin(starts, block_starts)
    may_open = _may_open(text, forms, starts, spaced) & ~np.isin(starts, layout.marker_ends)
    return Words(forms, starts, ends, spaced, opens_block, may_open | opens_block)


def _may_open(text: str, forms: list[str], starts: Ints, spaced: Flags) -> Flags:
    barred = {form for form in set(forms) if form in _TRAILING or _INVISIBLE.fullmatch(form)}
    allowed = np.array([form not in barred for form in forms], np.bool_)
    waiting: dict[str, int] = {}
    for index, form in enumerate(forms):
        start = int(starts[index])
        if form in _QUOTES:
            touches_next = text[start + 1 : start + 2].strip() not in ("", *_TRAILING)
            if spaced[index] and not touches_next:
                # French guillemets and tokenised text have a space on both sides.
                waiting[form] = waiting.get(form, 0) ^ 1
                allowed[index] = form in "«‹„“‘" or (form in "\"'" and bool(waiting[form]))
            else:
                allowed[index] = touches_next and (spaced[index] or forms[index - 1] in "—–-:,")
        elif index and not spaced[index] and forms[index - 1] in "([{“‘„«":
            allowed[index] = False
        elif index > 1 and forms[index - 1] == "-" and not spaced[index - 1]:
            allowed[index] &= not (forms[index - 2].isalpha() and text[start - 1] in "-\r\n")
    return allowed


def punctuated_sentences(words: Words) -> Flags:
    """A rough guess at the words that open sentences, for treebanks that do not mark them."""
    after_stop = np.zeros(len(words), np.bool_)
    for index, form in enumerate(words.forms[:-1]):
        after_stop[index + 1] = form in ".!?。！？" or (after_stop[index] and form in _QUOTES)
    return after_stop & np.array([not form[0].islower() for form in words.forms], np.bool_)
