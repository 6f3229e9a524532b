"""Something that happens to a patient during follow-up, with censoring."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pandas.arrays import BooleanArray

from analytics import wording
from analytics.errors import NotEnoughData

CENSORED, HAPPENED, COMPETING = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Event:
    name: str
    label: str
    time: np.ndarray
    """Years from entry to the event or the end of follow-up, for each patient; NaN where nothing is known."""
    status: np.ndarray
    """CENSORED, HAPPENED, or COMPETING for a death that rules the event out."""
    description: str = ""
    start: float = 0.0
    """Years after entry at which the clock starts: a landmark, or entry itself."""
    found_at_visits: bool = False
    """Only a visit could find it, so nothing is known of the time between the last visit and a competing death."""

    @property
    def years(self) -> np.ndarray:
        """Follow-up on the clock."""
        return self.time - self.start

    @property
    def at_risk(self) -> np.ndarray:
        """Followed, and free of the event, when the clock starts. Only these patients count towards incidence."""
        return self.time > self.start

    @property
    def prevalent(self) -> np.ndarray:
        return (self.status == HAPPENED) & (self.time <= self.start)

    @property
    def incident(self) -> np.ndarray:
        return (self.status == HAPPENED) & self.at_risk

    @property
    def usual_horizon(self) -> float:
        """Ten years, unless under a tenth of those at risk were followed so long; then a round time that they were."""
        reach = np.quantile(self.years[self.at_risk], 0.9) if self.at_risk.any() else np.inf
        return next((horizon for horizon in (10, 5, 3, 2, 1, 0.5, 0.25) if horizon <= reach), 0.1)

    def check_reaches(self, horizon: float) -> None:
        """Nothing can be said of a horizon to which nobody was followed."""
        if not self.at_risk.any():
            raise NotEnoughData(f"Nobody in this subgroup was followed for “{self.label}” while still free of it.")
        if (longest := self.years[self.at_risk].max()) < horizon:
            raise NotEnoughData(
                f"Nobody here was followed for {wording.years(horizon)}: follow-up for “{self.label}” lasts at most "
                f"{longest:.1f}. Choose a shorter horizon."
            )

    def within(self, horizon: float) -> BooleanArray:
        """Whether it happened by the horizon. An earlier competing death is a no; lost earlier is unknown."""
        happened = self.incident & (self.years <= horizon)
        spared = self.at_risk & ((self.years >= horizon) | (self.status == COMPETING))
        return BooleanArray(happened, ~(happened | spared))

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, time=self.time[rows], status=self.status[rows])
