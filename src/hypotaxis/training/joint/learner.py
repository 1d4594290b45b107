"""Fine-tunes an encoder and all the heads together, from a treebank and perhaps from teachers."""

from contextlib import nullcontext
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hypotaxis.document import Document
from hypotaxis.errors import InputError, UsageError
from hypotaxis.evaluation import evaluate
from hypotaxis.model.learn import Batches, TorchLearner
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.model.system import Request
from hypotaxis.nn.bridge import TorchScorer, tensors
from hypotaxis.nn.hub import load_encoder
from hypotaxis.nn.joint import JointNetwork
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.systems.joint.system import JointSystem
from hypotaxis.training.joint.batches import Batch, BatchMaker, draws
from hypotaxis.training.joint.bfloat16 import quick_products
from hypotaxis.training.joint.examples import gold_splits, make_example, syntax_names
from hypotaxis.training.joint.export import export_model
from hypotaxis.training.joint.forward import head_scores, word_states
from hypotaxis.training.joint.losses import gold_loss, taught_loss
from hypotaxis.training.joint.pretrained import Pretrained, load_trained
from hypotaxis.training.joint.sense_counts import sense_settings
from hypotaxis.training.joint.teachers import Teachers
from hypotaxis.training.workers import Prepared

_WARM_UP = 0.05
_MAX_WORKERS = 8


