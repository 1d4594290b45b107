"""Training the sense classifiers of Dai and Huang (2018), as in their section 4.2."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from hypotaxis.document import Document, Relation
from hypotaxis.document.layers import TYPES_WITH_SENSES
from hypotaxis.document.schemes import senses_at
from hypotaxis.errors import InputError
from hypotaxis.evaluation import evaluate
from hypotaxis.model.learn import TorchLearner, shuffled_batches
from hypotaxis.model.system import Request
from hypotaxis.model.weights import save_weights
from hypotaxis.papers.dai2018.recipe import SenseRecipe
from hypotaxis.papers.dai2018.system import OTHER, Encoded, SenseSettings, SenseSystem, collate, passages_of
from hypotaxis.papers.tagging import tag


class SenseLearner(TorchLearner):
    def __init__(self, recipe: SenseRecipe, train: list[Document]) -> None:
        self.recipe = recipe
        train = [document for document in train if document.relations]
        classes = sorted(
            {label for d in train for relation in d.relations or () for label in self._labels(relation)}
        )
        if not classes:
            raise InputError(
                "no training document has relations with senses. Give this recipe a PDTB-style corpus."
            )
        tagged = [tag(document.text, recipe.encoder.pipeline) for document in train]
        tags = sorted({name for text in tagged for name in text.tags})
        entities = sorted({name for text in tagged for name in text.entities})
        self.classifier = SenseSystem(
            SenseSettings(recipe=recipe, classes=classes, tags=tags, entities=entities)
        )
        self.network = self.classifier.network
        self.optimizer = torch.optim.Adam(
            self.network.parameters(), recipe.training.learning_rate, fused=True
        )
        self.items: list[Encoded] = []
        self.gold: list[Tensor] = []
        for document in train:
            relations = [r for r in document.relations or () if r.type in TYPES_WITH_SENSES]
            gold = torch.tensor([[name in row for name in classes] for row in map(self._labels, relations)])
            passages = [p for p in passages_of(document, relations, recipe) if gold[p.relations].any()]
            self.items += self.classifier.encode(document, relations, passages)
            self.gold += [gold[passage.relations] for passage in passages]
        self.class_weights = torch.ones(len(classes))
        if recipe.heads.one_versus_all:
            # Without balance, a rare class's binary classifier never says yes.
            explicit = torch.tensor([flag for item in self.items for flag in item.explicit])
            counts = torch.cat(self.gold)[~explicit].sum(0).clamp(min=1)
            self.class_weights = counts.sum() / counts / 2

    def _labels(self, relation: Relation) -> list[str]:
        """Nothing for a relation that is not learnt from."""
        recipe = self.recipe
        if relation.type != "implicit" and not (relation.type == "explicit" and recipe.training.alpha):
            return []
        labels = senses_at(relation.senses, recipe.heads.level)
        if labels and recipe.heads.one_versus_all:
            return [recipe.heads.one_versus_all if recipe.heads.one_versus_all in labels else OTHER]
        return labels if recipe.training.both_labels else labels[:1]

    def schedule(self, done: float) -> float:
        return self.recipe.training.rate_factor(done)

    def batches(self, random: np.random.Generator) -> Sequence[list[int]]:
        return shuffled_batches(
            [int(gold.any(1).sum()) for gold in self.gold], self.recipe.training.batch_relations, random
        )

    def loss(self, batch: list[int], random: np.random.Generator) -> Tensor:
        """Equation 5, with the CRF's loss in place of the softmax's for the relations in chains."""
        passages = collate([self.items[index] for index in batch])
        logits, gold = self.network(passages), torch.cat([self.gold[index] for index in batch])
        weights = torch.where(passages.explicit[:, None], self.recipe.training.alpha, self.class_weights)
        losses = -(logits.log_softmax(1) * gold * weights).sum(1)
        if crf := self.classifier.network.crf:
            chains, offset = [], 0
            for index in batch:
                chains += [torch.tensor(chain) + offset for chain in self.items[index].passage.chains()]
                offset += len(self.gold[index])
            rows, lengths = (
                pad_sequence(chains, batch_first=True),
                torch.tensor([len(chain) for chain in chains]),
            )
            # A relation without a label, such as an AltLex, may take any tag.
            allowed = gold | ~gold.any(1, keepdim=True)
            chained = -crf.log_likelihood(logits[rows], allowed[rows], lengths)
            losses = torch.cat([losses.index_fill(0, torch.cat(chains), 0), chained])
        total: Tensor = losses.sum() / gold.any(1).sum()
        return total

    def dev_score(self, documents: list[Document]) -> float:
        gold = [document for document in documents if document.relations]
        parsed = [self.classifier.parse(document, Request("arguments")) for document in gold]
        scores = evaluate(gold, parsed, level=self.recipe.heads.level)
        implicit = scores.get("implicit") or scores.get("explicit", {})
        if self.recipe.heads.one_versus_all:
            return float(implicit.get("classes", {}).get(self.recipe.heads.one_versus_all, {}).get("f1", 0))
        figures = [implicit.get("macro_f1", 0), implicit.get("accuracy", 0)]
        if self.recipe.training.alpha and "explicit" in scores:
            figures.append(scores["explicit"]["accuracy"])
        return float(np.mean(figures))

    def export(self, folder: Path, dev: list[Document]) -> SenseSettings:
        save_weights(folder, self.weights())
        return self.classifier.settings
