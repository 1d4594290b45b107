"""Classifying the senses of given relations, a paragraph at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from pydantic import BaseModel

from hypotaxis.document import Document, Relation
from hypotaxis.document.layers import TYPES_WITH_SENSES
from hypotaxis.model.folder import ModelFolder
from hypotaxis.model.heads import tensors
from hypotaxis.model.relations.chains import ChainScores
from hypotaxis.model.system import Keep, Request
from hypotaxis.model.weights import load_weights
from hypotaxis.papers.dai2018.network import PassageBatch, RelationClassifier
from hypotaxis.papers.dai2018.passages import Passage, pair_passages, paragraph_passages
from hypotaxis.papers.dai2018.recipe import SenseRecipe
from hypotaxis.papers.tagging import tag
from hypotaxis.papers.vectors import load_vectors
from hypotaxis.text.words import Floats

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


def passages_of(document: Document, relations: Sequence[Relation], recipe: SenseRecipe) -> list[Passage]:
    tagged = tag(document.text, recipe.encoder.pipeline)
    if recipe.heads.context == "pair":
        return pair_passages(relations, tagged)
    return paragraph_passages(document, relations, tagged)


def collate(items: Sequence[Encoded]) -> PassageBatch:
    unit_counts = np.array([len(item.passage.unit_lengths) for item in items])
    offsets = np.cumsum(unit_counts) - unit_counts
    arrays = (
        np.concatenate([item.words for item in items]),
        np.concatenate([item.passage.unit_lengths for item in items]),
        np.array([len(item.words) for item in items]),
        unit_counts,
        np.concatenate(
            [item.passage.boundaries + offset for item, offset in zip(items, offsets, strict=True)]
        ),
        np.concatenate([item.explicit for item in items]),
    )
    return PassageBatch(*map(torch.from_numpy, arrays))


class SenseSystem:
    needs: Keep | None = "arguments"

    def __init__(self, settings: SenseSettings) -> None:
        self.settings, self.recipe = settings, settings.recipe
        self.vectors = load_vectors(self.recipe.encoder.pipeline, self.recipe.encoder.vectors)
        inputs = self.vectors.width + len(settings.tags) + len(settings.entities)
        self.network = RelationClassifier(self.recipe, inputs, len(settings.classes))

    def encode(self, document: Document, relations: Sequence[Relation]) -> list[Encoded]:
        """A word is its frozen vector, with a one-hot POS tag and entity tag."""
        if not relations:
            return []
        tagged = tag(document.text, self.recipe.encoder.pipeline)
        columns = ((tagged.tags, self.settings.tags), (tagged.entities, self.settings.entities))
        one_hots = [np.array(found, str)[:, None] == np.array(known, str) for found, known in columns]
        words = np.hstack(
            [self.vectors.lookup(tagged.forms, self.recipe.encoder.signature), *one_hots], dtype=np.float32
        )
        return [
            Encoded(
                passage, words[passage.tokens], [relations[i].type == "explicit" for i in passage.relations]
            )
            for passage in passages_of(document, relations, self.recipe)
        ]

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
        items = self.encode(document, [relations[index] for index in places])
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


def load(folder: ModelFolder, threads: int) -> SenseSystem:
    system = SenseSystem(folder.settings(SenseSettings))
    system.network.load_state_dict(tensors(load_weights(folder)))
    return system
