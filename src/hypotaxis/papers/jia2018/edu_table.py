"""What the parsers of Jia et al. (2018) know about each EDU."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.document import Document
from hypotaxis.papers.tagging import Tagged, tag
from hypotaxis.text.units import document_units
from hypotaxis.text.words import Ints

_OTHER_PARAGRAPH, _SAME_PARAGRAPH, _SAME_SENTENCE, _NO_TOP = range(4)
FAR = 11
"""The one distance of all EDUs that are this far apart, or in different paragraphs."""


@dataclass(frozen=True)
class EduTable:
    tagged: Tagged
    tokens: list[range]
    sentence: Ints
    paragraph: Ints

    @classmethod
    def of(cls, document: Document, pipeline: str) -> "EduTable":
        tagged, units = tag(document.text, pipeline), document_units(document)
        return cls(
            tagged, [tagged.within(edu.span) for edu in document.edus or ()], units.sentence, units.block
        )

    def __len__(self) -> int:
        return len(self.tokens)

    def places(self) -> Ints:
        """Each EDU's place in its sentence, its paragraph and the text."""
        index = np.arange(len(self))
        return np.stack(
            [index - np.searchsorted(g, g) for g in (self.sentence, self.paragraph, index * 0)], 1
        )

    def places_from_end(self) -> Ints:
        index = np.arange(len(self))
        groups = (self.sentence, self.paragraph, index * 0)
        return np.stack([np.searchsorted(g, g, "right") - 1 - index for g in groups], 1)

    def position2(self, top: int, front: int) -> tuple[int, int]:
        """Section 2.1: whether two EDUs share a sentence or paragraph, and how far apart they are."""
        if top < 0:
            return _NO_TOP, 0
        if self.paragraph[top] != self.paragraph[front]:
            return _OTHER_PARAGRAPH, FAR
        link = _SAME_SENTENCE if self.sentence[top] == self.sentence[front] else _SAME_PARAGRAPH
        return link, min(front - top, FAR)