class JointLearner(TorchLearner):
    network: JointNetwork
    max_gradient_norm = 3.0

    def __init__(self, recipe: JointRecipe, train: list[Document]) -> None:
        train = [document for document in train if document.edus]
        if not train:
            raise InputError("no training document has EDUs. Give this recipe a treebank.")
        pretrained = (
            load_trained(recipe.training.start_from)
            if recipe.training.start_from
            else Pretrained(*load_encoder(recipe.encoder.name))
        )
        if pretrained.settings:
            recipe = recipe.model_copy(
                update=pretrained.settings.model_dump(include={"layers", "width", "slots"})
            )
        _check_encoder_fits(pretrained.encoder.config, recipe)
        self.recipe, self.subwords = recipe, pretrained.subwords
        trees = [gold_splits(document.edus or ()) for document in train if document.has_tree]
        self.settings = JointSettings(
            scheme=mode(document.scheme for document in train),
            special=self.subwords.special,
            labels=sorted({split.label for splits in trees for split in splits}),
            **sense_settings(train if recipe.heads.relations else []),
            **recipe.model_dump(include={"language", "window", "margin", "layers", "width", "slots"}),
        )
        self.teachers = Teachers(recipe) if recipe.teaching.unlabelled else None
        if self.teachers:
            self.settings = self.teachers.shared_settings(self.settings)
            self.notes = [f"{self.teachers.words:,} words for the teachers to label, variants included"]
        names = {name for d in train for entry in d.syntax or () for name in syntax_names(*entry)}
        syntax_tags = {name: index for index, name in enumerate(sorted(names))}
        self.examples = [make_example(document, self.settings, syntax_tags) for document in train]
        sizes = self.settings.network_sizes()
        self.network = JointNetwork(
            pretrained.encoder, dropout=recipe.heads.dropout, syntax_tags=len(syntax_tags), **sizes
        )
        self.network.reader.in_bfloat16 = recipe.training.bfloat16
        pretrained.initialise(self.network, self.settings)
        self.choose_trained_weights(pretrained.encoder)
        if self.teachers and not recipe.training.start_from:
            self.teachers.initialise(self.network)
        try:
            self.network.to(recipe.training.device)
        except (AssertionError, RuntimeError):
            raise UsageError(
                f"torch has no device {recipe.training.device!r} here. Set device=cpu."
            ) from None
        self.optimizer = _optimizer(self.network, recipe)
        classes = [sense.partition(".")[0] for sense in self.settings.senses]
        self._same_class = torch.tensor([[float(a == b) for a in classes] for b in classes]).to(
            recipe.training.device
        )
        self._workers = 0 if recipe.training.device == "cpu" else min(torch.get_num_threads(), _MAX_WORKERS)
        self._is_taught = False

    def choose_trained_weights(self, encoder: Any) -> None:
        encoder.requires_grad_(self.recipe.training.encoder_learning_rate > 0)
        # Words that training never sees keep their place among those that it does.
        encoder.get_input_embeddings().requires_grad_(False)

    def start_epoch(self, epoch: int, scratch: Path) -> None:
        self._is_taught = epoch <= self.recipe.teaching.unlabelled_epochs
        if self.teachers and self._is_taught:
            self.teachers.label(scratch, self._workers)

    def batches(self, random: np.random.Generator) -> Batches:
        """The treebank is in every epoch, and alone in the last ones."""
        labelled = self.teachers.examples if self.teachers and self._is_taught else []
        size = self.recipe.teaching.unlabelled_batch if labelled else self.recipe.training.batch_documents
        chosen = draws(len(self.examples), size, random, are_gold=True)
        chosen += draws(len(labelled), size, random, are_gold=False) if labelled else []
        maker = BatchMaker(self.subwords, self.recipe, self.examples, labelled)
        return Prepared(maker, [chosen[index] for index in random.permutation(len(chosen))], self._workers)

    def update(self, batch: Batch, done: float, random: np.random.Generator) -> float:
        is_quick = self.recipe.training.bfloat16 and self.recipe.training.device == "cpu"
        with quick_products(self.network.reader.encoder) if is_quick else nullcontext():
            return super().update(batch, done, random)

    def loss(self, batch: Batch, random: np.random.Generator) -> Tensor:
        if batch.model_labelled:
            # There is too much such text to learn by heart, so dropout would only slow the student.
            for layer in self.network.modules():
                if isinstance(layer, torch.nn.Dropout):
                    layer.eval()
        inputs = tensors(batch.arrays, self.recipe.training.device)
        teachers = self.teachers if batch.model_labelled else None
        answers = teachers.answers(batch.model_labelled, inputs, batch.lengths) if teachers else None
        states = word_states(self.network, inputs)
        scores = head_scores(self.network, states, inputs, batch.lengths)
        if answers is None:
            return gold_loss(scores, self.network.syntax(states), inputs, self._same_class)
        gap = (states - answers[0]).square().mean()
        return taught_loss(scores, answers[1], inputs) + self.recipe.teaching.state_weight * gap

    def schedule(self, done: float) -> float:
        return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))

    def system(self) -> JointSystem:
        return JointSystem(self.settings, self.subwords, TorchScorer(self.network))

    def dev_score(self, documents: list[Document]) -> float:
        """The mean of what a user gets from raw text: units, tree and relations."""
        system = self.system()
        scores = evaluate(documents, [system.parse(d, Request()) for d in documents])
        parts = [
            ("segmentation", "f1"),
            ("parseval", "full"),
            ("attachment", "las"),
            ("end_to_end", "overlap"),
        ]
        return float(np.mean([scores[part][key] for part, key in parts if part in scores] or [0]))

    def export(self, folder: Path, dev: list[Document]) -> JointSettings:
        self.network.reader.in_bfloat16 = False
        return export_model(self.network.cpu(), self.subwords, self.settings, folder, dev)


def _optimizer(network: JointNetwork, recipe: JointRecipe) -> torch.optim.Optimizer:
    encoder = network.reader.encoder
    own = set(encoder.parameters())
    groups = [
        {"params": [p for p in network.parameters() if p not in own], "lr": recipe.training.learning_rate},
        {
            "params": [p for p in encoder.parameters() if p.requires_grad],
            "lr": recipe.training.encoder_learning_rate,
        },
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)


def _check_encoder_fits(config: Any, recipe: JointRecipe) -> None:
    depth = config.num_hidden_layers
    if not all(-depth - 1 <= layer <= depth for layer in recipe.encoder.layers):
        raise UsageError(f"the encoder has {depth} layers. Choose `layers` among them, such as [-1].")
    # Two positions hold the opening and closing tokens, and RoBERTa reserves two more.
    if recipe.encoder.window > (longest := config.max_position_embeddings - 4):
        raise UsageError(f"the encoder reads at most {longest} subwords. Lower `window`.")
