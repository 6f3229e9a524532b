"""The chance of each verdict against the uncertainty, against one changed value, and across the visits."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context
from analytics.errors import unknown
from analytics.explain.case import Case, value_text
from analytics.explain.patient import MOST_SCALE
from analytics.explain.wording import chance_text
from analytics.models.table import Table

MOST_VISITS = 60


def curves(case: Case, _: Context) -> Answer:
    parts = [_against_uncertainty(case), _against_value(case, _varied(case))]
    tables = {name: table for part in parts for name, table in part.tables.items()}
    return Answer(tables, facts={name: fact for part in parts for name, fact in part.facts.items()})


def across_visits(case: Case, examinations: pd.DataFrame) -> Answer:
    """Each repeated predictor takes its last known value; the others, age included, stay as they are."""
    columns = [
        column
        for column, variable in enumerate(case.variables)
        if case.used[column]
        and variable.name in case.study.measurements
        and variable.categories == case.study.measurements[variable.name].categories
    ]
    if not columns or len(examinations) < 2:
        return Answer({})
    kept = np.unique(np.linspace(0, len(examinations) - 1, MOST_VISITS).round().astype(int))
    measured = Table.of(examinations[[case.table.names[column] for column in columns]].ffill()).values[kept]
    rows = np.tile(case.row, (len(kept), 1))
    rows[:, columns] = np.where(np.isnan(measured), rows[:, columns], measured)
    chances, years = case.judge.chances(rows, case.spreads), examinations["time"].to_numpy()[kept]
    own = chances[:, case.watched]
    moving = wording.listing(map(case.label, columns)) if len(columns) <= 4 else f"{len(columns)} measurements"
    sentence = (
        f"With each visit's {moving} in place of the entry values, {_subject(case)} "
        f"{_range(own)} across {wording.count(len(kept), 'examination')}."
    )
    return Answer({"by_visit": _long(case, chances, years=years)}, facts={"by_visit": sentence})


def _against_uncertainty(case: Case) -> Answer:
    scales = np.union1d(np.linspace(0, MOST_SCALE, 41 if case.judge.is_exact else 9), [case.question.scale])
    chances = case.judge.chances(np.tile(case.row, (len(scales), 1)), scales[:, None] * case.set_spreads)
    exact, worst = (chance_text(chance) for chance in chances[[0, -1], case.watched])
    sentence = (
        f"{wording.capitalised(_subject(case))} is {exact} with exact measurements, "
        f"and {worst} at {MOST_SCALE} times the set uncertainty."
    )
    return Answer({"by_uncertainty": _long(case, chances, scale=scales)}, facts={"by_uncertainty": sentence})


def _against_value(case: Case, column: int) -> Answer:
    variable, own = case.variables[column], case.row[column]
    if variable.is_numeric:
        known = case.judge.usual[column]
        ends = np.percentile(known, [1, 99], method="nearest") if len(known) else (0, 0)
        points = np.linspace(np.fmin(ends[0], own), np.fmax(ends[1], own), 121 if case.judge.is_exact else 15)
        points = np.union1d(points, [] if np.isnan(own) else [own])
    else:
        points = np.arange(len(variable.categories), dtype=float)
    rows = np.tile(case.row, (len(points), 1))
    rows[:, column] = points
    chances = case.judge.chances(rows, case.spreads)
    first, last = (value_text(variable, point) for point in points[[0, -1]])
    change = f"from {first} to {last}" if variable.is_numeric else "over its categories"
    facts = {
        "by_value": f"As {case.label(column)} goes {change}, {_subject(case)} {_range(chances[:, case.watched])}.",
        "varied": variable.name,
        "varied_title": variable.title,
    }
    values = points if variable.is_numeric else np.array(variable.categories)
    return Answer({"by_value": _long(case, chances, value=values)}, facts=facts)


def _varied(case: Case) -> int:
    """By default, the predictor whose ends differ most in their chances; of those that matter, a measured number."""
    if name := case.question.vary:
        if name not in case.table.names:
            raise unknown("predictor", name, case.table.names)
        return case.table.names.index(name)
    columns = np.arange(len(case.row))
    rows = np.tile(case.row, (len(columns), 2, 1))
    rows[columns, :, columns] = case.trained.tables["spreads"][["low", "high"]].to_numpy()
    scores = case.judge.scores(rows.reshape(-1, len(columns))).reshape(len(columns), 2, -1)
    swing = np.abs(scores[:, 0] - scores[:, 1]).max(axis=1)
    return int(np.lexsort((swing, case.set_spreads > 0, swing > swing.max() / 2, case.used))[-1])


def _long(case: Case, chances: np.ndarray, **against: np.ndarray) -> pd.DataFrame:
    classes = case.judge.classes
    columns = {name: np.tile(values, len(classes)) for name, values in against.items()}
    return pd.DataFrame({"class": np.repeat(classes, len(chances)), **columns, "chance": chances.T.ravel()})


def _subject(case: Case) -> str:
    return f"the chance of the verdict “{case.judge.classes[case.watched]}”"


def _range(chances: np.ndarray) -> str:
    low, high = chance_text(chances.min()), chance_text(chances.max())
    return f"stays at {low}" if low == high else f"ranges from {low} to {high}"
