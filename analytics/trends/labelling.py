"""Labels each window by what followed it."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from analytics import wording
from analytics.cohort.choosing import chosen_event
from analytics.errors import UserError
from analytics.study import COMPETING, HAPPENED, Event, Study
from analytics.trends.measurements import Aggregate
from analytics.trends.windows import FEWEST_VALUES, SLACK, Missing, Series, Unit, Windows, closes, opens, sliding

LONGEST_WINDOW = 1_000


@dataclass(frozen=True)
class Labelled:
    """The windows whose outcome is known, and counts of those left out."""

    windows: Windows
    value: np.ndarray
    """The aggregate under study."""
    case: np.ndarray
    years_to_onset: np.ndarray
    """From the window's end; NaN if the event never came."""
    left_out: dict[str, int]

    @property
    def patient(self) -> np.ndarray:
        return self.windows.patient


class WindowDesign(BaseModel):
    """How windows are cut and labelled."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    event: str = ""
    aggregate: Aggregate = "gradient"
    horizon: float = Field(1.5, gt=0, le=200)
    """Years after a window in which onset makes it a case."""
    unit: Unit = "examinations"
    take: Literal["sliding", "first", "last"] = "sliding"
    """Every window, or one for each patient: the first, or the last whose outcome is known."""
    missing: Missing = "shift"
    lag: float = Field(0, ge=0, le=1_200)
    """Months left between a window and its horizon, so that the last months before onset are never used."""

    def design(self) -> dict[str, Any]:
        return self.model_dump(include=set(WindowDesign.model_fields), exclude_defaults=True)

    def labelled(self, study: Study, series: Series, length: float) -> Labelled:
        """A case if onset falls within the horizon, a control if seen free of the event through it, else dropped."""
        self._check(length)
        event = chosen_event(study, self.event)
        windows = sliding(series, length, self.unit, self.missing)
        patient, value = windows.patient, windows[self.aggregate]
        ahead = seen_until(study, event)[patient] - windows.end
        happened = event.status[patient] == HAPPENED
        usable = event.at_risk[patient] & (windows.end >= event.start - SLACK) & ~(happened & (ahead <= SLACK))
        if self.take == "first":
            usable[usable] = opens(patient[usable])
        beyond_lag = ahead - self.lag / 12
        lagged = usable & happened & (beyond_lag <= SLACK)
        case = happened & (beyond_lag <= self.horizon + SLACK)
        unknown = usable & ~case & (beyond_lag < self.horizon - SLACK)
        undefined = usable & ~lagged & ~unknown & np.isnan(value)
        kept = usable & ~lagged & ~unknown & ~undefined
        if self.take == "last":
            kept[kept] = closes(patient[kept])
        left_out = {
            "patients_too_few_values": event.at_risk.sum() - opens(patient[usable]).sum(),
            "windows_outcome_unknown": unknown.sum(),
            "windows_within_lag": lagged.sum(),
            "windows_undefined": undefined.sum(),
        }
        onset = np.where(happened, ahead, np.nan)
        counts = {reason: int(n) for reason, n in left_out.items()}
        return Labelled(windows.take(kept), value[kept], case[kept], onset[kept], counts)

    def length_text(self, length: float) -> str:
        return wording.years(length) if self.unit == "years" else f"{length:g} examinations"

    def horizon_text(self) -> str:
        lag = f" after a lag of {wording.exact(self.lag)} months" if self.lag else ""
        return f"within {wording.years(self.horizon)}{lag}"

    def design_methods(self, study: Study) -> str:
        """For the methods paragraph."""
        taken = {
            "sliding": "Every window that ended before onset was used",
            "first": "Each patient's first window was used, if it ended before onset",
            "last": "Each patient's last window with a known outcome was used",
        }
        gaps = {
            "shift": "Examinations without a value were passed over.",
            "interpolate": "Missing values were interpolated in time, or carried forward at a window's end.",
        }
        return (
            f"Entry counted as an examination, and a window needed {FEWEST_VALUES} measured values. "
            f"{gaps[self.missing]} {taken[self.take]}. A window was a case if "
            f"{wording.in_sentence(chosen_event(study, self.event).label)} followed {self.horizon_text()}, a control "
            "if the patient was seen free of it for that long, and was dropped otherwise."
        )

    def _check(self, length: float) -> None:
        if self.unit == "examinations" and (length < FEWEST_VALUES or length % 1):
            raise UserError(f"A window holds a whole number of examinations, at least {FEWEST_VALUES}, not {length:g}.")
        if not 0 < length <= LONGEST_WINDOW:
            raise UserError(f"A window is longer than 0 and at most {LONGEST_WINDOW:,} {self.unit}, not {length:g}.")


def seen_until(study: Study, event: Event) -> np.ndarray:
    """Onset, or the end of observation, which comes before a competing death if only visits could find the event."""
    unwatched = (event.status == COMPETING) & event.found_at_visits
    return np.where(unwatched, np.minimum(event.time, last_visits(study)), event.time)


def last_visits(study: Study) -> np.ndarray:
    """Years from entry to each patient's last visit; zero for one who never came back."""
    patient, time = study.visits["patient"].to_numpy(), study.visits["time"].to_numpy()
    last_visit, last = np.zeros(len(study)), closes(patient)
    last_visit[patient[last]] = time[last]
    return last_visit
