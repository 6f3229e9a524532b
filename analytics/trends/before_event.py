"""Mean curves aligned on the time before onset, cases against others, and whether they differ."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from analytics import wording
from analytics.cohort.choosing import chosen_event
from analytics.core import Answer, Context, Note
from analytics.errors import NotEnoughData
from analytics.stats.multiplicity import evidence, holm
from analytics.study import Event, Study, Variable
from analytics.trends import course_wording
from analytics.trends.anchors import Anchor, CaseTimes, OwnTime
from analytics.trends.cautions import trend_cautions
from analytics.trends.courses import compare, courses
from analytics.trends.curves import (
    FEWEST_DRAWN,
    NOT_DRAWN,
    CurveQuestion,
    curve_facts,
    means_table,
    outcome_arms,
    point,
)
from analytics.trends.labelling import last_visits, seen_until
from analytics.trends.measurements import amount, entry_ages
from analytics.trends.windows import SLACK, Series

FEW_CASES = 20
_ALL_CASES = "Everyone here had the event, so there is nobody to compare them with."


class BeforeEvent(CurveQuestion):
    kind = "before_event"
    quick = True

    event: str = ""
    align: Literal["matched", "last"] = "matched"
    """Where the others are aligned: at the cases' follow-up times, or at their last examination, as published."""
    years: int = Field(10, ge=1, le=50)
    lag: float = Field(0, ge=0, le=1_200)
    """Months before the point of alignment whose examinations are left out."""

    def answer(self, context: Context) -> Answer:
        study = context.study
        measurements, event = self.measurements(study), chosen_event(study, self.event)
        arms = outcome_arms(event)
        if (cases := int(event.incident.sum())) < FEWEST_DRAWN:
            raise NotEnoughData(
                f"{wording.capitalised(study.count(cases))} here had {wording.in_sentence(event.label)}, and a curve "
                f"before onset needs {FEWEST_DRAWN}."
            )
        anchors, ages = self._anchors(study, event), entry_ages(study)
        points, lines, tests = [], [], []
        for measurement in measurements:
            series, sides = self.series(study, measurement), []
            for arm, anchor in zip(arms, anchors, strict=True):
                own = series.take(arm.members[series.patient])
                key = {"variable": measurement.name, "series": arm.name}
                points += [key | each for each in self._points(own, anchor)]
                lines.append(self._lines(study, own, anchor).assign(**key))
                sides.append(courses(own, anchor, self._least_gap, self.years + SLACK))
            named = {"variable": measurement.name, "label": measurement.label, "unit": measurement.unit}
            tests += [named | row for row in compare(sides[0], sides[1], ages if study.about.age else None)]
        means = means_table(points, study)
        aligned = [anchor.mean_age(ages, arm.members) for arm, anchor in zip(arms, anchors, strict=True)]
        tables = {"means": means, "ages": pd.DataFrame({"series": [arm.name for arm in arms], "mean_age": aligned})}
        headline = ends = self._ends(means, measurements[0]) if arms[1].members.any() else _ALL_CASES
        if self.align == "matched" and arms[1].members.any():  # the published alignment mixes age with illness
            tables["comparison"] = _graded(pd.DataFrame(tests))
            headline = course_wording.headline(tables["comparison"], self._span(), by_age=bool(study.about.age))
        title = "Years before onset" if self.align == "matched" else "Years before onset or last examination"
        facts = {"cases": cases, "patients": int(event.at_risk.sum()), "event_label": event.label, "ends": ends}
        return Answer(
            tables | ({"individuals": pd.concat(lines, ignore_index=True)} if self.individuals else {}),
            headline=headline,
            notes=(*trend_cautions(context), *_few(tables.get("comparison")), *self._notes(aligned)),
            facts=curve_facts(study, measurements, arms, title) | facts,
            patient_level=("individuals",) if self.individuals else (),
        )

    def methods(self, study: Study) -> str:
        labels = wording.listing([wording.in_sentence(each.label) for each in self.measurements(study)])
        alignment = {
            "matched": "Each case was matched with all who never had the event and were still followed then; they "
            "were aligned at that time and shared a weight of one.",
            "last": "As published, the others were aligned at their last examination.",
        }
        lag = f" The last {self.lag:g} months were left out." if self.lag else ""
        tested = (
            f" Each patient's mean and slope over the {wording.years(self.years)} before alignment were compared by "
            f"weighted least squares with HC3 variances{', allowing for age at entry' if study.about.age else ''}. "
            "A slope weighed more the more widely its examinations were spread. P-values are two-sided, and were "
            "adjusted across the table by Holm's method."
        )
        return (
            f"Yearly means of {labels} were compared between patients with and without "
            f"{wording.in_sentence(chosen_event(study, self.event).label)}. Cases were aligned at onset. "
            f"{alignment[self.align]} An examination at that very time was not used.{lag} "
            "The 95% intervals were clustered by patient."
            f"{tested if self.align == 'matched' else ''}"
        )

    def _span(self) -> str:
        last = f", leaving out the last {self.lag:g} months" if self.lag else ""
        return f"in the {wording.years(self.years).removeprefix('1 ')} before onset{last}"

    def _anchors(self, study: Study, event: Event) -> tuple[Anchor, Anchor]:
        if self.align == "matched":
            followed = np.where(event.at_risk & ~event.incident, seen_until(study, event), np.nan)
            return OwnTime(event.time), CaseTimes.of(event.time[event.incident], followed)
        return OwnTime(event.time), OwnTime(last_visits(study))

    @property
    def _least_gap(self) -> float:
        """The examination at the anchor itself is never used."""
        return self.lag / 12 + SLACK

    def _points(self, series: Series, anchor: Anchor) -> Iterator[dict[str, Any]]:
        for years in range(self.years, 0, -1):
            above = max(years - 1 + SLACK, self._least_gap)
            weight = anchor.weight(series.patient, series.time + above, series.time + years + SLACK)
            if (used := weight > 0).any():
                yield point(-years, series.value[used], series.patient[used], weight[used])

    def _lines(self, study: Study, series: Series, anchor: Anchor) -> pd.DataFrame:
        gap = anchor.one_each()[series.patient] - series.time
        shown = (gap > self._least_gap) & (gap <= self.years)
        return self.lines(study, series.patient[shown], -gap[shown], series.value[shown])

    def _ends(self, means: pd.DataFrame, measurement: Variable) -> str:
        label = wording.in_sentence(measurement.label)
        drawn = means[(means["variable"] == measurement.name) & means["drawn"]]
        both = drawn[drawn.duplicated("x", keep=False)]
        if both.empty:
            return f"Cases and others have too few values of {label} at the same time to compare them."
        places = both["x"].agg(["min", "max"]).unique()
        pairs = [both.loc[both["x"] == x, "mean"].tolist() for x in places]
        levels = (
            f"{amount(cases, measurement.unit)} in cases and {amount(others)} in others "
            f"{'in the last year' if x == -1 else f'{-x} years before onset'}"
            for x, (cases, others) in zip(places, pairs, strict=True)
        )
        reading = " A gap that is there all along is a higher level, not a rise." if len(places) > 1 else ""
        return f"Mean {label} was {'; and '.join(levels)}.{reading}"

    def _notes(self, ages: list[float]) -> tuple[Note, ...]:
        cases, others = map(wording.number, ages)
        remarks = (
            [f"When aligned, cases were {cases} years old and others {others}."] if np.isfinite(ages).all() else []
        )
        if self.align == "last":
            remarks.insert(0, "As published, others are aligned at the end of follow-up, which mixes age with illness.")
        level: Literal["caution", "info"] = "caution" if self.align == "last" else "info"
        aligned = [Note(text=" ".join(remarks), level=level)] if remarks else []
        return *aligned, Note(text=NOT_DRAWN)


def _few(comparison: pd.DataFrame | None) -> list[Note]:
    fewest = np.nan if comparison is None else comparison.dropna(subset="p")["cases"].min()
    text = f"Some of these tests rest on only {fewest:g} cases, so even a large difference could be missed."
    return [Note(text=text, level="caution")] if fewest < FEW_CASES else []


def _graded(tests: pd.DataFrame) -> pd.DataFrame:
    adjusted = holm(tests["p"])
    return tests.assign(p_adjusted=adjusted, evidence=evidence(tests["p"], adjusted))
