"""How a task learns: from a document to its targets, and from the heads' scores to decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

from hypotaxis.document import Document
from hypotaxis.model.heads import call_stage
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.model.segments.inputs import UnitStates
from hypotaxis.model.settings import JointSettings
from hypotaxis.model.stage import Gives, Stage, Takes
from hypotaxis.model.task import Parse, Task
from hypotaxis.text.units import Units
from hypotaxis.text.words import Words

IGNORED = -100
"""The target of a question that has no known answer."""
IMPOSSIBLE = -1e4
"""The score of a choice that is not open."""

Own = TypeVar("Own", bound=Task)
Targets = TypeVar("Targets")


@dataclass(frozen=True)
class Decision:
    """Questions of one kind, with their choices along axis 1 of `scores`."""

    scores: Tensor
    right: NDArray[Any]
    """Each question's right choice; or, in the shape of `scores`, a flag on every choice that is right."""
    weight: float


Decisions = dict[str, Decision]


@dataclass
class Lesson:
    """One training document, as the encoder has read it."""

    words: Words
    units: Units
    states: Tensor
    tags: dict[str, Tensor]
    heads: nn.ModuleDict
    seed: int
    # The first task sets this for the others.
    context: UnitStates = field(init=False)

    def random(self) -> np.random.Generator:
        """The same draws at every call, so that a teacher is asked what its student is."""
        return np.random.default_rng(self.seed)

    def ask(self, stage: Stage[Takes, Gives], inputs: Takes) -> Gives:
        return call_stage(self.heads, stage, inputs)


@dataclass
class TaskLearner(Generic[Own, Targets]):
    task: Own
    settings: JointSettings

    @classmethod
    def task_for(cls, documents: Sequence[Document], recipe: JointRecipe) -> Own | None:
        """The task with the labels of these documents; None if they do not annotate it."""
        raise NotImplementedError

    def heads(self, dropout: float) -> dict[Stage[Any, Any], nn.Module]:
        return {}

    def targets(self, document: Document, words: Words, units: Units) -> Targets | None:
        """None for a document that teaches this task nothing."""
        return None

    def decisions(self, lesson: Lesson, targets: Targets) -> Decisions:
        """What parsing will decide."""
        return {}

    def aide(self, documents: Sequence[Document]) -> nn.Module | None:
        """A head that only gives the shared layers more to learn from, and is not exported."""
        return None

    def aide_decisions(self, aide: nn.Module, lesson: Lesson, targets: Targets) -> Decisions:
        return {}

    def calibrated(self, dev: Sequence[Parse]) -> Own:
        """The task with honest confidences. Each parse is the exported model's, of a gold document."""
        return self.task


def decide(learners: Sequence[TaskLearner[Any, Any]], lesson: Lesson, targets: dict[str, Any]) -> Decisions:
    """The decisions of each task that has targets."""
    asked = (own.decisions(lesson, targets[own.task.name]) for own in learners if own.task.name in targets)
    return {name: decision for decisions in asked for name, decision in decisions.items()}


def schemes_of(documents: Sequence[Document]) -> list[str]:
    """The first is the model's usual one."""
    return list(dict.fromkeys(document.scheme for document in documents))


def learner_class(task: Task | type[Task]) -> type[TaskLearner[Any, Any]]:
    kind: type[TaskLearner[Any, Any]] = resolve_name(task.learner)
    return kind
