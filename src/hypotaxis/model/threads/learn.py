"""Every model gets threads, whatever its corpus annotates."""

from collections.abc import Sequence
from typing import Any

from torch import nn

from hypotaxis.document import Document
from hypotaxis.model.lessons import TaskLearner
from hypotaxis.model.recipe import JointRecipe
from hypotaxis.model.stage import Stage
from hypotaxis.model.threads.heads import Kinship
from hypotaxis.model.threads.inputs import KINSHIP
from hypotaxis.model.threads.task import Threads


class ThreadLearner(TaskLearner[Threads, None]):
    @classmethod
    def task_for(cls, documents: Sequence[Document], recipe: JointRecipe) -> Threads:
        return Threads()

    def heads(self, dropout: float) -> dict[Stage[Any, Any], nn.Module]:
        return {KINSHIP: Kinship()}
