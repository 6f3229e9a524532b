"""A bar of the rate chart as a variable, so that a click on it can select its patients."""

import numpy as np
import pandas as pd
from pydantic import ValidationError

from analytics import wording
from analytics.cohort.choosing import chosen_event
from analytics.errors import UserError
from analytics.study import AFTERWARDS, Condition, OneOf, Study, Variable
from analytics.study.recipes import NO_YES, recipe_name
from analytics.trends.global_approach import whole_series
from analytics.trends.labelling import WindowDesign
from analytics.trends.measurements import aggregate_label, aggregate_unit
from analytics.trends.windows import Series

RECIPE = "window_in"
WHOLE_SERIES = 0
"""The length that stands for the global approach."""


class WindowBin(WindowDesign):
    variable: str
    lowest: float
    highest: float

    def name(self, length: float, start: float) -> str:
        return recipe_name(RECIPE, self.model_dump_json(exclude_defaults=True), length, start)

    def condition(self, length: float, start: float) -> Condition:
        return OneOf(self.name(length, start), ("yes",))


def window_in(study: Study, described: str, length: float, start: float) -> tuple[Variable, pd.Categorical]:
    """Whether any of a patient's labelled windows lies in the bin; unknown for a patient who has none."""
    try:
        chosen = WindowBin.model_validate_json(described)
    except ValidationError:
        raise UserError("This filter doesn't describe a bin of windows. Choose the bar again.") from None
    study = study.from_landmark(start)
    measurement, series = study.measurement(chosen.variable), Series.of(study, chosen.variable)
    if length == WHOLE_SERIES:
        windows, over = whole_series(series, chosen_event(study, chosen.event), chosen.aggregate), "the whole series"
    else:
        windows, over = chosen.labelled(study, series, length), chosen.length_text(length)
    codes = np.full(len(study), -1, dtype=np.int8)
    codes[windows.patient] = 0
    codes[windows.patient[(windows.value >= chosen.lowest) & (windows.value <= chosen.highest)]] = 1
    bounds = f"{wording.number(chosen.lowest, 2)} to {wording.number(chosen.highest, 2)}"
    amount = f"{bounds} {aggregate_unit(measurement, chosen.aggregate)}".strip()
    variable = Variable(
        name=chosen.name(length, start),
        label=f"{aggregate_label(measurement, chosen.aggregate)} of {amount} over {over}",
        kind="nominal",
        categories=NO_YES,
        known_at=AFTERWARDS,
        derived_from=(chosen.variable,),
    )
    return variable, pd.Categorical.from_codes(codes, NO_YES)
