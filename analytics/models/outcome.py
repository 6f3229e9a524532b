"""A target's value for each patient, and why it is unknown for the others."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.core import Note
from analytics.errors import unknown
from analytics.study import CENSORED, Event, Study, Variable
from analytics.study.recipes import within


@dataclass(frozen=True, eq=False)
class Outcome:
    variable: Variable
    source: str
    """The variable, event or repeated measurement that it comes from."""
    values: pd.Series
    weights: np.ndarray
    left_out: dict[str, int]
    notes: tuple[Note, ...] = ()

    def is_leaked_by(self, study: Study, name: str) -> bool:
        return study.leaks(name, self.source)


def outcome_of(study: Study, target: str, horizon: float) -> Outcome:
    if target in study.events:
        return _event_outcome(study, study.events[target], horizon)
    if target not in study.variables:
        raise unknown("variable or event", target, [*study.variables, *study.events])
    values = study.patients[target]
    return Outcome(study.variables[target], target, values, np.ones(len(study)), {"unknown": int(values.isna().sum())})


def _event_outcome(study: Study, event: Event, horizon: float) -> Outcome:
    variable, values = within(study, event.name, horizon, event.start)
    left_out = {
        "already affected": int(event.prevalent.sum()),
        "never followed up": int((~event.at_risk & ~event.prevalent).sum()),
        "lost before the horizon": int((event.at_risk & values.isna()).sum()),
    }
    return Outcome(variable, event.name, pd.Series(values), censoring_weights(event, horizon), left_out)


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
