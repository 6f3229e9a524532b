"""The risk of an event over time in each compared set."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from analytics import wording
from analytics.cohort.choosing import chosen_event
from analytics.cohort.comparison import REST, Comparison, compared, group_labels
from analytics.core import Answer, Context, Note, Question
from analytics.core.methods import clock_start
from analytics.errors import NotEnoughData
from analytics.stats.multiplicity import ALPHA
from analytics.study import COMPETING, HAPPENED, Event, Study

MOST_STEPS = 400
FEW_EVENTS = 10
_IN_WORDS = {REST: "everyone else", "Subgroup": "the subgroup"}


class Survival(Question):
    kind = "survival"
    quick = True
    one_row_each = True

    event: str | None = None
    compare: str = "auto"
    method: Literal["kaplan_meier", "cumulative_incidence"] = "kaplan_meier"
    horizon: float = Field(10, gt=0, le=150)

    def answer(self, context: Context) -> Answer:
        from analytics.stats.survival import RiskTable, risk_interval

        study, comparison = context.cohort, compared(context, self.compare)
        event = chosen_event(study, self.event)
        followed = {name: members & event.at_risk for name, members in comparison.sets.items()}
        followed = {name: members for name, members in followed.items() if members.any()}
        if not followed or next(iter(followed)) == REST:
            raise NotEnoughData(f"Nobody in this subgroup was followed for “{event.label}” while still free of it.")
        anyone = np.any(list(followed.values()), axis=0)
        years, status = event.years[anyone], event.status[anyone]
        counted = status if self.method == "cumulative_incidence" else status == HAPPENED
        counts = RiskTable.of(years, counted, np.array([members[anyone] for members in followed.values()]))
        steps = counts.times if len(counts.times) <= MOST_STEPS else np.linspace(0, years.max(), MOST_STEPS)

        curves, at_horizon = [], []
        for row, (name, members) in enumerate(followed.items()):
            last = event.years[members].max()
            times = np.r_[np.unique(np.r_[0, steps[steps < last], last]), self.horizon]
            risk, variance = (each[row] for each in counts.incidence(times))
            low, high = risk_interval(risk, variance)
            curve = pd.DataFrame({"set": name, "years": times, "risk": risk, "low": low, "high": high})
            curves.append(curve.iloc[:-1])
            estimate = curve.iloc[-1][["risk", "low", "high"]].to_dict()
            if last < self.horizon and estimate["risk"] < 1:
                estimate = dict.fromkeys(estimate, np.nan)
            at_horizon.append(_counts(event, name, comparison) | estimate)

        sets, p = pd.DataFrame(at_horizon), counts.logrank()
        tables = {"curves": pd.concat(curves, ignore_index=True), "at_risk": _at_risk(event, followed), "sets": sets}
        facts: dict[str, object] = {"event": event.label, "logrank_p": None if np.isnan(p) else p, "start": event.start}
        facts["labels"] = group_labels(study)
        notes = self._notes(context, event, comparison, sets)
        return Answer(tables, self._headline(sets, p), notes, facts, across_groups=comparison.across_groups)

    def methods(self, study: Study) -> str:
        estimator = {
            "kaplan_meier": "one minus the Kaplan–Meier estimate, with competing deaths censored",
            "cumulative_incidence": "the Aalen–Johansen cumulative incidence, with death as a competing risk",
        }[self.method]
        event = chosen_event(study, self.event)
        return (
            f"The risk of {wording.in_sentence(event.label)}, counted from {clock_start(event.start)}, is {estimator}. "
            "Its 95% intervals are pointwise, on the log(−log) scale. Sets are compared by the log-rank test over all "
            "of follow-up, which censors competing deaths. Patients already affected, or not followed, are left out."
        )

    def _headline(self, sets: pd.DataFrame, p: float) -> str:
        risks = [
            f"{wording.percent(row.risk)} in {_IN_WORDS.get(row.set, row.set)}"
            for row in sets.dropna(subset="risk").itertuples()
        ]
        if len(sets) == 1:
            risks = [
                risk_text(row.risk, row.low, row.high, "95% CI ") for row in sets.dropna(subset="risk").itertuples()
            ]
        span = wording.years(self.horizon)
        start = f"The risk by {span} is {wording.listing(risks)}." if risks else f"Nobody was followed for {span}."
        if not sets["events"].sum():
            return "Nobody had the event during follow-up."
        if np.isnan(p):
            return start
        verdict = "differ" if p < ALPHA else "differ no more than chance allows"
        return f"{start} Over all of follow-up, the curves {verdict} (log-rank {wording.p_value(p)})."

    def _notes(self, context: Context, event: Event, comparison: Comparison, sets: pd.DataFrame) -> tuple[Note, ...]:
        study, filtered_by = context.cohort, context.subgroup.condition(context.cohort).variables
        notes = [Note(text=text) for text in (event.description, comparison.remark) if text]
        cautions = []
        deciding = [study.variables[name] for name in (*comparison.defined_by, *filtered_by)]
        if later := [variable.label for variable in deciding if variable.known_at > event.start]:
            cautions.append(f"“{later[0]}” is known only after follow-up begins, so these curves are no prognosis.")
        for row in sets.itertuples():
            if row.not_followed > row.at_risk:
                cautions.append(
                    f"{row.set}: only {row.at_risk:,} of {study.count(row.patients)} were followed for this event."
                )
        if few := [row.set for row in sets.itertuples() if row.events < FEW_EVENTS]:
            cautions.append(f"Fewer than {FEW_EVENTS} events in {wording.listing(few)}: the estimates are rough.")
        if self.method == "kaplan_meier" and (deaths := int(sets["competing_deaths"].sum())):
            notes.append(Note(text=f"{study.count(deaths)} died first. Kaplan–Meier gives the risk had they lived."))
        return (*comparison.cautions, *notes, *(Note(text=text, level="caution") for text in cautions))


def risk_text(risk: float, low: float, high: float, called: str = "") -> str:
    if np.isnan(risk):
        return "nobody followed so long"
    interval = "" if np.isnan(low) else f" ({called}{wording.percent(low, 1)} to {wording.percent(high, 1)})"
    return wording.percent(risk, 1) + interval


def _counts(event: Event, name: str, comparison: Comparison) -> dict[str, object]:
    own = event.take(comparison.sets[name])
    return {
        "set": name,
        "patients": len(own.time),
        "prevalent": int(own.prevalent.sum()),
        "not_followed": int(np.sum(~own.at_risk & ~own.prevalent)),
        "at_risk": int(own.at_risk.sum()),
        "events": int(own.incident.sum()),
        "competing_deaths": int(np.sum(own.at_risk & (own.status == COMPETING))),
    }


def _at_risk(event: Event, followed: dict[str, np.ndarray]) -> pd.DataFrame:
    longest = max(event.years[members].max() for members in followed.values())
    step = next((step for step in (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10) if longest / step <= 8), longest / 8)
    return pd.DataFrame(
        {"set": name, "years": years, "at_risk": int(np.sum(event.years[members] >= years))}
        for name, members in followed.items()
        for years in np.round(step * np.arange(longest // step + 1), 6)
    )
