"""How variables are spread in the subgroup, beside everyone else."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohort.choosing import key_variables
from analytics.cohort.comparison import REST, compared
from analytics.core import Answer, Context, Names, Note, Question
from analytics.core.methods import paragraph, when_measured
from analytics.errors import NotEnoughData, UserError
from analytics.study import Between, Condition, OneOf, Study, Variable

USUAL_VARIABLES, MOST_VARIABLES = 9, 30
MOST_BARS = 14


class Distributions(Question):
    kind = "distributions"
    quick = True

    variables: Names = ()

    def answer(self, context: Context) -> Answer:
        study, sets = context.cohort, compared(context, "rest").sets
        names = key_variables(study, self.variables, most=USUAL_VARIABLES)
        if len(names) > MOST_VARIABLES:
            raise UserError(f"Choose at most {MOST_VARIABLES} variables to draw at once, not {len(names)}.")
        table = pd.DataFrame(row for name in names for row in _bars(study, study.variables[name], sets))
        if table.empty:
            raise NotEnoughData("None of these variables has a known value.")
        own = table[table["set"] != REST].drop_duplicates("variable")
        gaps = own.loc[own["missing"].idxmax()]
        headline = "Every value is known."
        if gaps["missing"]:
            label = wording.in_sentence(study.variables[gaps["variable"]].label)
            headline = f"The least complete is {label}, unknown for {study.count(gaps['missing'])}."
        headline = f"{wording.count(len(own), 'variable')} in {study.count(len(context.study))}. {headline}"
        many = [study.variables[name].label for name in names if len(study.variables[name].categories) > MOST_BARS]
        notes = [Note(text=f"Only the {MOST_BARS} commonest categories of {label} are drawn.") for label in many]
        return Answer({"distributions": table}, headline, tuple(notes))

    def methods(self, study: Study) -> str:
        return paragraph(
            when_measured(study, key_variables(study, self.variables, most=USUAL_VARIABLES)),
            "Each bar is a share of the known values. A bar of numbers includes its lower bound and not its upper "
            "one, and the outermost bars take in all values beyond them.",
        )


def _bars(study: Study, variable: Variable, sets: dict[str, np.ndarray]) -> Iterator[dict[str, Any]]:
    column = study.patients[variable.name]
    if not column.count():
        return
    known = {name: int(np.sum(members & column.notna().to_numpy())) for name, members in sets.items()}
    for position, bar, condition in ranges(column) if variable.is_numeric else _categories(column):
        inside = condition.holds(study.patients)
        for name, members in sets.items():
            count = int(np.sum(inside & members))
            yield {
                "variable": variable.name,
                "label": variable.title,
                "set": name,
                "bar": bar,
                "position": position,
                "condition": str(condition),
                "count": count,
                "share": count / known[name] if known[name] else np.nan,
                "known": known[name],
                "missing": int(members.sum()) - known[name],
            }


def _categories(column: pd.Series) -> Iterator[tuple[float, str, Condition]]:
    commonest = set(column.value_counts().index[:MOST_BARS])
    for category in column.cat.categories:
        if category in commonest:
            yield np.nan, category, OneOf(str(column.name), (category,))


def ranges(column: pd.Series) -> Iterator[tuple[float, str, Condition]]:
    """Bins with round bounds over the bulk of the values, so that one outlier doesn't flatten the rest."""
    low, high = column.quantile([0.005, 0.995])
    step = _round_step((high - low) / MOST_BARS) if high > low else 1.0
    if whole := (column.dropna() % 1 == 0).all():
        step = max(np.ceil(step), 1)
    edges = [float(f"{step * i:.12g}") for i in range(int(low // step), int(high // step) + 2)]
    for start, end in pairwise(edges):
        bounds = [start, end]
        single = whole and step == 1
        bar = wording.exact(start) + ("" if single else f" to under {wording.exact(end)}")
        if start == edges[0] and column.min() < start:
            bounds[0], bar = -np.inf, f"under {wording.exact(end)}"
        if end == edges[-1] and column.max() >= end:
            bounds[1], bar = np.inf, f"{wording.exact(start)} or more"
        if bounds == [-np.inf, np.inf]:
            bounds[0], bar = column.min(), "all values"
        yield start if single else (start + end) / 2, bar, Between(str(column.name), bounds[0], bounds[1])


def _round_step(rough: float) -> float:
    power = 10.0 ** np.floor(np.log10(rough))
    return next(power * each for each in (1, 2, 5, 10) if power * each >= 0.75 * rough)
