"""What is to be predicted from what, and for whom."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from analytics import wording
from analytics.core import Note
from analytics.errors import NotEnoughData, UserError
from analytics.models.outcome import Outcome, outcome_of
from analytics.models.table import Table, Target
from analytics.study import Condition, Known, OneOf, Study

FEWEST_PATIENTS = 10
MOST_CLASSES = 30
MOST_CATEGORIES = 100
TOO_RARE = "in a class too rare for the folds"


@dataclass(frozen=True, eq=False)
class Task:
    """The patients whose target is known, encoded for the learners."""

    table: Table
    target: Target
    weights: np.ndarray
    """For scoring: inverse probabilities of staying in follow-up, with mean 1. All 1 unless the target is an event."""
    rows: np.ndarray
    """Each patient's position in the study."""
    outcome: Outcome
    left_out: dict[str, int]
    """How many patients were left out, for each reason."""
    notes: tuple[Note, ...]

    @property
    def squares(self) -> np.ndarray:
        """The squared weights, for Kish's effective count. They are larger where people have several rows."""
        return self.weights**2 * self.target.repetition

    def condition(self, *classes: str) -> Condition:
        """Selects the task's patients from the study, or those of some classes."""
        name, everyone = self.outcome.variable.name, not classes and TOO_RARE not in self.left_out
        return Known(name) if everyone else OneOf(name, classes or tuple(self.target.classes))


def make_task(study: Study, target: str, predictors: Iterable[str] = (), horizon: float = 10, folds: int = 3) -> Task:
    """The target is a variable, an event or a repeated measurement; the last two are taken at the horizon.

    Predictors default to all that can't leak it. A class with fewer patients than folds is left out, with a note.
    """
    outcome = outcome_of(study, target, horizon)
    rows = np.flatnonzero(outcome.values.notna())
    left_out, notes = dict(outcome.left_out), list(outcome.notes)
    if not outcome.variable.is_numeric:
        counts = outcome.values.value_counts(sort=False)
        _check_classes(outcome, counts[counts > 0].to_dict(), folds, study)
        if len(rare := counts[(counts > 0) & (counts < folds)]):
            rows = np.flatnonzero(outcome.values.notna() & ~outcome.values.isin(rare.index))
            left_out[TOO_RARE] = int(rare.sum())
            listed = wording.listing(f"“{name}” ({study.count(n)})" for name, n in rare.items())
            notes.append(Note(text=f"Too rare for {folds} folds, and so left out: {listed}.", level="caution"))
    persons = None if study.persons is None else study.persons[rows]
    if (n := len(rows if persons is None else np.unique(persons))) < (fewest := max(FEWEST_PATIENTS, 2 * folds)):
        raise NotEnoughData(
            f"{outcome.variable.label} is known for {study.count(n)} here, and {folds} folds need {fewest}."
        )
    known = outcome.values.iloc[rows]
    if known.nunique() < 2:
        raise NotEnoughData(f"{outcome.variable.label} is the same for everyone here, so there is nothing to predict.")
    names, cautions = _predictors(study, outcome, list(predictors))
    encoded = Target.of(known if outcome.variable.is_numeric else known.cat.remove_unused_categories())
    return Task(
        table=Table.of(study.patients[names]).take(rows),
        target=replace(encoded, persons=persons),
        weights=outcome.weights[rows] / outcome.weights[rows].mean(),
        rows=rows,
        outcome=outcome,
        left_out={reason: n for reason, n in left_out.items() if n},
        notes=(*notes, *cautions),
    )


def _check_classes(outcome: Outcome, counts: dict[str, int], folds: int, study: Study) -> None:
    label = outcome.variable.label
    if len(counts) > MOST_CLASSES:
        raise UserError(f"{label} has {len(counts):,} classes, and a target may have at most {MOST_CLASSES}.")
    if len(counts) > 1 and sum(n >= folds for n in counts.values()) < 2:
        listed = wording.listing(f"“{name}” for {study.count(n)}" for name, n in counts.items())
        raise NotEnoughData(f"{label} is {listed} here. {folds} folds need two classes of at least {folds} each.")


def _predictors(study: Study, outcome: Outcome, asked: list[str]) -> tuple[list[str], list[Note]]:
    """A variable that leaks the target is used only if it is asked for by its own name."""
    candidates = [name for name in study.predictors(asked) if name not in (outcome.source, outcome.variable.name)]
    leaking = {name for name in candidates if outcome.is_leaked_by(study, name)}
    wide = [name for name in candidates if len(study.variables[name].categories) > MOST_CATEGORIES]
    names = [name for name in candidates if name not in wide and (name in asked or name not in leaking)]
    if not names:
        raise UserError(f"No predictor is left for {wording.in_sentence(outcome.variable.label)}. Choose others.")

    def labels(chosen: Iterable[str]) -> str:
        return wording.listing(wording.in_sentence(study.variables[name].label) for name in chosen)

    notes = []
    if forced := [name for name in names if name in leaking]:
        text = f"Scores may be too good, because these predictors can give the target away: {labels(forced)}."
        notes.append(Note(text=text, level="caution"))
    if kept_out := [name for name in candidates if name in leaking and name not in names]:
        notes.append(Note(text=f"Kept out, as known only later or sharing the target's source: {labels(kept_out)}."))
    if wide:
        notes.append(Note(text=f"Kept out, as having over {MOST_CATEGORIES} categories: {labels(wide)}."))
    return names, notes
