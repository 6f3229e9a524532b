"""Recipes for a repeated measurement as it stood some years after entry."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import UserError
from analytics.study import AFTERWARDS, Study, Variable
from analytics.study.recipes import recipe_name

LEEWAY = 1.0
"""Years by which a visit may miss the horizon."""


def at_visit(study: Study, measurement: str, years: float) -> tuple[Variable, pd.Series]:
    """The value at the visit nearest so many years after entry, among those within a year of it that recorded one."""
    source = study.measurement(measurement)
    visits = study.visits.loc[study.visits["time"] > 0, ["patient", "time", measurement]].dropna()
    miss = (visits["time"] - years).abs().sort_values(kind="stable")
    nearest = visits.loc[miss.index[miss <= LEEWAY]].drop_duplicates("patient")
    values = nearest.set_index("patient")[measurement].reindex(np.arange(len(study))).set_axis(study.patients.index)
    description = {
        "name": recipe_name("at_visit", measurement, years),
        "label": f"{source.label} at {wording.years(years)}",
        "known_at": AFTERWARDS,
        "block": "",
        "derived_from": (),
    }
    return source.model_copy(update=description), values


def develops(study: Study, disorder: str, years: float) -> tuple[Variable, pd.Series]:
    """As `at_visit`, for a no-or-yes measurement, but unknown for those who had the disorder at entry."""
    variable, values = at_visit(study, disorder, years)
    if len(variable.categories) != 2:
        raise UserError(f"“{disorder}” is not a no-or-yes measurement. Use {variable.name} for its value at a visit.")
    description = {
        "name": recipe_name("develops", disorder, years),
        "label": f"New {wording.in_sentence(variable.label)}",
    }
    return variable.model_copy(update=description), values.mask(affected_at_entry(study, disorder))


def affected_at_entry(study: Study, name: str) -> np.ndarray:
    """Who is known to have had a disorder at entry: as the study defines it, or by the first examination."""
    if condition := study.about.suggested.affected_at_entry.get(name):
        return condition.holds(study.patients)
    affected = np.zeros(len(study), dtype=bool)
    at_entry = study.examinations[study.examinations["time"] <= 0]
    affected[at_entry.loc[at_entry[name] == study.measurement(name).categories[-1], "patient"]] = True
    return affected
