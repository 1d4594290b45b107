"""Teachers, and the text that they label for a student.

A shard holds the first teacher's parses, which choose the questions, and what each teacher's encoder made
of the words. From that a teacher's small heads answer any question, so its encoder reads a text only once.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from hypotaxis.document import Document
from hypotaxis.errors import UsageError
from hypotaxis.files import read_text, replacing, write_text
from hypotaxis.formats import json_document
from hypotaxis.model.encoder.int8 import round_frozen_layers
from hypotaxis.model.encoder.subwords import SubwordEncoder
from hypotaxis.model.encoder.torch_form import WindowReader
from hypotaxis.model.encoder.windows import READER
from hypotaxis.model.folder import open_model
from hypotaxis.model.heads import load_strictly, tensors
from hypotaxis.model.lessons import Decisions, Lesson, decide, learner_class
from hypotaxis.model.network import load_network, make_heads, runs_in_int8, torch_system
from hypotaxis.model.panel import is_in_panel, plain_name
from hypotaxis.model.parser import JointSystem, read_settings
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.model.system import Request
from hypotaxis.model.task import Task
from hypotaxis.model.weights import Array, load_weights
from hypotaxis.parallel import ordered_map
from hypotaxis.progress import progress_bar
from hypotaxis.training.batches import Example, make_example
from hypotaxis.training.bfloat16 import store_in_bfloat16
from hypotaxis.training.unlabelled import read_unlabelled

_SHARD_TEXTS = 50


class Teacher:
    def __init__(self, name: str, recipe: JointRecipe) -> None:
        self.folder, self._training = open_model(name), recipe.training
        self._in_int8 = recipe.teaching.int8_teachers and recipe.training.device == "cpu"
        if self.folder.manifest.system != "adapted":
            raise UsageError(f"{name} cannot teach. In `teachers`, name models of the `accurate` recipe.")
        self.settings, self.tasks = read_settings(self.folder)
        self.learners = [learner_class(task)(task, self.settings) for task in self.tasks]
        self.weights, self._heads = load_weights(self.folder), make_heads(self.settings, self.tasks).eval()
        of_heads = {name: own for name, own in self.weights.items() if name.partition(".")[0] in self._heads}
        load_strictly(self._heads, of_heads, self.folder.path)

    @property
    def subwords(self) -> SubwordEncoder:
        return load_network(self.folder)[1]

    def shard(self, texts: Sequence[str], scratch: Path) -> Path:
        """Named by its teacher and texts, so that a run never takes up another's labels."""
        digest = hashlib.sha256(ascii((self.folder.fingerprint, texts)).encode()).hexdigest()
        return scratch / "model-labelled" / f"{digest[:24]}.npy"

    def label(self, shards: Sequence[Sequence[str]], scratch: Path, *, with_parses: bool) -> None:
        """Write the shards that are missing."""
        self._heads.to(self._training.device)
        suffix = ".json" if with_parses else ".npy"
        missing = [texts for texts in shards if not self.shard(texts, scratch).with_suffix(suffix).exists()]
        if not missing:
            return
        network, subwords = load_network(self.folder, self._training.device)
        reader = network[READER.name]
        assert isinstance(reader, WindowReader)
        if self._in_int8:
            round_frozen_layers(reader.encoder)
        elif self._training.bfloat16 and not runs_in_int8(self.settings, self._training.device):
            reader.in_bfloat16 = True
            store_in_bfloat16(reader.encoder)
        threads = torch.get_num_threads()
        system = torch_system(network, subwords, self.settings, self.tasks, threads)
        with progress_bar(f"{self.folder.path.name} labels the text") as report:
            for done, texts in enumerate(missing, 1):
                _write_shard(system, texts, self.shard(texts, scratch), with_parses, threads)
                report(done, len(missing))

    @torch.no_grad()
    def answers(self, stored: Array, example: Example, seed: int) -> tuple[Tensor, Decisions]:
        """`stored` is the text's part of a shard. Returns the main heads' word states too."""
        read, width = torch.tensor(stored, device=self._training.device).float(), sum(self.settings.widths)
        tags = self.settings.encoder.tags_by_name(read[:, width:])
        lesson = Lesson(example.words, example.units, read[:, :width], tags, self._heads, seed)
        return read[:, : self.settings.width], decide(self.learners, lesson, example.targets)


