"""How often each rule comes back when the patients are resampled."""

from collections import Counter
from copy import copy

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Rule
from analytics.errors import NotEnoughData
from analytics.models.scoring import weighted_share, with_interval
from analytics.models.table import Table, Target
from analytics.models.understandable.clauses import length
from analytics.models.understandable.listing import rule_table
from analytics.models.understandable.questions import RuleStability
from analytics.models.understandable.rule_learner import RuleLearner
from analytics.models.understandable.settings import SAME_PATIENTS
from analytics.models.understandable.trial import Trial


def resample_rules(question: RuleStability, context: Context) -> Answer:
    trial = Trial(question, context)
    task, model = trial.task, context.ask(question.short_rules()).models[question.learner]
    if not (conditions := length(model.clauses)):
        raise NotEnoughData("There is no rule whose stability could be measured.")
    learner, lists = copy(model).set_params(max_conditions=conditions), []
    for rules in context.map(_relearned, (learner, task.table, task.target), range(question.resamples)):
        lists.append(rules)
        context.progress(len(lists) / question.resamples, "Learning the rules again")
    patients = trial.study.patients.iloc[task.rows]
    rows = []
    for rule in model.rules()[:-1]:
        holds, rivals = (
            rule.condition.holds(patients),
            [[r for r in each if r.outcome == rule.outcome] for each in lists],
        )
        alike = [any(_overlap(holds, r.condition.holds(patients)) >= SAME_PATIENTS for r in each) for each in rivals]
        named = [any({*r.condition.variables} == {*rule.condition.variables} for r in each) for each in rivals]
        share = map(float, weighted_share(sum(alike), len(lists), len(lists)))
        rows.append(with_interval("comes_back", share) | {"same_variables": np.mean(named)})
    listed = rule_table(model.rules(), trial)[["rule", "outcome", "patients", "condition"]]
    tables = {"stability": listed[:-1].join(pd.DataFrame(rows)), "variables": _variables(lists, model.rules(), trial)}
    facts = {**trial.facts, "resamples": question.resamples}
    return Answer(tables, _headline(tables["stability"], question.resamples), tuple(trial.notes), facts)


def _relearned(shared: tuple[RuleLearner, Table, Target], resample: int) -> list[Rule]:
    learner, table, target = shared
    rng = np.random.default_rng([learner.random_state, resample])
    members = (np.flatnonzero(target.values == label) for label in range(len(target.classes)))
    rows = np.concatenate([rng.choice(each, len(each)) for each in members])
    return copy(learner).fit(table.take(rows), target.take(rows)).rules()[:-1]


def _overlap(one: np.ndarray, other: np.ndarray) -> float:
    return (one & other).sum() / max((one | other).sum(), 1)


def _variables(lists: list[list[Rule]], shown: list[Rule], trial: Trial) -> pd.DataFrame:
    def used(rules: list[Rule]) -> list[str]:
        return list(dict.fromkeys(name for rule in rules for name in rule.condition.variables))

    counts = Counter(dict.fromkeys(used(shown), 0))
    counts.update(name for rules in lists for name in used(rules))
    return pd.DataFrame(
        {
            "variable": name,
            "label": trial.study.variables[name].label,
            "used": n / len(lists),
            "shown": name in used(shown),
        }
        for name, n in counts.most_common()
    )


def _headline(table: pd.DataFrame, resamples: int) -> str:
    least, most = (wording.percent(each) for each in table["comes_back"].agg(["min", "max"]))
    subject = "The rule comes" if len(table) == 1 else f"The {len(table)} rules come"
    doubtful = int((table["comes_back"] < 0.5).sum())
    which = "it" if len(table) == 1 else "them" if doubtful == len(table) else f"{doubtful} of them"
    advice = f", so other patients would probably not give {which}" if doubtful else ""
    return f"{subject} back in {least if least == most else f'{least} to {most}'} of {resamples} resamples{advice}."
