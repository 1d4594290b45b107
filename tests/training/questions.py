"""A toy task, whole in one module: it lists the EDUs that ask something, in `meta`."""

from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np
from torch import nn

from hypotaxis.model.lessons import Decision, TaskLearner
from hypotaxis.model.stage import WIDTH, Stage, Values, floats
from hypotaxis.model.task import Task


class Candidates(NamedTuple):
    units: Annotated[Values, floats("units", WIDTH)]


class Verdicts(NamedTuple):
    asks: Annotated[Values, floats("units", 2)]


ASKING = Stage("asking", Candidates, Verdicts)


class Questions(Task):
    name = "questions"
    stages = (ASKING,)
    learner = f"{__name__}:QuestionLearner"

    def predict(self, parse):
        asks = parse.runner.run(ASKING, Candidates(parse.context.states)).asks.argmax(1)
        return replace(parse.result, meta={"questions": np.flatnonzero(asks).tolist()})


class QuestionHead(nn.Linear):
    def forward(self, units):
        return Verdicts(super().forward(units))


class QuestionLearner(TaskLearner):
    @classmethod
    def task_for(cls, documents, recipe):
        return Questions()

    def heads(self, dropout):
        return {ASKING: QuestionHead(self.settings.width, 2)}

    def targets(self, document, words, units):
        return np.array([edu.text.endswith("?") for edu in document.edus], np.int64)

    def decisions(self, lesson, targets):
        return {"asks": Decision(lesson.ask(ASKING, Candidates(lesson.context.states)).asks, targets, 1.0)}
