"""Mean trajectories by years in the study, by age or by calendar year."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohort.choosing import chosen_event
from analytics.cohort.comparison import group_labels
from analytics.core import Answer, Context, Note
from analytics.errors import NotEnoughData
from analytics.study import ALL, EVERYONE, AnyOf, Study, Variable
from analytics.trends.curves import (
    NOT_DRAWN,
    Arm,
    CurveQuestion,
    curve_facts,
    means_table,
    outcome_arms,
    point,
)
from analytics.trends.measurements import amount
from analytics.trends.windows import SLACK

AXIS_TITLES = {"years": "Years in the study", "age": "Age (years)", "calendar": "Calendar year"}
_PLACES = {"years": "year {:g}", "age": "age {:g}", "calendar": "{:g}"}
_STEPS = (1 / 16, 1 / 4, 1, 2, 5, 10, 100, 1000)
MOST_POINTS = 60
REST_OF = "Rest of"
SURVIVORS = "Later points hold only those who were still attending, so a curve also moves when patients leave."


class Trajectories(CurveQuestion):
    kind = "trajectories"
    quick = True

    axis: Literal["years", "age", "calendar"] = "years"
    by: Literal["group", "outcome", "none"] = "group"
    event: str = ""

    def answer(self, context: Context) -> Answer:
        study = context.study
        measurements, arms = self.measurements(study), self._arms(context)
        origin, until = self._origin(study), self._until(study)
        step = _step(origin[study.examinations["patient"]] + study.examinations["time"].to_numpy())
        points, lines, seen = [], [], np.zeros(len(study), dtype=bool)
        for measurement in measurements:
            series = self.series(study, measurement)
            series = series.take((series.time < until[series.patient] - SLACK) & ~np.isnan(origin[series.patient]))
            for arm in arms:
                own = series.take(arm.members[series.patient])
                x, key = origin[own.patient] + own.time, {"variable": measurement.name, "series": arm.name}
                points += [key | each for each in _points(self._binned(x, step), own.patient, own.value)]
                lines.append(self.lines(study, own.patient, x, own.value).assign(**key))
                seen[own.patient] = True
        means = means_table(points, study)
        return Answer(
            {"means": means} | ({"individuals": pd.concat(lines, ignore_index=True)} if self.individuals else {}),
            headline=self._headline(means, measurements, group_labels(study)),
            notes=self._notes(study, int(seen.sum())),
            facts=curve_facts(study, measurements, arms, AXIS_TITLES[self.axis]) | {"patients": int(seen.sum())},
            patient_level=("individuals",) if self.individuals else (),
        )

    def methods(self, study: Study) -> str:
        labels = wording.listing([wording.in_sentence(each.label) for each in self.measurements(study)])
        before = " Examinations from onset onwards were left out." if self.by == "outcome" else ""
        return (
            f"Means of {labels} were plotted against {AXIS_TITLES[self.axis].lower()}. Each patient counted once at a "
            f"point, by the mean of their values there, with Student's 95% interval.{before}"
        )

    def _arms(self, context: Context) -> list[Arm]:
        study, chosen = context.study, context.subgroup.group
        if self.by == "outcome":
            return outcome_arms(chosen_event(study, self.event))
        parent = "" if chosen == ALL else chosen
        groups = [each for each in study.groups.values() if each.parent == parent and self.by == "group"]
        arms = [Arm(each.name, each.condition.holds(study.patients), each.condition) for each in groups]
        if not any(arm.members.any() for arm in arms):
            return [Arm(chosen, np.ones(len(study), dtype=bool), EVERYONE)]
        if parent:
            rest = ~AnyOf.of(*(arm.condition for arm in arms))
            arms.append(Arm(f"{REST_OF} {chosen}", rest.holds(study.patients), rest))
        return [arm for arm in arms if arm.members.any()]

    def _origin(self, study: Study) -> np.ndarray:
        """Each patient's place on the axis at entry."""
        if self.axis == "years":
            return np.zeros(len(study))
        name, what = (study.about.age, "age") if self.axis == "age" else (study.about.entry_year, "the date of entry")
        if not name:
            raise NotEnoughData(f"This study names no variable for {what}. Plot by years in the study instead.")
        return study.patients[name].to_numpy(float)

    def _until(self, study: Study) -> np.ndarray:
        if self.by != "outcome":
            return np.full(len(study), np.inf)
        event = chosen_event(study, self.event)
        return np.where(event.incident, event.time, np.inf)

    def _binned(self, x: np.ndarray, step: float) -> np.ndarray:
        """A date belongs to its calendar year, and other times go to the nearest step. Year 0 holds entry alone."""
        steps = np.floor(x / step + (0 if self.axis == "calendar" else 0.5) + SLACK)
        return step * (np.where(steps == 0, np.sign(x), steps) if self.axis == "years" else steps)

    def _headline(self, means: pd.DataFrame, measurements: list[Variable], labels: dict[str, str]) -> str:
        """Quotes one or two curves, or else the largest."""
        drawn = means[means["drawn"]]
        measurement = next(each for each in measurements if each.name in set(drawn["variable"]))
        curves = [curve for _, curve in drawn[drawn["variable"] == measurement.name].groupby("series", sort=False)]
        quoted = curves if len(curves) <= 2 else [max(curves, key=lambda curve: curve["patients"].sum())]
        courses = "; that".join(self._course(curve, measurement, labels) for curve in quoted)
        return f"Mean {wording.in_sentence(measurement.label)}{courses}."

    def _course(self, curve: pd.DataFrame, measurement: Variable, labels: dict[str, str]) -> str:
        """Between the first and last points that hold at least a fifth of the fullest point's patients."""
        name, curve = curve["series"].iloc[0], curve[curve["patients"] >= curve["patients"].max() / 5]
        ends = [
            f"{amount(row.mean, measurement.unit)} {'in' if self.axis == 'calendar' else 'at'} "
            f"{_PLACES[self.axis].format(row.x).replace('-', '−')} (n = {row.patients:,})"
            for row in curve.iloc[sorted({0, len(curve) - 1})].itertuples()
        ]
        plain = wording.in_sentence(name.replace(REST_OF, f"the {REST_OF.lower()}"))
        whose = "" if name == ALL else f" in “{labels[name]}”" if name in labels else f" in {plain}"
        return f"{whose} was {wording.listing(ends)}"

    def _notes(self, study: Study, seen: int) -> tuple[Note, ...]:
        notes = [Note(text=SURVIVORS, level="caution")]
        if self.by == "outcome":
            label = wording.in_sentence(chosen_event(study, self.event).label)
            notes.append(Note(text=f"Cases later had {label}. Only their examinations before onset are used."))
        if seen < len(study):
            notes.append(Note(text=f"No curve holds {study.count(len(study) - seen)}, for want of a value or a group."))
        return (*notes, Note(text=NOT_DRAWN))


def _step(x: np.ndarray) -> float:
    """Years between points: one, unless that would give very few or too many."""
    x = x[~np.isnan(x)]
    span = np.ptp(x) if len(x) else 1
    return next((step for step in _STEPS if span <= step * (MOST_POINTS if step >= 1 else 12)), _STEPS[-1])


def _points(x: np.ndarray, patient: np.ndarray, value: np.ndarray) -> list[dict[str, Any]]:
    own_means = pd.Series(value).groupby([x, patient]).mean()
    return [
        point(place, own.to_numpy(), np.arange(len(own)), np.ones(len(own)))
        for place, own in own_means.groupby(level=0)
    ]
