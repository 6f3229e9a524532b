"""What the questions share: the task, one learner's run over the folds, and the scores that clinicians quote."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Context, Note
from analytics.errors import UserError
from analytics.models import verdict
from analytics.models.catalogue import candidates_for
from analytics.models.names import LABELS
from analytics.models.plan import Plan
from analytics.models.scoring import ClassScores, weighted_share, with_interval
from analytics.models.task import Task, make_task
from analytics.models.understandable.questions import Understandable
from analytics.models.understandable.settings import MOST_ROWS
from analytics.models.validation import Validation, validate


class Trial:
    def __init__(self, question: Understandable, context: Context) -> None:
        self.question, self.context, self.study = question, context, context.study
        target = question.target_in(self.study)
        self.task = make_task(self.study, target, question.predictors, question.horizon, question.folds)
        if self.task.target.is_numeric:
            raise UserError(
                f"{self.task.outcome.variable.label} is a number. Choose an event, or a variable with classes."
            )
        self.candidates = candidates_for(question, self.task)

    def validated(self, name: str) -> Validation:
        """The folds depend only on the target and the seed, so every learner gets the same ones."""
        place = list(self.candidates).index(name)

        def report(share: float, _: str) -> None:
            self.context.progress((place + share) / (len(self.candidates) + 0.2), f"Fitting: {LABELS[name]}")

        return validate(self.task, {name: self.candidates[name]}, self.question, self.context.map, report)

    def held_out(self, models: Mapping[str, Any], name: str) -> Iterator[tuple[np.ndarray, Any]]:
        """Each fold's patients, and the model that did not see them."""
        fold_of = Plan(self.task.target, self.question, nested=False).fold_of[0]
        return ((fold_of == fold, models[f"{name}/{fold}"]) for fold in range(self.question.folds))

    def fitted(self, name: str) -> Any:
        return self.candidates[name].learner.fit(self.task.table, self.task.target)

    @cached_property
    def facts(self) -> dict[str, Any]:
        return {**verdict.task_facts(self.task, self.study), "balanced": bool(self.question.balanced)}

    @property
    def notes(self) -> list[Note]:
        notes = verdict.task_notes(self.task, self.study)
        if len(self.task.target) > MOST_ROWS:
            text = f"The understandable learners search a random sample of about {self.study.count(MOST_ROWS)}."
            notes.append(Note(text=text))
        return notes

    @property
    def target(self) -> str:
        return wording.in_sentence(self.task.outcome.variable.label)


def overall_of(validation: Validation, label: str) -> pd.DataFrame:
    return verdict.judged(pd.DataFrame([{"label": label, **ClassScores(validation, validation.chosen).overall()}]))


def detection(actual: np.ndarray, said: np.ndarray, task: Task, counted: Any = 1) -> dict[str, float]:
    """Sensitivity, specificity and predictive values, from who is in a class and who is said to be."""
    among = {"sensitivity": actual, "specificity": ~actual, "ppv": said, "npv": ~said}
    parts = (share_of(actual == said, task, counted * rows, name) for name, rows in among.items())
    return {column: value for part in parts for column, value in part.items()}


def share_of(rows: np.ndarray, task: Task, counted: Any, name: str) -> dict[str, float]:
    """The share of these rows, with its interval. Each patient weighs as in the task, times `counted`."""
    weights = task.weights * counted
    return with_interval(
        name, map(float, weighted_share(weights @ rows, weights.sum(), (task.squares * counted**2).sum()))
    )
