"""Fine-tunes an encoder and all the tasks' heads together, from a treebank and perhaps from teachers."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from hypotaxis.document import Document
from hypotaxis.errors import InputError
from hypotaxis.evaluation import evaluate
from hypotaxis.model.heads import learnt_weights
from hypotaxis.model.learn import TorchLearner, shuffled_batches
from hypotaxis.model.lessons import Lesson, TaskLearner, decide
from hypotaxis.model.network import check_device, torch_system
from hypotaxis.model.panel import heads_of_seat, is_in_panel
from hypotaxis.model.parser import JointSystem
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.model.segments.task import BOUNDARIES
from hypotaxis.model.settings import JointSettings
from hypotaxis.model.system import Request
from hypotaxis.parallel import ordered_map
from hypotaxis.training.batches import (
    Batch,
    Example,
    epoch_share,
    groups_of,
    make_batch,
    make_example,
    with_noise,
)
from hypotaxis.training.bfloat16 import quick_products
from hypotaxis.training.corpora import by_corpus
from hypotaxis.training.export import export_model
from hypotaxis.training.losses import Loss, batch_loss, gold_loss, taught_loss
from hypotaxis.training.preparation import prepare
from hypotaxis.training.teachers import Teachers

_WARM_UP = 0.05
# The other tasks' losses drown that of boundaries, and every tree from raw text rests on those.
_BOUNDARY_EPOCHS_WEIGHT, _BOUNDARY_EPOCHS_RATE = 5.0, 0.5
_BETAS, _WEIGHT_DECAY = (0.9, 0.98), 0.05
# Their mean chooses the best epoch: what a user gets from raw text.
_DEV_FIGURES = (
    ("segmentation", "f1"),
    ("parseval", "full"),
    ("attachment", "las"),
    ("end_to_end", "overlap"),
)


def _aides(learners: list[TaskLearner[Any, Any]], train: list[Document]) -> nn.ModuleDict:
    return nn.ModuleDict({own.task.name: aide for own in learners if (aide := own.aide(train))})


class JointLearner(TorchLearner):
    max_gradient_norm = 3.0

    def __init__(self, recipe: JointRecipe, train: list[Document]) -> None:
        if not (train := [document for document in train if document.edus]):
            raise InputError("no training document has EDUs. Give this recipe a treebank.")
        check_device(recipe.training.device)
        self.recipe, self._epoch = recipe, 1
        self.teachers = Teachers(recipe) if recipe.teaching.unlabelled else None
        if self.teachers:
            self.notes = [f"{self.teachers.words:,} words for the teachers to label, variants included"]
        self.model = prepare(recipe, train, self.teachers)
        self.learners = self.model.learners()
        self.corpora = [
            [make_example(d, self.model.settings, self.model.subwords, self.learners) for d in own]
            for own in by_corpus(recipe, train)
        ]
        seats = range(len(self.model.settings.seats))
        self.heads = [heads_of_seat(self.model.network, seat) for seat in seats]
        self.aides = [_aides(self.model.learners(seat), train) for seat in seats]
        self.network = nn.ModuleDict({"model": self.model.network, "aides": nn.ModuleList(self.aides)})
        self.network.to(recipe.training.device)
        self.optimizer = self._optimizer()

    def _optimizer(self) -> torch.optim.Optimizer:
        """A panel that is narrower than the main heads learns that much faster."""
        training, widths = self.recipe.training, self.model.settings.widths
        pretrained = set(self.model.reader.encoder.parameters())
        of_panel = {weight for name, weight in self.network.named_parameters() if is_in_panel(name)}
        of_panel |= {weight for aides in self.aides[1:] for weight in aides.parameters()}
        learnt = learnt_weights(self.network).values()
        groups = [
            {
                "params": [p for p in learnt if p not in pretrained and p not in of_panel],
                "lr": training.learning_rate,
            },
            {"params": [p for p in learnt if p in pretrained], "lr": training.encoder_learning_rate},
            {
                "params": [p for p in learnt if p in of_panel],
                "lr": training.learning_rate * widths[0] / widths[-1],
            },
        ]
        return torch.optim.AdamW(groups, betas=_BETAS, weight_decay=_WEIGHT_DECAY, fused=True)

    def schedule(self, done: float) -> float:
        """The rate rises and falls, and does so again in the boundary epochs."""
        turn = 1 - self.recipe.training.boundary_epochs / self.recipe.all_epochs
        done, peak = (done / turn, 1) if done <= turn else ((done - turn) / (1 - turn), _BOUNDARY_EPOCHS_RATE)
        return peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))

    @property
    def _is_taught(self) -> bool:
        return self._epoch <= self.recipe.teaching.unlabelled_epochs

    def start_epoch(self, epoch: int, scratch: Path) -> None:
        self._epoch = epoch
        self.model.reader.hold_encoder(epoch <= self.recipe.head_epochs)
        if self.teachers and self._is_taught:
            self.teachers.label(scratch)

    def batches(self, random: np.random.Generator) -> list[list[Example]]:
        """The treebank is in every epoch, and alone in the last ones."""
        labelled = self.teachers.examples if self.teachers and self._is_taught else []
        training, pairs = self.recipe.training, zip(self.corpora, self.recipe.corpora, strict=True)
        gold = [e for own, entry in pairs for e in epoch_share(own, entry.weight, self._epoch, training.seed)]
        if training.batch_words and not labelled:
            sizes = [len(example.words) for example in gold]
            return [[gold[i] for i in own] for own in shuffled_batches(sizes, training.batch_words, random)]
        size = self.recipe.teaching.unlabelled_batch if labelled else training.batch_documents
        groups = groups_of(gold, size, random) + groups_of(labelled, size, random)
        return [groups[index] for index in random.permutation(len(groups))]

    def update(self, batch: list[Example], done: float, random: np.random.Generator) -> float:
        is_quick = self.recipe.training.bfloat16 and self.recipe.training.device == "cpu"
        with quick_products(self.model.reader.encoder) if is_quick else nullcontext():
            return super().update(batch, done, random)

    def loss(self, batch: list[Example], random: np.random.Generator) -> Tensor:
        if batch[0].taught_as is not None:
            # There is too much such text to learn by heart, so dropout would only slow the student.
            for layer in self.network.modules():
                if isinstance(layer, nn.Dropout):
                    layer.eval()
        noisy = [with_noise(example, self.recipe.training.noise, random) for example in batch]
        seats = self.lessons(make_batch(noisy, self.model.subwords, self.recipe, random), random)
        losses = (map(partial(self._losses, seat), noisy, own) for seat, own in enumerate(seats))
        return torch.stack([batch_loss(own) for own in losses]).sum()

    def lessons(self, batch: Batch, random: np.random.Generator) -> list[list[Lesson]]:
        """By seat. The encoder reads all the windows at once. From there on, each document is alone."""
        reader, device = self.model.reader, self.recipe.training.device
        mask = None if batch.mask is None else torch.as_tensor(batch.mask, device=device)
        encode = reader.encode_apart if self.recipe.runs_in_int8 else reader.encode
        subwords = encode(torch.as_tensor(batch.ids, device=device), mask)
        seats: list[list[Lesson]] = [[] for _ in self.heads]
        for example, firsts in zip(batch.examples, batch.first_subwords, strict=True):
            tagged = reader.tag_by_seat(
                subwords[firsts], torch.as_tensor(example.words.shapes(), device=device)
            )
            for lessons, heads, (states, tags) in zip(seats, self.heads, tagged, strict=True):
                named, seed = self.model.settings.encoder.tags_by_name(tags), int(random.integers(2**31))
                lessons.append(Lesson(example.words, example.units, states, named, heads, seed))
        return seats

    def _losses(self, seat: int, example: Example, lesson: Lesson) -> dict[str, Loss]:
        decisions, aides = decide(self.learners, lesson, example.targets), self.aides[seat]
        if self.teachers and example.taught_as is not None:
            states, taught = self.teachers.answers(example, lesson.seed)
            losses = {name: taught_loss(own, [t[name] for t in taught]) for name, own in decisions.items()}
            if seat == 0:
                gaps = (lesson.states - states).square().mean(1)
                losses["states"] = Loss(self.recipe.teaching.state_weight * gaps.sum(), len(gaps))
        else:
            losses = {name: gold_loss(own) for name, own in decisions.items()}
        if self._epoch > self.recipe.all_epochs - self.recipe.training.boundary_epochs:
            total, questions = losses[BOUNDARIES]
            losses[BOUNDARIES] = Loss(_BOUNDARY_EPOCHS_WEIGHT * total, questions)
        for learner in self.learners:
            if (name := learner.task.name) in aides and name in example.targets:
                aided = learner.aide_decisions(aides[name], lesson, example.targets[name])
                losses |= {kind: gold_loss(own) for kind, own in aided.items()}
        return losses

    def system(self) -> JointSystem:
        model = self.model
        return torch_system(
            model.network, model.subwords, model.settings, model.tasks, torch.get_num_threads()
        )

    def dev_score(self, documents: list[Document]) -> float:
        """Each corpus counts alike."""
        system, means = self.system(), []
        for own in filter(None, by_corpus(self.recipe, documents)):
            parses = ordered_map(
                lambda d: system.parse(d, Request(scheme=d.scheme)), own, torch.get_num_threads()
            )
            scores = evaluate(own, list(parses))
            means.append(np.mean([scores[part][key] for part, key in _DEV_FIGURES if part in scores] or [0]))
        return float(np.mean(means))

    def stages(self) -> list[str]:
        return list(self.model.network)

    def export(self, folder: Path, dev: list[Document]) -> JointSettings:
        return export_model(self.model, folder, dev)
