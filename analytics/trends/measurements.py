"""Which measurements can have a trend, what their aggregates are called, and where a question starts by default."""

from typing import Literal, get_args

import numpy as np

from analytics import wording
from analytics.errors import NotEnoughData, UserError
from analytics.study import Study, Variable

Aggregate = Literal["mean", "sd", "gradient", "intercept", "correlation"]
AGGREGATES: tuple[Aggregate, ...] = get_args(Aggregate)
AGGREGATE_LABELS: dict[Aggregate, str] = {
    "mean": "mean",
    "sd": "standard deviation",
    "gradient": "slope",
    "intercept": "intercept at entry",
    "correlation": "correlation with time",
}
MOST_BY_DEFAULT = 9


def has_levels(measurement: Variable) -> bool:
    """Numbers, ordered categories and yes-or-no answers can rise or fall. Other categories can't."""
    return measurement.kind != "nominal" or len(measurement.categories) == 2


def trendable(study: Study) -> list[Variable]:
    return [each for each in study.measurements.values() if has_levels(each)]


def chosen_measurements(study: Study, names: tuple[str, ...], most: int = MOST_BY_DEFAULT) -> list[Variable]:
    """The named measurements and blocks; if none is named, the first `most` that the study suggests or holds."""
    if not trendable(study):
        raise NotEnoughData("This study has no repeated measurements. Visits can be added on the Data page.")
    if not names:
        numbers_first = sorted(trendable(study), key=lambda each: not each.is_numeric)
        return ([study.measurement(name) for name in study.about.suggested.trends] or numbers_first)[:most]
    members = [study.measurement(name) for name in study.expand(names, repeated=True)]
    chosen = [each for each in members if has_levels(each)]
    for each in members:
        if not has_levels(each) and (each.name in names or not chosen):
            raise UserError(f"“{each.name}” holds categories with no order, so it has no trend.")
    return chosen


def entry_ages(study: Study) -> np.ndarray:
    return study.patients[study.about.age].to_numpy(float) if study.about.age else np.full(len(study), np.nan)


def level_unit(measurement: Variable) -> str:
    """Categories count as levels 0, 1, 2 and so on."""
    return measurement.unit if measurement.is_numeric else "levels"


def aggregate_label(measurement: Variable, aggregate: Aggregate) -> str:
    return f"{measurement.label} {AGGREGATE_LABELS[aggregate]}"


def aggregate_unit(measurement: Variable, aggregate: Aggregate) -> str:
    if aggregate == "correlation":
        return ""
    return f"{level_unit(measurement)} per year".strip() if aggregate == "gradient" else level_unit(measurement)


def amount(value: float, unit: str = "") -> str:
    return f"{wording.number(value, 1 if abs(value) >= 10 else 2)} {unit}".strip()
