"""Optimised bounds: rules that answer where they are sure, and say “don't know” in a grey zone round themselves."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analytics.core import Answer, Context, Note, Rule
from analytics.models.table import Table, Target
from analytics.models.understandable.clauses import Clause, Clauses, mistakes, outcomes
from analytics.models.understandable.listing import rule_table, unlike_folds
from analytics.models.understandable.questions import RuleBounds
from analytics.models.understandable.rule_learner import RuleLearner
from analytics.models.understandable.sample import Sample, at_most
from analytics.models.understandable.sentences import trade_off
from analytics.models.understandable.settings import ERROR_COSTS, MOST_ROWS, QUOTED_COST
from analytics.models.understandable.trial import Trial, detection, share_of
from analytics.models.understandable.tuning import chance, tuned

DONT_KNOW = -1
"""An outcome beside the classes. It is the last column of a payoff."""


def with_grey_zone(clauses: Clauses, sample: Sample, cost: float) -> Clauses:
    """Narrow copies of the rules that answer, then wide ones that say “don't know”, then the same “else”.

    Their bounds maximise the weight of the right answers less `cost` times that of the wrong ones.
    """
    classes = len(sample.class_weights)
    worth = np.column_stack([np.where(np.eye(classes), 1, -cost), np.zeros(classes)])
    payoff, price = worth * sample.class_weights[:, None], 2 * np.sqrt(cost) * chance(mistakes(clauses, sample))
    *rules, otherwise = clauses
    narrow = tuned([*rules, Clause({}, DONT_KNOW)], sample, payoff, price)[:-1]
    wide = [Clause(box, DONT_KNOW) for box, _ in rules]
    choices = (tuned([*narrow, *rest], sample, payoff, price) for rest in ([*wide, otherwise], [Clause({}, DONT_KNOW)]))
    # The given rules come first, so that they stay unless moving their bounds gains something.
    return max([clauses, *choices], key=lambda each: payoff[sample.labels, outcomes(each, sample.levels)].sum())


def optimise_bounds(question: RuleBounds, context: Context) -> Answer:
    trial = Trial(question, context)
    task, models = trial.task, context.ask(question.short_rules()).models
    said = np.empty((1 + len(ERROR_COSTS), len(task.target)), dtype=np.int64)
    for out, model in trial.held_out(models, question.learner):
        bounded = _at_each_cost(model, task.table.take(~out), task.target.take(~out))
        levels = model.levels(task.table.values[out])
        said[:, out] = [outcomes(clauses, levels) for clauses in (model.clauses, *bounded)]
    rows = [{"cost": cost, **_scores(trial, each)} for cost, each in zip((np.nan, *ERROR_COSTS), said, strict=True)]
    curve, model = pd.DataFrame(rows), models[question.learner]
    lists = zip(ERROR_COSTS, _at_each_cost(model, task.table, task.target), strict=True)
    rules = pd.concat([_listed(clauses, model, trial).assign(cost=cost) for cost, clauses in lists], ignore_index=True)
    as_learned = Note(text="The curve's row without a cost is for the rules as they were learned.")
    notes = (*trial.notes, *unlike_folds(trial, models, question.learner), as_learned)
    return Answer({"curve": curve, "rules": rules}, trade_off(curve, QUOTED_COST, trial.facts), notes, trial.facts)


def _at_each_cost(model: RuleLearner, table: Table, target: Target) -> Iterator[Clauses]:
    rows = at_most(MOST_ROWS, target, np.random.default_rng(model.random_state))
    sample = model.sample(table.take(rows), target.take(rows))
    return (with_grey_zone(model.clauses, sample, cost) for cost in ERROR_COSTS)


def _scores(trial: Trial, said: np.ndarray) -> dict[str, Any]:
    """All but `dont_know` are among the patients who got an answer. `error` weighs the classes as the rules did."""
    task, target, answered = trial.task, trial.task.target, said != DONT_KNOW
    class_weights = 1 / np.bincount(target.values, task.weights)[target.values] if trial.facts["balanced"] else 1
    focus = target.classes.index(trial.facts["focus"])
    return {
        "answered": int(answered.sum()),
        **share_of(~answered, task, 1, "dont_know"),
        **share_of(said != target.values, task, class_weights * answered, "error"),
        **detection(target.values == focus, said == focus, task, answered),
    }


def _listed(clauses: Clauses, model: RuleLearner, trial: Trial) -> pd.DataFrame:
    rules = [Rule(model.condition(box), trial.task.target.classes[outcome]) for box, outcome in clauses]
    table, unsure = rule_table(rules, trial), np.array([each.outcome == DONT_KNOW for each in clauses])
    for column in ("correct", "confidence", "confidence_low", "confidence_high", "prevalence"):
        table[column] = table[column].mask(unsure)
    return table.assign(outcome=table["outcome"].mask(unsure, "don't know"))
