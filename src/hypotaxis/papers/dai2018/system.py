"""Classifying the senses of given relations, a paragraph at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from pydantic import BaseModel

from hypotaxis.document import Document, Relation
from hypotaxis.document.layers import TYPES_WITH_SENSES
from hypotaxis.model.folder import ModelFolder
from hypotaxis.model.heads import load_strictly
from hypotaxis.model.relations.chains import ChainScores
from hypotaxis.model.system import Keep, Request
from hypotaxis.model.weights import load_weights
from hypotaxis.papers.dai2018.network import PassageBatch, RelationClassifier
from hypotaxis.papers.dai2018.passages import Passage, pair_passages, paragraph_passages, tokens_of
from hypotaxis.papers.dai2018.recipe import SenseRecipe
from hypotaxis.papers.tagging import Tagged, tag
from hypotaxis.papers.vectors import WordVectors, load_inputs
from hypotaxis.text.words import Floats, Ints

OTHER = "other"
"""The second class of a one-versus-all model. A relation in it gets no sense."""
_PASSAGES_A_CALL = 128


class SenseSettings(BaseModel):
    recipe: SenseRecipe
    classes: list[str]
    tags: list[str]
    entities: list[str]


@dataclass(frozen=True)
class Encoded:
    passage: Passage
    words: Floats
    explicit: list[bool]
    connectives: list[Ints]
    """For each relation, its connective's rows in `words`."""


def passages_of(document: Document, relations: Sequence[Relation], recipe: SenseRecipe) -> list[Passage]:
    if not relations:
        return []
    tagged = tag(document.text, recipe.encoder.pipeline)
    if recipe.heads.context == "pair":
        return pair_passages(relations, tagged)
    return paragraph_passages(document, relations, tagged)


def collate(items: Sequence[Encoded]) -> PassageBatch:
    unit_counts = np.array([len(item.passage.unit_lengths) for item in items])
    offsets = np.cumsum(unit_counts) - unit_counts
    word_counts = np.array([len(item.words) for item in items])
    first_words = np.cumsum(word_counts) - word_counts
    connectives = [
        rows + first for item, first in zip(items, first_words, strict=True) for rows in item.connectives
    ]
    arrays = (
        np.concatenate([item.words for item in items]),
        np.concatenate([item.passage.unit_lengths for item in items]),
        word_counts,
        unit_counts,
        np.concatenate(
            [item.passage.boundaries + offset for item, offset in zip(items, offsets, strict=True)]
        ),
        np.concatenate([item.explicit for item in items]),
        np.concatenate(connectives),
        np.array([len(rows) for rows in connectives]),
    )
    return PassageBatch(*map(torch.from_numpy, arrays))


class SenseSystem:
    needs: Keep | None = "arguments"

    def __init__(self, settings: SenseSettings) -> None:
        self.settings, self.recipe = settings, settings.recipe
        self.vectors = load_inputs(self.recipe.encoder)
        inputs = self.vectors.width + len(settings.tags) + len(settings.entities)
        self.network = RelationClassifier(self.recipe, inputs, len(settings.classes))

    def encode(
        self, document: Document, relations: Sequence[Relation], passages: Sequence[Passage]
    ) -> list[Encoded]:
        """A word is its frozen vector, with a one-hot POS tag and entity tag."""
        if not passages:
            return []
        tagged = tag(document.text, self.recipe.encoder.pipeline)
        columns = ((tagged.tags, self.settings.tags), (tagged.entities, self.settings.entities))
        one_hots = np.hstack(
            [np.array(found, str)[:, None] == np.array(known, str) for found, known in columns]
        )
        return [
            Encoded(
                passage,
                np.hstack(
                    [self._vectors(tagged, passage.tokens), one_hots[passage.tokens]], dtype=np.float32
                ),
                [relations[index].type == "explicit" for index in passage.relations],
                [passage.places_of(_connective(relations[index], tagged)) for index in passage.relations],
            )
            for passage in passages
        ]

    def _vectors(self, tagged: Tagged, tokens: Ints) -> Floats:
        """An encoder reads the passage alone, or a pair model would get its paragraph through it."""
        if isinstance(self.vectors, WordVectors):
            return self.vectors.lookup([tagged.forms[t] for t in tokens], self.recipe.encoder.signature)
        return self.vectors.read(tagged, tokens)

    def parse(self, document: Document, request: Request) -> Document:
        if document.relations is None:
            return document
        if request.keep == "arguments":
            # A given tree is not this model's work, and must not be scored as if it were.
            document = replace(document, edus=None, threads=None, secondary_edges=None, signals=None)
        relations = [
            replace(r, senses=(), implicit_connective=None, confidence=None) for r in document.relations or ()
        ]
        places = [index for index, relation in enumerate(relations) if relation.type in TYPES_WITH_SENSES]
        given = [relations[index] for index in places]
        items = self.encode(document, given, passages_of(document, given, self.recipe))
        classes = self.settings.classes
        top_levels = np.array([name.partition(".")[0] for name in classes])
        for start in range(0, len(items), _PASSAGES_A_CALL):
            batch = items[start : start + _PASSAGES_A_CALL]
            with torch.inference_mode():
                logits = self.network.eval()(collate(batch)).split([len(item.explicit) for item in batch])
            for item, scores in zip(batch, logits, strict=True):
                for index, best, chances in zip(
                    item.passage.relations, *self._decode(item.passage, scores), strict=True
                ):
                    confidence = min(round(float(chances[top_levels == top_levels[best]].sum()), 3), 1.0)
                    senses = () if classes[best] == OTHER else (classes[best],)
                    relations[places[index]] = replace(
                        relations[places[index]], senses=senses, confidence=confidence
                    )
        return replace(document, relations=tuple(relations))

    def _decode(self, passage: Passage, logits: torch.Tensor) -> tuple[list[int], Floats]:
        emissions, probabilities = logits.numpy(), logits.softmax(1).numpy()
        best = emissions.argmax(1)
        if crf := self.network.crf:
            scores = ChainScores(*(part.detach().numpy() for part in (crf.transitions, crf.start, crf.stop)))
            for chain in passage.chains():
                best[chain], probabilities[chain] = (
                    scores.viterbi(emissions[chain]),
                    scores.marginals(emissions[chain]),
                )
        return best.tolist(), probabilities


def _connective(relation: Relation, tagged: Tagged) -> Ints:
    return tokens_of(relation.connective if relation.type == "explicit" else (), tagged)


def load(folder: ModelFolder, threads: int) -> SenseSystem:
    system = SenseSystem(folder.settings(SenseSettings))
    load_strictly(system.network, load_weights(folder), folder.path)
    return system
