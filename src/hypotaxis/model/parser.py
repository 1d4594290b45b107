"""The joint model's path: from a text to words, through the encoder, and through each task in turn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from hypotaxis.document import Document
from hypotaxis.document.labels import LabelSet
from hypotaxis.document.language import MANY_LANGUAGES, language_rules
from hypotaxis.errors import ModelError
from hypotaxis.model.encoder.onnx_form import onnx_encoder
from hypotaxis.model.encoder.subwords import SubwordEncoder
from hypotaxis.model.encoder.windows import READER, Encoder
from hypotaxis.model.folder import ModelFolder, damaged
from hypotaxis.model.onnx_runner import OnnxRunner
from hypotaxis.model.settings import JointSettings
from hypotaxis.model.stage import Runner
from hypotaxis.model.system import Request
from hypotaxis.model.task import Parse, Task
from hypotaxis.model.tasks import TASKS
from hypotaxis.text.words import Words, find_words


@dataclass(frozen=True)
class JointSystem:
    settings: JointSettings
    tasks: Sequence[Task]
    encoder: Encoder
    runner: Runner
    needs = None

    def parse(self, document: Document, request: Request) -> Document:
        if document.text.strip() and (request.keep != "edus" or document.edus):
            return self.complete(self.start(document, request)).result
        wanted = [task for task in self.tasks if task.is_wanted(request)]
        empty: dict[str, Any] = {layer: () for task in wanted for layer in task.layers}
        return replace(self._bare(document, request), **empty)

    def start(self, document: Document, request: Request) -> Parse:
        """The text as the encoder has read it."""
        settings, bare = self.settings, self._bare(document, request)
        words = words_of(document, settings, self.encoder.subwords, keep_edus=request.keep == "edus")
        read = self.encoder.read(words, request.report)
        return Parse(
            document, request, settings, self.runner, words, read, replace(bare, blocks=words.blocks)
        )

    def complete(self, parse: Parse) -> Parse:
        for task in self.tasks:
            if task.is_wanted(parse.request):
                parse.result = task.predict(parse)
        return parse

    def label_set(self, request: Request) -> LabelSet:
        return self.settings.label_sets[request.scheme] if request.scheme else self.settings.label_set

    def _bare(self, document: Document, request: Request) -> Document:
        """What a parse keeps of its input."""
        bare = Document(document.text, document.id, self.label_set(request).name, document.meta)
        return replace(bare, blocks=document.blocks, source=document.source)


def words_of(
    document: Document, settings: JointSettings, subwords: SubwordEncoder, *, keep_edus: bool = False
) -> Words:
    is_open = settings.language.tag == MANY_LANGUAGES
    rules = language_rules(document.language) if is_open and document.language else settings.language
    return find_words(document, rules, settings.splitter, keep_edus=keep_edus, cut=subwords.word_starts)


def stage_names(tasks: Sequence[Task]) -> list[str]:
    return [READER.name, *(stage.name for task in tasks for stage in task.stages)]


def read_settings(folder: ModelFolder) -> tuple[JointSettings, list[Task]]:
    settings, kinds = folder.settings(JointSettings), {kind.name: kind for kind in TASKS}
    for name in settings.tasks.keys() - kinds.keys():
        raise ModelError(f"{folder.path}: the task {name!r} is not known. Upgrade Hypotaxis.")
    tasks = [folder.settings(kind, "tasks", name) for name, kind in kinds.items() if name in settings.tasks]
    if odd := {*stage_names(tasks)} ^ {*folder.manifest.stages}:
        raise damaged(folder.path, f"its tasks and its list of stages differ in `{min(odd)}`")
    return settings, tasks


def load(folder: ModelFolder, threads: int) -> JointSystem:
    settings, tasks = read_settings(folder)
    for stage in folder.manifest.stages:
        folder.file(f"{stage}.onnx")
    runner = OnnxRunner(folder, threads)
    return JointSystem(settings, tasks, onnx_encoder(folder, settings, runner), runner)
