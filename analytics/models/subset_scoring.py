"""Scores the subsets of a task's predictors, and validates the choice among them."""

from collections import Counter
from dataclasses import replace
from itertools import accumulate, combinations
from math import comb

import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.errors import UserError
from analytics.models import verdict
from analytics.models.catalogue import candidates_for
from analytics.models.names import LABELS
from analytics.models.scoring import scores_of
from analytics.models.subsets import USUAL_SUBSETS, SubsetSearch
from analytics.models.task import make_task
from analytics.models.validation import most_candidates, validate

MOST_CANDIDATES = 5_000
_SKILL = ["skill", "skill_low", "skill_high", "skill_chance"]


def score_subsets(question: SubsetSearch, context: Context) -> Answer:
    study = context.study
    task = make_task(study, question.target_in(study), question.predictors, question.horizon, question.folds)
    facts, learners = verdict.task_facts(task, study), candidates_for(question, task)
    most = min(MOST_CANDIDATES, most_candidates(task, question)) // len(learners)
    subsets = _subsets(len(task.table.names), question.max_size, most)
    tried = {f"{name} {subset}": (name, subset) for subset in subsets for name in learners}
    candidates = {key: replace(learners[name], columns=subset) for key, (name, subset) in tried.items()}
    validation = validate(task, candidates, question, context.map, context.progress)
    choices, rows = Counter(validation.choices), []
    for key, (name, subset) in tried.items():
        if key in validation.forecasts:
            overall = scores_of(validation, validation.forecasts[key]).overall()
            row = {"subset": " + ".join(facts["predictor_labels"][column] for column in subset), "size": len(subset)}
            row |= {"learner": LABELS[name], **{column: overall[column] for column in (*_SKILL, "p")}}
            rows.append(row | {"folds_chosen": choices[key], "columns": subset})
    table = verdict.judged(pd.DataFrame(rows)).sort_values("skill", ascending=False, kind="stable", ignore_index=True)
    chosen = scores_of(validation, validation.chosen).overall()
    notes = [*verdict.task_notes(task, study), *validation.notes]
    if len(subsets[-1]) < len(task.table.names):
        notes.append(Note(text=f"Subsets hold at most {len(subsets[-1])} of the {len(task.table.names)} predictors."))
    facts |= {"validated": {column: float(chosen[column]) for column in _SKILL}, "subsets": len(subsets)}
    tables = {"subsets": table.drop(columns="columns"), "variables": _contributions(table, facts["predictor_labels"])}
    return Answer(tables, _headline(table, facts), tuple(notes), facts)


def _subsets(variables: int, max_size: int | None, most: int) -> list[list[int]]:
    """Smallest first, so that a tie goes to the simpler subset."""
    totals = list(accumulate(comb(variables, size) for size in range(1, variables + 1)))
    largest = min(max_size or max(sum(total <= min(USUAL_SUBSETS, most) for total in totals), 1), variables)
    if totals[largest - 1] > most:
        raise UserError(
            f"That makes {totals[largest - 1]:,} subsets, and with these learners and patients the limit is {most:,}. "
            "Choose fewer predictors or learners, or a smaller largest subset."
        )
    return [list(subset) for size in range(1, largest + 1) for subset in combinations(range(variables), size)]


def _contributions(table: pd.DataFrame, labels: list[str]) -> pd.DataFrame:
    """For each variable, the best skill of itself alone, and of any subset with it and without it."""
    rows = []
    for column, label in enumerate(labels):
        holds = table["columns"].map(set).map({column}.issubset)
        chosen = {"alone": holds & (table["size"] == 1), "best_with": holds, "best_without": ~holds}
        rows.append({"variable": label, **{name: table.loc[among, "skill"].max() for name, among in chosen.items()}})
    return pd.DataFrame(rows).sort_values("alone", ascending=False, ignore_index=True)


def _headline(table: pd.DataFrame, facts: dict) -> str:
    target, best, name = wording.in_sentence(facts["target_label"]), table.iloc[0], facts["skill_name"]
    tried = wording.count(facts["subsets"], "subset")
    if not table["beats_guessing"].any():
        return f"Of {tried} tried, none beats guessing for {target}, so their order says little."
    return (
        f"Of {tried}, “{best['subset']}” predicts {target} best ({wording.number(best['skill'], 2)}, which is "
        f"optimistic). A subset chosen inside each fold reaches {verdict.skill_text(facts['validated'], name)}."
    )
