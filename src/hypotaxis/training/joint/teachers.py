"""Teachers, and the text that they label for a student.

A shard holds the first teacher's parses, which choose the questions, and each teacher's word states.
From those states a teacher's small heads answer any question, so its encoder reads a text only once.
"""

import hashlib
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import torch
from torch import Tensor

from hypotaxis.document import Document
from hypotaxis.errors import UsageError
from hypotaxis.files import read_text, replacing, write_text
from hypotaxis.formats import json_document
from hypotaxis.model.folder import open_model
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.model.system import Request
from hypotaxis.model.weights import load_weights
from hypotaxis.nn.bridge import SideBySideScorer, TorchScorer, tensors
from hypotaxis.nn.joint import JointNetwork
from hypotaxis.parallel import ordered_map
from hypotaxis.progress import ignore, progress_bar
from hypotaxis.systems.adapted import AdaptedSettings, load_network
from hypotaxis.systems.joint.reading import read_words
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.systems.joint.system import JointSystem
from hypotaxis.text.words import find_words
from hypotaxis.training.joint.bfloat16 import store_in_bfloat16
from hypotaxis.training.joint.examples import Example, make_example
from hypotaxis.training.joint.forward import Tensors, head_scores
from hypotaxis.training.joint.unlabelled import read_unlabelled
from hypotaxis.training.workers import Prepared

_SHARD_TEXTS = 50


class Teacher:
    def __init__(self, name: str, recipe: JointRecipe) -> None:
        self.folder, self._recipe = open_model(name), recipe
        if self.folder.manifest.system != "adapted":
            raise UsageError(f"{name} cannot teach. In `teachers`, name models of the `accurate` recipe.")
        self.settings = self.folder.settings(AdaptedSettings)
        self.weights = tensors(load_weights(self.folder))
        no_encoder = SimpleNamespace(config=SimpleNamespace(hidden_size=1))
        self.heads = JointNetwork(no_encoder, dropout=0, syntax_tags=0, **self.settings.network_sizes())
        self.heads.load_state_dict(_fitting(self.weights, self.heads), strict=False)
        self.heads.eval()

    def shard(self, texts: Sequence[str], scratch: Path) -> Path:
        """Named by its teacher and texts, so that a run never takes up another's labels."""
        digest = hashlib.sha256(ascii((self.folder.fingerprint, texts)).encode()).hexdigest()
        return scratch / "model-labelled" / f"{digest[:24]}.npy"

    def label(self, shards: Sequence[Sequence[str]], scratch: Path, *, with_parses: bool) -> None:
        """Write the shards that are missing."""
        suffix = ".json" if with_parses else ".npy"
        missing = [texts for texts in shards if not self.shard(texts, scratch).with_suffix(suffix).exists()]
        if not missing:
            return
        network, subwords = load_network(self.folder)
        network.reader.to(self._recipe.training.device).in_bfloat16 = self._recipe.training.bfloat16
        threads = torch.get_num_threads()
        scorer = (
            SideBySideScorer(network, threads)
            if self._recipe.training.device == "cpu"
            else TorchScorer(network)
        )
        if self._recipe.training.bfloat16:
            store_in_bfloat16(network.reader.encoder)
        system = JointSystem(self.settings, subwords, scorer)
        with progress_bar(f"{self.folder.path.name} labels the text") as report:
            for done, texts in enumerate(missing, 1):
                _write_shard(system, texts, self.shard(texts, scratch), with_parses, threads)
                report(done, len(missing))


def _write_shard(
    system: JointSystem, texts: Sequence[str], path: Path, with_parses: bool, threads: int
) -> None:
    def label(document: Document) -> tuple[np.ndarray, object]:
        if not with_parses:
            words = find_words(document)
            return read_words(words, system.subwords, system.scorer, system.settings, ignore).states, None
        segmented = system.segment(document, Request())
        return segmented.read.states, json_document.to_dict(system.complete(segmented, document, Request()))

    states, parses = zip(*ordered_map(label, map(Document, texts), threads), strict=True)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.save(file, np.concatenate(states), allow_pickle=False)
    if with_parses:
        write_text(path.with_suffix(".json"), json.dumps(parses))


class Teachers:
    def __init__(self, recipe: JointRecipe) -> None:
        self.members = [Teacher(name, recipe) for name in recipe.teaching.teachers]
        self.first, self._recipe = self.members[0], recipe
        texts = read_unlabelled(Path(recipe.teaching.unlabelled))
        self.words = 0
        self.shards: list[list[str]] = []
        for start in range(0, len(texts), _SHARD_TEXTS):
            self.shards.append(texts[start : start + _SHARD_TEXTS])
            self.words += sum(len(text.split()) for text in self.shards[-1])
            if 0 < recipe.teaching.unlabelled_words <= self.words:
                break
        self.examples: list[Example] = []
        self._states: list[list[np.ndarray]] = []

    def shared_settings(self, own: JointSettings) -> JointSettings:
        """A student takes over its teachers' labels, which must cover its corpus's."""
        taught = self.first.settings
        outputs = {"labels", "senses", "inserted"}
        agree = all(
            t.settings.model_dump(include=outputs) == taught.model_dump(include=outputs) for t in self.members
        )
        if not (agree and {*own.labels, *own.senses} <= {*taught.labels, *taught.senses}):
            raise UsageError(
                "the teachers and the corpus have different labels. Train a teacher on this corpus with "
                "the `accurate` recipe, and name it in `teachers`."
            )
        if own.width != taught.width:
            raise UsageError(f"a student is as wide as its first teacher. Set width={taught.width}.")
        taken = outputs | {"inserted_by_sense", "connective_senses", "sense_transitions"}
        return own.model_copy(update={name: getattr(taught, name) for name in taken})

    def initialise(self, student: JointNetwork) -> None:
        """The student starts with all of its first teacher's weights that fit."""
        student.load_state_dict(_fitting(self.first.weights, student), strict=False)

    def label(self, scratch: Path, workers: int) -> None:
        if self.examples:
            return
        for teacher in self.members:
            teacher.label(self.shards, scratch, with_parses=teacher is self.first)
            teacher.heads.to(self._recipe.training.device)
        paths = [self.first.shard(texts, scratch) for texts in self.shards]
        read = Prepared(partial(_read_examples, self.first.settings), paths, workers)
        for texts, examples in zip(self.shards, read, strict=True):
            ends = np.cumsum([len(example.words) for example in examples])[:-1]
            tables = [np.load(t.shard(texts, scratch), "r", allow_pickle=False) for t in self.members]
            self._states += map(list, zip(*(np.split(table, ends) for table in tables), strict=True))
            self.examples += examples

    @torch.no_grad()
    def answers(self, texts: list[int], batch: Tensors, lengths: list[int]) -> tuple[Tensor, list[Tensors]]:
        """The first teacher's word states, and every teacher's scores."""
        stored = zip(*(self._states[text] for text in texts), strict=True)
        states = [
            torch.from_numpy(np.concatenate(own)).to(self._recipe.training.device).float() for own in stored
        ]
        pairs = zip(self.members, states, strict=True)
        return states[0], [head_scores(teacher.heads, own, batch, lengths) for teacher, own in pairs]


def _read_examples(settings: JointSettings, shard: Path) -> list[Example]:
    parses = json_document.read(read_text(shard.with_suffix(".json")), shard.stem)
    return [make_example(parse, settings, {}) for parse in parses]


def _fitting(weights: Tensors, network: JointNetwork) -> Tensors:
    own = network.state_dict()
    return {
        name: weight for name, weight in weights.items() if name in own and own[name].shape == weight.shape
    }
