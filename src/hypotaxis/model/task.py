"""What a task is, and the parse that the tasks fill in turn."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from hypotaxis.document import Document
from hypotaxis.document.labels import LabelSet
from hypotaxis.model.encoder.windows import WordStates
from hypotaxis.model.segments.inputs import UnitStates
from hypotaxis.model.settings import JointSettings, Stored
from hypotaxis.model.stage import Runner, Stage
from hypotaxis.model.system import Request
from hypotaxis.text.units import Units
from hypotaxis.text.words import Words


@dataclass
class Parse:
    """One text on its way through the tasks."""

    given: Document
    request: Request
    settings: JointSettings
    runner: Runner
    words: Words
    read: WordStates
    result: Document
    # The first task sets these two for the others.
    units: Units = field(init=False)
    context: UnitStates = field(init=False)

    @property
    def label_set(self) -> LabelSet:
        return self.settings.label_sets[self.result.scheme]


class Task(Stored):
    """One layer of a parse. Its fields are what a manifest stores of it: labels, counts and calibration."""

    name: ClassVar[str]
    stages: ClassVar[tuple[Stage[Any, Any], ...]] = ()
    layers: ClassVar[tuple[str, ...]] = ()
    """The document's fields that are empty, and not absent, when the text is."""
    learner: ClassVar[str]
    """Its `TaskLearner`, as `module:attribute`, which parsing in ONNX never imports."""

    @property
    def word_tags(self) -> dict[str, int]:
        """Tags that the encoder puts on each word for this task, with their numbers of values."""
        return {}

    def is_wanted(self, request: Request) -> bool:
        return request.only in (None, self.name)

    @abstractmethod
    def predict(self, parse: Parse) -> Document:
        """The result so far, with this task's layer."""

    def output_rows(self) -> dict[str, list[object]]:
        """For each of its heads' output layers, what the rows stand for."""
        return {}

    def known_labels(self) -> set[object]:
        """What a teacher must know to teach it."""
        return set()

    def for_student(self) -> Self:
        """The same labels, without what was fitted to this model's own scores."""
        return self
