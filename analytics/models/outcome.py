"""A target's value for each patient, and why it is unknown for the others."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analytics.core import Note
from analytics.errors import unknown
from analytics.models.disorders import LEEWAY, affected_at_entry, at_visit, develops
from analytics.study import AFTERWARDS, CENSORED, HAPPENED, Event, Study, Variable
from analytics.study.recipes import CALL, within

DEATH = "death"
HEAVY_WEIGHT = 5


@dataclass(frozen=True, eq=False)
class Outcome:
    variable: Variable
    source: str
    """The variable or event that predictors must not give away."""
    values: pd.Series
    weights: np.ndarray
    left_out: dict[str, int]
    notes: tuple[Note, ...] = ()
    predicted_at: float = AFTERWARDS
    """Years after entry up to which a predictor may be measured."""

    def is_leaked_by(self, study: Study, name: str) -> bool:
        return study.leaks(name, self.source) or study.variables[name].known_at > self.predicted_at


def outcome_of(study: Study, target: str, horizon: float) -> Outcome:
    """An event, or a measurement known only from visits, is taken at the horizon unless a recipe names another."""
    if (call := CALL.fullmatch(target)) and call["numbers"]:
        years, *more = map(float, call["numbers"].split(",")[1:])
        if call["recipe"] == "within":
            return _of_event(study, replace(study.event(call["source"]), start=more[0] if more else 0), years)
        if call["recipe"] in ("at_visit", "develops"):
            return _at_visit(study, call["source"], years, only_new=call["recipe"] == "develops")
    if target in study.events:
        return _of_event(study, study.events[target], horizon)
    if target in study.variables:
        return _of_variable(study, study.variables[target])
    if target in study.measurements:
        return _at_visit(study, target, horizon, only_new=len(study.measurements[target].categories) == 2)
    raise unknown("variable or event", target, [*study.variables, *study.events, *study.measurements])


def _of_variable(study: Study, variable: Variable) -> Outcome:
    values = study.patients[variable.name]
    left_out, notes = {"with no value": int(values.isna().sum())}, []
    if variable.name == study.about.suggested.cause_of_death:
        left_out = {"alive, or dead of an unknown cause": int(values.isna().sum())}
        text = f"This compares causes among {study.about.people} who died. It says nothing about the risk of dying."
        notes.append(Note(text=text))
    return Outcome(variable, variable.name, values, np.ones(len(study)), left_out, tuple(notes))


def _of_event(study: Study, event: Event, horizon: float) -> Outcome:
    variable, values = within(replace(study, events={event.name: event}), event.name, horizon, event.start)
    event.check_reaches(horizon)
    left_out = {
        "already affected": int(event.prevalent.sum()),
        "never followed up": int((~event.at_risk & ~event.prevalent).sum()),
        "lost before the horizon": int((event.at_risk & values.isna()).sum()),
    }
    weights, notes = censoring_weights(event, horizon), []
    if (heaviest := weights[values.notna()].max()) > 1:
        text = (
            "Scores and counts are weighted, so that those who stayed in follow-up also stand for those who were lost "
            f"(each for at most {heaviest:.1f}). This assumes that leaving is unrelated to risk."
        )
        notes.append(Note(text=text, level="caution" if heaviest > HEAVY_WEIGHT else "info"))
    if died := int((event.at_risk & (event.status > HAPPENED) & (event.years < horizon)).sum()):
        notes.append(Note(text=f"{study.count(died)} died first, and count as “no”."))
    return Outcome(variable, event.name, pd.Series(values), weights, left_out, tuple(notes), event.start)


def _at_visit(study: Study, measurement: str, years: float, *, only_new: bool) -> Outcome:
    variable, values = (develops if only_new else at_visit)(study, measurement, years)
    affected = affected_at_entry(study, measurement) if only_new else np.zeros(len(study), dtype=bool)
    unseen = values.isna().to_numpy() & ~affected
    death = study.events.get(DEATH)
    dead = unseen & (death.status == HAPPENED) & (death.time <= years + LEEWAY) if death else np.zeros_like(unseen)
    left_out = {"already affected": affected, "dead": dead, "not measured then": unseen & ~dead}
    text = (
        f"Only {study.about.people} examined within a year of the horizon count. They are survivors who stayed, "
        "so scores at different horizons describe different people."
    )
    counts = {reason: int(marked.sum()) for reason, marked in left_out.items()}
    notes = (Note(text=text),)
    return Outcome(
        variable, variable.name, values, np.ones(len(study)), counts, notes, predicted_at=max(years - LEEWAY, 0)
    )


def censoring_weights(event: Event, horizon: float) -> np.ndarray:
    """One over the Kaplan–Meier chance of still being followed just before each patient's outcome became known.

    At a tied time events come first, so that weighted shares equal the Aalen–Johansen risk.
    """
    years, status = event.years[event.at_risk], event.status[event.at_risk]
    times, lost = np.unique(years[status == CENSORED], return_counts=True)
    later = len(years) - np.searchsorted(np.sort(years), times, side="right")
    followed = np.append(1, np.cumprod(later / (later + lost)))
    chance = followed[np.searchsorted(times, np.minimum(event.years, horizon))]
    return np.divide(1, chance, out=np.zeros(len(chance)), where=chance > 0)
