"""Many prediction tasks at once, each summed up in a row. The association map and the future disorders are surveys."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.errors import NotEnoughData, UserError
from analytics.models import verdict
from analytics.models.catalogue import candidates_for
from analytics.models.names import BASELINE, LABELS
from analytics.models.outcome import outcome_of
from analytics.models.scoring import CLASS_MEASURES, ClassScores, scores_of
from analytics.models.settings import Cell, Survey
from analytics.models.task import make_task
from analytics.models.validation import validate
from analytics.study import ALL, Study

MOST_CELLS = 1_000
_SCORES = ["patients", "skill", "skill_low", "skill_high", "skill_chance", "optimistic"]
Row = dict[str, Any]


def survey(question: Survey, context: Context, cells: Sequence[Cell], headline: Callable[..., str]) -> Answer:
    """Runs each cell in each group, and reports the tables as they fill."""
    studies = _studies(question, context)
    jobs = [(group, cell) for group in studies for cell in cells]
    if len(jobs) > MOST_CELLS:
        raise UserError(f"That makes {len(jobs):,} cells, and the limit is {MOST_CELLS:,}. Choose fewer.")
    rows: list[Row] = [{"group": group, **cell.columns, "note": question.waiting} for group, cell in jobs]
    tests: list[Row] = []
    remarks: dict[str, None] = {}
    facts = {"groups": {group: len(study) for group, study in studies.items()}, "people": context.study.about.people}
    for position, (row, learners, reasons) in enumerate(context.map(_run, (studies, question), jobs)):
        rows[position] |= row
        tests += [{"cell": position, **each} for each in learners]
        remarks |= dict.fromkeys(reasons)
        doing = f"Fitted {position + 1} of {len(jobs)}"
        context.progress((position + 1) / len(jobs), doing, Answer({"cells": _cells(rows)}, f"{doing}.", facts=facts))
    if not tests:
        raise NotEnoughData(f"Nothing could be predicted here. {rows[0]['note']}")
    table, learners = _cells(rows), verdict.judged(pd.DataFrame(tests))
    table["p_adjusted"] = learners.groupby("cell")["p_adjusted"].min()
    table["beats_guessing"] = table.index.isin(learners.loc[learners["beats_guessing"], "cell"])
    learners = table[["group", *cells[0].columns]].join(learners.set_index("cell"), how="inner").reset_index(drop=True)
    notes = [
        Note(text=f"P-values are adjusted for {wording.count(len(learners), 'test')}: every learner in every cell.")
    ]
    notes += [Note(text=text) for text in remarks]
    answer = Answer({"cells": table, "learners": learners}, notes=tuple(notes), facts=facts)
    return replace(answer, headline=headline(table.dropna(subset="skill"), context.study))


def _studies(question: Survey, context: Context) -> dict[str, Study]:
    subgroup, cohort = context.subgroup, context.cohort
    if question.by_group and subgroup.group == ALL and cohort.main_groups:
        return {group.name: subgroup.in_group(group.name).select(cohort) for group in cohort.main_groups}
    return {subgroup.group: context.study}


def _cells(rows: list[Row]) -> pd.DataFrame:
    blank = {**dict.fromkeys([*_SCORES, "p_adjusted"], np.nan), "measure": "", "best_learner": ""}
    table = pd.DataFrame([row | {name: row.get(name, empty) for name, empty in blank.items()} for row in rows])
    return table.assign(beats_guessing=False)


def _run(shared: tuple[Mapping[str, Study], Survey], job: tuple[str, Cell]) -> tuple[Row, list[Row], list[str]]:
    """The cell's row, a row for each learner, and what the learners have to remark."""
    (studies, question), (group, cell) = shared, job
    try:
        task = make_task(studies[group], cell.target, cell.predictors, cell.horizon, question.folds)
        validation = validate(task, candidates_for(question, task), question)
    except UserError as error:
        return {"note": str(error), **(_counts(studies[group], cell) if question.details else {})}, [], []
    scores = {name: scores_of(validation, each) for name, each in validation.forecasts.items() if name != BASELINE}
    learners: list[Row] = [{"learner": name, "skill": each.skill(), "p": each.p()} for name, each in scores.items()]
    best, chosen = max(learners, key=lambda each: each["skill"]), scores_of(validation, validation.chosen)
    overall = chosen.overall()
    row = {
        "note": "",
        "measure": verdict.skill_name(task.target.is_numeric, len(task.target.classes)),
        "patients": len(task.target),
        **{name: overall[name] for name in _SCORES if name in overall},
        "optimistic": best["skill"],
        "best_learner": LABELS[best["learner"]],
    }
    if question.details:
        row |= _counts(studies[group], cell)
        for learner, each in zip(learners, scores.values(), strict=True):
            learner |= _of_cases(each) if isinstance(each, ClassScores) else {}
    return row, learners, [note.text for note in validation.notes]


def _of_cases(scores: ClassScores) -> Row:
    names = [name + end for name in CLASS_MEASURES for end in ("", "_low", "_high", "_chance")]
    return {name: scores.by_class[name][-1] for name in ("class", *names, "support")}


def _counts(study: Study, cell: Cell) -> Row:
    """Who counts and who was left out, which matters most where too few are left to fit anything."""
    try:
        outcome = outcome_of(study, cell.target, cell.horizon)
    except NotEnoughData:
        return {}
    cases = (outcome.values == outcome.variable.categories[-1]).sum() if outcome.variable.categories else np.nan
    left_out = {reason.replace(" ", "_"): n for reason, n in outcome.left_out.items()}
    return {"patients": outcome.values.count(), "cases": cases, **left_out}
