"""Accuracy against the number of conditions, beside learners that can't be read, all on the same folds."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.errors import NotEnoughData, UserError
from analytics.models.learner import Learner
from analytics.models.names import BASELINE, LABELS
from analytics.models.scoring import ClassScores
from analytics.models.understandable.clauses import length, outcomes
from analytics.models.understandable.questions import Simplicity
from analytics.models.understandable.settings import MOST_CONDITIONS, RULE_LEARNERS
from analytics.models.understandable.trial import Trial, detection
from analytics.models.validation import Forecast, Validation

LIMITS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, MOST_CONDITIONS)
MEASURES = tuple(measure + end for measure in ("accuracy", "balanced_accuracy") for end in ("", "_low", "_high"))


def trace_simplicity(question: Simplicity, context: Context) -> Answer:
    # A fixed limit spares the inner cross-validation, and one search serves every smaller limit.
    trial = Trial(question.model_copy(update={"max_conditions": MOST_CONDITIONS}), context)
    if not set(RULE_LEARNERS) & set(trial.candidates):
        raise UserError(f"Choose at least one learner of short rules: {wording.listing(RULE_LEARNERS, 'or')}.")
    curve: list[dict[str, Any]] = []
    others, notes = [], trial.notes
    for name, candidate in trial.candidates.items():
        if name in RULE_LEARNERS:
            curve += _along_limits(trial, name)
            continue
        try:
            validation = trial.validated(name)
        except NotEnoughData as declined:
            notes.append(Note(text=str(declined).removeprefix("No learner could run. ")))
        else:
            said, remarks = _decisions(validation, candidate.learner, balanced=bool(question.balanced))
            others.append({"learner": name, "label": LABELS[name], **_scores(trial, validation, said)})
            notes += remarks
    tables = {
        "curve": pd.DataFrame(curve),
        "others": pd.DataFrame(others, columns=list(others[0] if others else curve[0])),
    }
    facts = {**trial.facts, "measure": "balanced_accuracy" if question.balanced else "accuracy"}
    return Answer(tables, _headline(tables, facts["measure"]), tuple(notes), facts)


def _along_limits(trial: Trial, name: str) -> Iterator[dict[str, Any]]:
    validation, task = trial.validated(name), trial.task
    folds, models = zip(*trial.held_out(validation.models, name), strict=True)
    levels = [model.levels(task.table.values[rows]) for model, rows in zip(models, folds, strict=True)]
    for limit in LIMITS:
        said, lists = np.empty(len(task.target), dtype=np.int64), [model.clauses_within(limit) for model in models]
        for clauses, rows, held_out in zip(lists, folds, levels, strict=True):
            said[rows] = outcomes(clauses, held_out)
        size = {"conditions": np.mean(list(map(length, lists))), "rules": np.mean(list(map(len, lists))) - 1}
        yield {"learner": name, "label": LABELS[name], "limit": limit, **size, **_scores(trial, validation, said)}


def _decisions(validation: Validation, learner: Learner, *, balanced: bool) -> tuple[np.ndarray, list[Note]]:
    """A learner that can't weigh classes itself would look useless beside rules that do, so its odds are reweighed."""
    forecast = validation.chosen
    if not balanced or hasattr(learner, "balanced"):
        return forecast.said[0], []
    if not learner.gives_probabilities:
        text = f"{learner.label} can't weigh classes equally, so its balanced accuracy understates it."
        return forecast.said[0], [Note(text=text, level="caution")]
    text = "Learners that can't weigh classes had their probabilities divided by the training folds' class shares."
    return (forecast.scores / validation.forecasts[BASELINE].scores)[0].argmax(axis=1), [Note(text=text)]


def _scores(trial: Trial, validation: Validation, said: np.ndarray) -> dict[str, float]:
    target = trial.task.target
    forecast = Forecast(np.eye(len(target.classes))[said][None], said[None])
    overall, focus = ClassScores(validation, forecast).overall(), target.classes.index(trial.facts["focus"])
    found = detection(target.values == focus, said == focus, trial.task)
    return {name: overall[name] for name in MEASURES} | {name: found[name] for name in ("sensitivity", "specificity")}


def _headline(tables: dict[str, pd.DataFrame], measure: str) -> str:
    """Quotes the shortest rules that clear guessing and are within a standard error, half the margin, of the best.

    One of many lists would clear guessing by luck, so the margin for that is widened by Bonferroni's rule.
    """
    curve, others, name = tables["curve"], tables["others"], measure.replace("_", " ")
    score, low = curve[measure], curve[f"{measure}_low"]
    tried = len(curve[curve["conditions"] > 0].drop_duplicates(["learner", "conditions"]))
    widening = ndtri(0.025 / max(tried, 1)) / ndtri(0.025)
    clears = score - (score - low) * widening > score.iloc[0]
    enough = curve[(score >= (score.max() + low[score.idxmax()]) / 2) & clears]
    guessing = wording.percent(score.iloc[0], 1)
    text = f"No rules clearly improve on the {guessing} {name} of guessing"
    if len(enough):
        short = enough.sort_values(["limit", measure], ascending=[True, False]).iloc[0]
        text = (
            f"With at most {wording.count(short['limit'], 'condition')}, {short['label']} reaches "
            f"{wording.percent(short[measure], 1)} {name}, against {guessing} by guessing, and longer rules add no "
            "more than a standard error"
        )
    if others.empty:
        return f"{text}."
    rival = others.loc[others[measure].idxmax()]
    return f"{text}. The best of the other learners, {rival['label']}, reaches {wording.percent(rival[measure], 1)}."
