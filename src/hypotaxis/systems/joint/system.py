"""The joint model's path from a text to every layer."""

from dataclasses import dataclass, replace

import numpy as np

from hypotaxis.decoding import segments
from hypotaxis.decoding.confidence import arc_features
from hypotaxis.document import Document, Edu, Span, spans
from hypotaxis.features.subwords import SubwordEncoder
from hypotaxis.model.system import Request
from hypotaxis.runtime.scorer import Scorer
from hypotaxis.systems.joint import tree
from hypotaxis.systems.joint.reading import UnitStates, WordStates, read_units, read_words
from hypotaxis.systems.joint.relations import RelationFinder
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.systems.joint.threads import find_threads
from hypotaxis.text.layout import find_paragraphs
from hypotaxis.text.units import Units, given_units
from hypotaxis.text.words import SENTENCE_START, Floats, Words, find_words


@dataclass(frozen=True)
class Segmented:
    """A text that the encoder has read and cut into EDUs."""

    document: Document
    words: Words
    read: WordStates
    units: Units


@dataclass(frozen=True)
class JointSystem:
    settings: JointSettings
    subwords: SubwordEncoder
    scorer: Scorer
    needs = None

    def parse(self, document: Document, request: Request) -> Document:
        if not document.text.strip() or (request.keep == "edus" and not document.edus):
            return replace(
                self._bare(document),
                paragraphs=(),
                sentences=(),
                edus=(),
                relations=() if self._wants_relations(request) else None,
            )
        return self.complete(self.segment(document, request), document, request)

    def _wants_relations(self, request: Request) -> bool:
        return request.only in (None, "relations") and bool(self.settings.senses)

    def complete(self, text: Segmented, document: Document, request: Request) -> Document:
        """The layers above the EDUs."""
        wants_tree = request.only in (None, "tree") and bool(self.settings.labels)
        wants_relations = self._wants_relations(request)
        result = text.document
        if request.units == "sentences":
            result = replace(result, edus=tuple(Edu(*span) for span in result.sentences or ()))
        if not wants_tree and not wants_relations:
            return result
        context = read_units(text.units, text.read, self.scorer)
        if wants_tree:
            result = replace(result, edus=tuple(self.attach(text, context, request)[0]))
        if wants_relations:
            finder = self.relation_finder(text, context)
            given = document.relations or () if request.keep == "arguments" else finder.find()
            result = replace(result, relations=finder.with_senses(given))
        return self._with_threads(result, text) if request.only is None else result

    def _with_threads(self, document: Document, text: Segmented) -> Document:
        labels, threads = find_threads(text.words, text.units, text.read, self.scorer)
        edus = document.edus or ()
        own = labels[text.units.of_words(text.words.at(edu.start for edu in edus))].tolist()
        return replace(
            document,
            threads=threads,
            edus=tuple(replace(e, thread=t) for e, t in zip(edus, own, strict=True)),
        )

    def _bare(self, document: Document) -> Document:
        bare = Document(document.text, document.id, self.settings.scheme, document.meta)
        return replace(bare, blocks=document.blocks, source=document.source)

    def segment(self, document: Document, request: Request) -> Segmented:
        words = find_words(document, keep_edus=request.keep == "edus")
        read = read_words(words, self.subwords, self.scorer, self.settings, request.report)
        paragraphs = find_paragraphs(document.text)
        sentences = None
        if request.keep == "edus":
            units = given_units(document, words, segments.opens_sentence(read.boundaries))
            places = [edu.span for edu in document.edus or ()]
            sentences = document.sentences
            paragraphs = document.paragraphs or _groups_at(places, paragraphs)
        else:
            units = Units.from_boundaries(segments.find_boundaries(read.boundaries, words))
            places = words.spans_from(units.firsts)
        if sentences is None:
            # The tree's heads learnt from GUM's sentences, so they see the mended ones only as leaves.
            mended = segments.with_quoted_sentences(units, words)
            sentences = spans.group(places, np.flatnonzero(mended.boundaries >= SENTENCE_START).tolist())
            units = mended if request.units == "sentences" else units
        edus = tuple(Edu(start, end, text=document.text[start:end]) for start, end in places)
        result = replace(self._bare(document), paragraphs=paragraphs, sentences=sentences, edus=edus)
        return Segmented(result, words, read, units)

    def attach(self, text: Segmented, context: UnitStates, request: Request) -> tuple[list[Edu], Floats]:
        """The EDUs with their arcs, and the features from which each confidence came."""
        units, by_sentence = text.units, request.units == "sentences"
        arcs = tree.predict_arcs(units, context, self.scorer, self.settings, sentences_whole=by_sentence)
        places, sentences = [edu.span for edu in text.document.edus or ()], units.sentence
        if by_sentence:
            arcs, places = tree.between_sentences(arcs, units), list(text.document.sentences or ())
            sentences = np.arange(len(places))
        extents = np.zeros(len(places), np.float32)
        if request.keep != "edus" and not by_sentence:
            starts = segments.start_probabilities(text.read.boundaries, text.words)
            extents = segments.extent_log_probabilities(starts, units.firsts)
        features = arc_features(arcs, extents, sentences)
        return tree.attached_edus(places, arcs, features, self.settings), features

    def relation_finder(self, text: Segmented, context: UnitStates) -> RelationFinder:
        return RelationFinder(
            text.document.text, text.words, text.units, text.read, context.states, self.scorer, self.settings
        )


def _groups_at(places: list[Span], paragraphs: tuple[Span, ...]) -> tuple[Span, ...]:
    """The layout's paragraphs, less the breaks that fall inside a given EDU."""
    starts = {start for start, _ in paragraphs}
    return spans.group(places, [index for index, (start, _) in enumerate(places) if start in starts])