def _write_shard(
    system: JointSystem, texts: Sequence[str], path: Path, with_parses: bool, threads: int
) -> None:
    def label(document: Document) -> tuple[Array, object]:
        parse = system.start(document, Request())
        read = np.hstack([parse.read.states, *parse.read.tags.values()], dtype=np.float16)
        return read, json_document.to_dict(system.complete(parse).result) if with_parses else None

    words, parses = zip(*ordered_map(label, map(Document, texts), threads), strict=True)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.save(file, np.concatenate(words), allow_pickle=False)
    if with_parses:
        write_text(path.with_suffix(".json"), json.dumps(parses))


class Teachers:
    def __init__(self, recipe: JointRecipe) -> None:
        self.members = [Teacher(name, recipe) for name in recipe.teaching.teachers]
        self.first = self.members[0]
        texts = read_unlabelled(recipe.teaching)
        self.words = 0
        self.shards: list[list[str]] = []
        for start in range(0, len(texts), _SHARD_TEXTS):
            self.shards.append(texts[start : start + _SHARD_TEXTS])
            self.words += sum(len(text.split()) for text in self.shards[-1])
            if 0 < recipe.teaching.unlabelled_words <= self.words:
                break
        self.examples: list[Example] = []
        self._stored: list[tuple[Array, ...]] = []

    def tasks_for_student(self, own: Sequence[Task], width: int) -> list[Task]:
        """A student takes over its teachers' tasks and labels, which must cover its corpus's."""
        taught = {task.name: task for task in self.first.tasks}
        outputs = [[task.output_rows() for task in teacher.tasks] for teacher in self.members]
        is_covered = all(t.name in taught and t.known_labels() <= taught[t.name].known_labels() for t in own)
        if not is_covered or any(other != outputs[0] for other in outputs):
            raise UsageError(
                "the teachers and the corpus have different labels. Train a teacher on this corpus with "
                "the `accurate` recipe, and name it in `teachers`."
            )
        if width != self.first.settings.width:
            raise UsageError(
                f"a student is as wide as its first teacher. Set width={self.first.settings.width}."
            )
        return [task.for_student() for task in taught.values()]

    def initialise(self, student: nn.Module) -> None:
        """The student starts with all of its first teacher's weights that fit. Panels take no part."""
        own, weights = student.state_dict(), self.first.weights
        taught = {plain_name(name): weight for name, weight in weights.items() if not is_in_panel(name)}
        pairs = ((name, taught.get(plain_name(name))) for name in own if not is_in_panel(name))
        fitting = {name: w for name, w in pairs if w is not None and own[name].shape == w.shape}
        student.load_state_dict(own | tensors(fitting))

    def label(self, scratch: Path) -> None:
        if self.examples:
            return
        for teacher in self.members:
            teacher.label(self.shards, scratch, with_parses=teacher is self.first)
        subwords = self.first.subwords
        for texts in self.shards:
            path = self.first.shard(texts, scratch)
            parses = json_document.read(read_text(path.with_suffix(".json")), path.stem)
            examples = [
                make_example(parse, self.first.settings, subwords, self.first.learners) for parse in parses
            ]
            ends = np.cumsum([len(example.words) for example in examples])
            tables = [np.load(t.shard(texts, scratch), "r", allow_pickle=False) for t in self.members]
            if any(len(table) != ends[-1] for table in tables):
                raise UsageError("the teachers cut this text into different words. Name only one of them.")
            self._stored += zip(*(np.split(table, ends[:-1]) for table in tables), strict=True)
            self.examples += [replace(own, taught_as=n) for n, own in enumerate(examples, len(self.examples))]

    def answers(self, example: Example, seed: int) -> tuple[Tensor, list[Decisions]]:
        """The first teacher's word states, and every teacher's decisions."""
        assert example.taught_as is not None
        pairs = zip(self.members, self._stored[example.taught_as], strict=True)
        states, decisions = zip(*(teacher.answers(own, example, seed) for teacher, own in pairs), strict=True)
        return states[0], list(decisions)
