"""What the two kinds of mean curve share: their choice of measurements, units and individual lines."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from analytics.cohort.comparison import group_labels
from analytics.core import Names, Question
from analytics.errors import NotEnoughData
from analytics.stats.clustered import clustered_mean
from analytics.study import AFTERWARDS, Condition, Event, OneOf, Study, Variable
from analytics.study.recipes import NO_YES, recipe_name
from analytics.trends.measurements import chosen_measurements, level_unit
from analytics.trends.windows import Series

MOST_BY_DEFAULT = 4
MOST_POINTS_A_LINE = 60
FEWEST_DRAWN = 5
NOT_DRAWN = f"Points with under {FEWEST_DRAWN} patients, or under a tenth of the usual number, are only in the table."
_MEAN_COLUMNS = ["variable", "series", "x", "patients", "mean", "error", "low", "high"]


@dataclass(frozen=True)
class Arm:
    """The patients of one curve."""

    name: str
    members: np.ndarray
    condition: Condition


class CurveQuestion(Question):
    variables: Names = ()
    other_units: bool = False
    """Show each measurement in its second unit, such as mmol/L, where it has one."""
    individuals: int = Field(0, ge=0, le=100)
    """Patients of each curve to draw singly, chosen at random with a fixed seed."""

    def measurements(self, study: Study) -> list[Variable]:
        return [self._converted(each) for each in chosen_measurements(study, self.variables, MOST_BY_DEFAULT)]

    def series(self, study: Study, measurement: Variable) -> Series:
        series = Series.of(study, measurement.name).measured()
        return Series(series.patient, series.time, series.value * self._factor(study.measurement(measurement.name)))

    def lines(self, study: Study, patient: np.ndarray, x: np.ndarray, value: np.ndarray) -> pd.DataFrame:
        """The points of a few patients; a long series is thinned evenly."""
        present = np.unique(patient)
        drawn = np.isin(patient, np.random.default_rng(0).permutation(present)[: self.individuals])
        points = pd.DataFrame({"patient": study.patients.index[patient[drawn]], "x": x[drawn], "value": value[drawn]})
        by_patient = points.groupby("patient")
        return points[by_patient.cumcount() % np.ceil(by_patient["x"].transform("size") / MOST_POINTS_A_LINE) == 0]

    def _factor(self, measurement: Variable) -> float:
        return measurement.other_unit[1] if self.other_units and measurement.other_unit else 1

    def _converted(self, measurement: Variable) -> Variable:
        unit = measurement.other_unit[0] if self.other_units and measurement.other_unit else level_unit(measurement)
        cuts = tuple(cut * self._factor(measurement) for cut in measurement.cuts)
        return measurement.model_copy(update={"unit": unit, "cuts": cuts})


def point(x: float, value: np.ndarray, patient: np.ndarray, weight: np.ndarray) -> dict[str, Any]:
    return {"x": x, **clustered_mean(value, patient, weight)}


def means_table(points: list[dict[str, Any]], study: Study) -> pd.DataFrame:
    """A point isn't `drawn` if it has very few patients, or a tenth of what is usual, like stragglers between waves."""
    means = pd.DataFrame(points, columns=_MEAN_COLUMNS).astype({"patients": int})
    # The fullest point is no yardstick: it is entry, which everyone attends.
    second_fullest = means.groupby(["variable", "series"])["patients"].transform(lambda n: n.nlargest(2).min())
    means["drawn"] = means["patients"] >= np.maximum(second_fullest / 10, FEWEST_DRAWN)
    if not means["drawn"].any():
        raise NotEnoughData(f"A mean curve needs {FEWEST_DRAWN} {study.about.people} measured at about the same time.")
    return means


def curve_facts(study: Study, measurements: Iterable[Variable], arms: Iterable[Arm], axis_title: str) -> dict[str, Any]:
    labels = group_labels(study)
    return {
        "measurements": [
            each.model_dump(mode="json", include={"name", "label", "unit", "cuts", "categories"})
            for each in measurements
        ],
        "series": {
            arm.name: {
                "label": labels.get(arm.name, arm.name),
                "patients": int(arm.members.sum()),
                "condition": str(arm.condition),
            }
            for arm in arms
        },
        "axis_title": axis_title,
    }


def outcome_arms(event: Event) -> list[Arm]:
    """Those who had the event during follow-up, and the others at risk."""
    had = OneOf(recipe_name("ever", event.name, event.start), ("yes",))
    others = OneOf(had.variable, ("no",))
    return [Arm("Cases", event.incident, had), Arm("Others", event.at_risk & ~event.incident, others)]


def ever(study: Study, name: str, start: float) -> tuple[Variable, pd.Categorical]:
    """Whether the event came at any time in follow-up after year `start`; unknown for those not at risk then."""
    event = replace(study.event(name), start=start)
    variable = Variable(
        name=recipe_name("ever", name, start),
        label=f"{event.label} {f'after year {start:g}' if start else 'during follow-up'}",
        kind="nominal",
        categories=NO_YES,
        known_at=AFTERWARDS,
        derived_from=(name,),
    )
    return variable, pd.Categorical.from_codes(np.where(event.at_risk, event.incident, -1), NO_YES)
