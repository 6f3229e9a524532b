"""Cross-validates several candidates on the same folds, and validates the choice among them as well."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from analytics.core import Note
from analytics.core.context import Map
from analytics.errors import NotEnoughData, UserError
from analytics.models.ensemble import Ensemble
from analytics.models.learner import Learner
from analytics.models.learners.baseline import Baseline
from analytics.models.names import BASELINE, ENSEMBLE
from analytics.models.plan import Blocks, Fit, Plan, among
from analytics.models.settings import Validated
from analytics.models.skill import class_aucs, shares_below
from analytics.models.table import Table, Target
from analytics.models.task import Task

MOST_SCORES = 100_000_000


@dataclass(frozen=True, eq=False)
class Candidate:
    learner: Learner
    columns: list[int] | None = None
    """The predictors that it sees; all of them by default, and only then are its fitted models kept."""
    caveat: str = ""


@dataclass(frozen=True, eq=False)
class Forecast:
    """Out-of-fold predictions, with a first axis for the repeats and a second for the patients."""

    scores: np.ndarray
    """A score for each class, or the predicted number."""
    said: np.ndarray
    """The position of the predicted class, or the predicted number."""


@dataclass(eq=False)
class Validation:
    task: Task
    folds: np.ndarray
    """The fold of each patient in each repeat."""
    forecasts: dict[str, Forecast] = field(default_factory=dict)
    models: dict[str, Any] = field(default_factory=dict)
    """The first repeat's models, named candidate/fold."""
    declined: dict[str, str] = field(default_factory=dict)
    caveats: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    """The candidate that each fold chose, from its training patients alone."""
    chosen: Forecast = field(init=False)
    """What the held-out patients got from those choices."""

    @property
    def notes(self) -> list[Note]:
        return [Note(text=text, level="caution") for text in dict.fromkeys([*self.declined.values(), *self.caveats])]


def in_turn(function: Callable[[Any, Any], Any], shared: Any, items: Iterable[Any]) -> Iterator[Any]:
    return (function(shared, item) for item in items)


def most_candidates(task: Task, settings: Validated) -> int:
    """Each keeps a score for every patient, class, fold and repeat."""
    return MOST_SCORES // (len(task.target) * max(len(task.target.classes), 1) * settings.folds * settings.repeats)


def validate(
    task: Task,
    candidates: Mapping[str, Candidate],
    settings: Validated,
    run: Map = in_turn,
    report: Callable[[float, str], None] = lambda share, doing: None,
) -> Validation:
    """Guessing is always added. A candidate that can't do the task is declined with a sentence, and the rest run."""
    reasons = {name: each.learner.declines(task.table, task.target) for name, each in candidates.items()}
    able = {name: each for name, each in candidates.items() if not reasons[name]}
    if len(able) > most_candidates(task, settings):
        raise UserError("That is too much to hold at once for so many patients. Use fewer learners, folds or repeats.")
    plan = Plan(task.target, settings, nested=len(able) > 1)
    able = {BASELINE: Candidate(Baseline()), **able}
    jobs = list(product(able, plan.training_sets))
    fits: dict[str, dict[tuple[int, Blocks], Fit]] = {name: {} for name in able}
    results = run(_fit, (task.table, task.target, plan, able), jobs)
    for done, ((name, training), result) in enumerate(zip(jobs, results, strict=True), 1):
        report(done / len(jobs), f"Fitting: {able[name].learner.label}")
        if isinstance(result, str):
            reasons[name] = result
        else:
            fits[name][training] = result
    declined = {name: reason for name, reason in reasons.items() if reason}
    fits = {name: each for name, each in fits.items() if name not in declined}
    if len(fits) == 1:
        raise NotEnoughData(" ".join(["No learner could run.", *dict.fromkeys(declined.values())]))
    caveats = [able[name].caveat for name in fits if able[name].caveat]
    result = Validation(task, plan.fold_of, declined=declined, caveats=caveats)
    return _assemble(result, plan, fits, settings)


def _fit(shared: tuple[Table, Target, Plan, dict[str, Candidate]], job: tuple) -> Fit | str:
    """The fit, or why it could not be made."""
    (table, target, plan, candidates), (name, (repeat, training)) = shared, job
    candidate, rows = candidates[name], among(plan.blocks[repeat], training)
    table = table if candidate.columns is None else table.select(candidate.columns)
    try:
        model = copy(candidate.learner).fit(table.take(rows), target.take(rows))
    except UserError as error:
        return str(error)
    is_kept = repeat == 0 and candidate.columns is None and training in map(plan.training, range(plan.folds))
    return model.predict_proba(table.take(~rows)), model if is_kept else None


def _assemble(result: Validation, plan: Plan, fits: dict[str, dict], settings: Validated) -> Validation:
    task, rivals = result.task, [name for name in fits if name != BASELINE]
    classes = len(task.target.classes)
    with_ensemble = ENSEMBLE in settings.learners_for(task.target.is_numeric) and classes and len(rivals) > 1
    shape = (*result.folds.shape, classes) if classes else result.folds.shape
    scores = {name: np.empty(shape) for name in [*fits, *[ENSEMBLE] * bool(with_ensemble)]}
    result.chosen = Forecast(np.empty(shape), np.empty(result.folds.shape, task.target.values.dtype))
    for repeat, fold in product(range(settings.repeats), range(settings.folds)):
        held_out, models = (repeat, result.folds[repeat] == fold), {}
        for name, each in fits.items():
            scores[name][held_out], models[name] = each[repeat, plan.training(fold)]
        choice = rivals[0]
        if len(rivals) > 1:
            inner = {name: plan.inner_scores(fits[name], repeat, fold) for name in rivals}
            choice = max(rivals, key=lambda name: sum(_merit(task, *half) for half in inner[name]))
        if with_ensemble:
            models[ENSEMBLE] = _ensemble(inner, task)
            said = {name: _said(scores[name][held_out], classes) for name in rivals}
            scores[ENSEMBLE][held_out] = models[ENSEMBLE].predict_proba(said)
        result.choices.append(choice)
        result.chosen.said[held_out] = _said(own := scores[choice][held_out], classes)
        # Folds may choose learners whose scores are on different scales, so only their order is kept.
        result.chosen.scores[held_out] = shares_below(own, task.weights[held_out[1]]) if classes else own
        if repeat == 0:
            result.models |= {f"{name}/{fold}": model for name, model in models.items()}
    result.forecasts = {name: Forecast(each, _said(each, classes)) for name, each in scores.items()}
    if len(set(result.choices)) == 1:
        result.chosen = result.forecasts[result.choices[0]]
    return result


def _said(scores: np.ndarray, classes: int) -> np.ndarray:
    return scores.argmax(axis=-1) if classes else scores


def _merit(task: Task, rows: np.ndarray, scores: np.ndarray) -> float:
    """Rises with skill on these rows."""
    y, weights = task.target.values[rows], task.weights[rows]
    if task.target.is_numeric:
        return -((scores - y) ** 2).sum()
    members = np.eye(scores.shape[1])[y]
    return np.nansum(class_aucs(shares_below(scores, weights), members, weights) * (weights @ members))


def _ensemble(inner: dict[str, list[tuple]], task: Task) -> Ensemble:
    rows = np.concatenate([rows for rows, _ in next(iter(inner.values()))])
    said = {name: np.concatenate([scores.argmax(axis=1) for _, scores in halves]) for name, halves in inner.items()}
    return Ensemble().fit(said, task.target.take(rows), task.weights[rows])
