"""How likely each EDU's words are to appear in a person's summary: a linear model's inputs."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from hypotaxis.document import Document, spans
from hypotaxis.document.centrality import depths, extents
from hypotaxis.document.language import language_rules
from hypotaxis.text.languages import function_words, likely_language
from hypotaxis.text.scripts import is_character
from hypotaxis.text.sections import blocks_of
from hypotaxis.text.units import document_units
from hypotaxis.text.vocabulary import is_content_word
from hypotaxis.text.words import word_spans

_OPENING_WORDS = 60


class Salience:
    def __init__(self, document: Document) -> None:
        self.document, self.units = document, document_units(document)
        self.sentence = self.units.sentence
        self.forms = [[e.text[a:b] for a, b in word_spans(e.text)] or [""] for e in document.edus or ()]
        language = likely_language(document)
        self._personal = language_rules(language).personal_words.split()

        def has_content(form: str) -> bool:
            return (
                form not in function_words(language)
                if is_character(form)
                else is_content_word(form, language)
            )

        self.content = [list(filter(has_content, map(str.lower, forms))) for forms in self.forms]

    def values(self, weights: dict[str, float]) -> NDArray[np.float64]:
        summed = sum(weights.get(name, 0.0) * column for name, column in self.features().items())
        return np.asarray(1 / (1 + np.exp(-summed)))

    def features(self) -> dict[str, NDArray[np.float64]]:
        columns = self._tree() | self._position() | self._threads() | self._words()
        return {"bias": np.ones(len(self.forms))} | {
            name: np.asarray(column, float) for name, column in columns.items()
        }

    def _tree(self) -> dict[str, object]:
        edus = self.document.edus or ()
        depth = np.array(depths(edus))
        reach = np.array([last - first + 1 for first, last in extents(edus)]) / len(edus)
        firsts = np.searchsorted(self.sentence, np.unique(self.sentence))
        return {
            "nearness_to_root": 1 / (1 + depth),
            "share_below": np.sqrt(reach),
            "sentence_share_below": np.sqrt(np.maximum.reduceat(reach, firsts))[self.sentence],
            "depth_in_sentence": (depth - np.minimum.reduceat(depth, firsts)[self.sentence]).clip(max=3),
        }

    def _position(self) -> dict[str, object]:
        edus, units = self.document.edus or (), self.units
        headings = spans.SpanIndex(
            block.span for block in blocks_of(self.document) if block.kind == "heading"
        )
        return {
            "opening": np.exp(-units.firsts / _OPENING_WORDS),
            "earliness": 1 - np.sqrt(units.firsts / units.ends[-1]),
            "opens_block": self.sentence == self.sentence[np.searchsorted(units.block, units.block)],
            "heading": [bool(headings.touching(edu.span)) for edu in edus],
        }

    def _threads(self) -> dict[str, object]:
        threads = np.array([edu.thread or 0 for edu in self.document.edus or ()])
        _, firsts, inverse, sizes = np.unique(
            threads, return_index=True, return_inverse=True, return_counts=True
        )
        keywords = {word.lower() for thread in self.document.threads or () for word in thread.keywords}
        return {
            "thread_share": sizes[inverse] / len(threads),
            "opens_thread": self.sentence == self.sentence[firsts][inverse],
            "thread_keywords": self._shares(
                [sum(word in keywords for word in words) for words in self.content]
            ),
        }

    def _words(self) -> dict[str, object]:
        counts = Counter(word for words in self.content for word in set(words))
        top = np.log(max([2, *counts.values()]))
        return {
            "recurrence": self._shares(
                [sum(np.log(counts[word]) for word in set(words)) / top for words in self.content]
            ),
            "content_words": self._shares([len(words) for words in self.content]),
            "names": self._shares([sum(form.istitle() for form in forms[1:]) for forms in self.forms]),
            "personal": self._shares(
                [sum(form.lower() in self._personal for form in forms) for forms in self.forms]
            ),
            "symbols": self._shares([sum(not form[:1].isalpha() for form in forms) for forms in self.forms]),
            "length": np.log([len(forms) for forms in self.forms]),
        }

    def _shares(self, counts: list[float]) -> NDArray[np.float64]:
        return np.asarray(np.divide(counts, [len(forms) + 1 for forms in self.forms]))
