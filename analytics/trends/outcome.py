"""What a discovery tree is grown for: a number, or a yes or no, for each patient."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from analytics import wording
from analytics.stats.intervals import mean_interval, wilson
from analytics.study import HAPPENED, Event, OneOf, Study
from analytics.study.recipes import within
from analytics.trends.measurements import amount


@dataclass(frozen=True)
class Outcome:
    name: str
    label: str
    values: np.ndarray
    """NaN where unknown."""
    is_share: bool
    unit: str = ""
    event: Event | None = None
    horizon: float = 0

    @classmethod
    def of(cls, study: Study, name: str, category: str, horizon: float) -> Self:
        """An event counts within the horizon. A variable's last category is the one sought, unless another is named."""
        name = name or study.default_outcome
        if name in study.events:
            variable, answers = within(study, name, horizon, study.event(name).start)
            return cls(
                name,
                variable.label,
                np.where(answers.codes < 0, np.nan, answers.codes),
                True,
                event=study.event(name),
                horizon=horizon,
            )
        variable = study.variable(name)
        if variable.is_numeric:
            return cls(name, variable.label, study.patients[name].to_numpy(), is_share=False, unit=variable.unit)
        sought = OneOf(name, (category,) if category else variable.categories[-1:])
        values = sought.test(study.patients).to_numpy(float, na_value=np.nan)
        return cls(name, wording.capitalised(sought.describe(study.variables)), values, is_share=True)

    @property
    def counted(self) -> np.ndarray:
        """At risk of an event, even if lost before the horizon; or known, for any other outcome."""
        return self.event.at_risk if self.event else ~np.isnan(self.values)

    @property
    def known(self) -> np.ndarray:
        return self.values[~np.isnan(self.values)]

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows], event=self.event and self.event.take(rows))

    def estimate(self) -> tuple[float, float, float]:
        """The mean, share or cumulative incidence of counted patients, with its 95% interval."""
        from analytics.stats.survival import RiskTable, risk_interval

        known, n = self.known, len(self.known)
        if self.event and n < len(self.values) and known.any():
            # To leave out those who were lost early, but keep the early cases, would overstate the risk.
            counts = RiskTable.of(self.event.years, self.event.status, np.ones(len(self.values), dtype=bool))
            risk, variance = counts.incidence(self.horizon)
            if self.event.years.max() < self.horizon and risk[0] < 1:
                return np.nan, np.nan, np.nan
            low, high = risk_interval(risk[0], variance[0])
            return float(risk[0]), float(low), float(high)
        mean, spread = known.mean() if n else np.nan, known.std(ddof=1) if n > 1 else np.nan
        low, high = wilson(known.sum(), n) if self.is_share else mean_interval(mean, spread, n)
        return float(mean), float(low), float(high)

    def p_logrank(self, sides: np.ndarray) -> float:
        """Between rows of members, up to the horizon. Undefined unless this is an event and somebody was lost early."""
        from analytics.stats.survival import RiskTable

        if not self.event or len(self.known) == len(self.values):
            return np.nan
        years = self.event.years
        return RiskTable.of(years, (self.event.status == HAPPENED) & (years <= self.horizon), sides).logrank()

    def text(self, mean: float) -> str:
        return f"{mean_text(mean, is_share=self.is_share)} {self.unit}".strip()


def mean_text(mean: float, *, is_share: bool) -> str:
    return wording.percent(mean, 1) if is_share else amount(mean)
