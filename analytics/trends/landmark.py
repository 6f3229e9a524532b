"""Aggregates of the first years of follow-up as ordinary variables, such as `gradient(systolic, 5)`."""

import numpy as np

from analytics import wording
from analytics.errors import UserError
from analytics.study import Study, Variable
from analytics.study.recipes import Recipe, recipe_name
from analytics.trends.measurements import (
    AGGREGATES,
    Aggregate,
    aggregate_label,
    aggregate_unit,
    chosen_measurements,
    trendable,
)
from analytics.trends.windows import FEWEST_VALUES, SLACK, Series, whole

BLOCK = "trends"


def usual_landmark(study: Study) -> float:
    """Five years, or longer if it takes a typical patient longer to have three examinations."""
    examinations = study.examinations
    third = examinations["time"][examinations.groupby("patient").cumcount() == FEWEST_VALUES - 1]
    typical = third.median() if len(third) else 0
    return 5 if typical <= 5 else int(np.ceil(third.quantile(0.9)))


def landmark_variables(study: Study, years: float) -> list[Variable]:
    """Every trend feature that the study can offer at this landmark, gradients first. No value is computed."""
    gradients_first = sorted(AGGREGATES, key=lambda aggregate: aggregate != "gradient")
    return [landmark_variable(each, aggregate, years) for aggregate in gradients_first for each in trendable(study)]


def landmark_variable(measurement: Variable, aggregate: Aggregate, years: float) -> Variable:
    is_level = aggregate in ("mean", "intercept")
    return Variable(
        name=recipe_name(aggregate, measurement.name, years),
        label=f"{aggregate_label(measurement, aggregate)} (first {wording.years(years)})",
        kind="numeric",
        unit=aggregate_unit(measurement, aggregate),
        cuts=measurement.cuts if is_level else (),
        block=BLOCK,
        related=measurement.related or measurement.name,
        known_at=years,
        derived_from=(measurement.name, *measurement.derived_from),
        description=f"From examinations up to year {wording.exact(years)}. Missing with fewer than {FEWEST_VALUES} "
        "values by then, or if follow-up ended earlier.",
    )


def landmark_recipe(aggregate: Aggregate) -> Recipe:
    def recipe(study: Study, name: str, years: float) -> tuple[Variable, np.ndarray]:
        measurement = study.measurement(name)
        chosen_measurements(study, (name,))
        if years <= 0:
            raise UserError(f"A landmark lies after entry, as in {recipe_name(aggregate, name, 5)}.")
        series = Series.of(study, name)
        windows = whole(series.take(series.time <= years + SLACK))
        values = np.full(len(study), np.nan)
        values[windows.patient] = windows[aggregate]
        return landmark_variable(measurement, aggregate, years), np.where(_followed(study, years), values, np.nan)

    return recipe


def _followed(study: Study, years: float) -> np.ndarray:
    """Known to be alive at the landmark. To demand a later visit would let a missing value betray an early death."""
    followed = np.zeros(len(study), dtype=bool)
    followed[study.visits["patient"][study.visits["time"] >= years - SLACK]] = True
    for event in study.events.values():
        followed |= event.time >= years
    return followed
