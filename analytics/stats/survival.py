"""Cumulative incidence and the log-rank test, for many sets of patients at once.

A rule search needs these for thousands of sets, which libraries that fit one curve at a time can't do quickly.
Status is 0 for censored, 1 for the event and 2 for a competing event.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse, special

from analytics.stats.intervals import Z95


@dataclass(frozen=True)
class RiskTable:
    """Counts with a row for each set of patients and a column for each time at which something happened."""

    times: np.ndarray
    at_risk: np.ndarray
    events: np.ndarray
    competing: np.ndarray

    @classmethod
    def of(cls, years: np.ndarray, status: np.ndarray, members: np.ndarray) -> Self:
        """`members` is true where a set (row) holds a patient (column). Censoring follows events at a tied time."""
        times = np.unique(years[status > 0])
        last_seen = np.searchsorted(times, years, side="right") - 1

        def tally(patients: np.ndarray) -> np.ndarray:
            rows = np.flatnonzero(patients)
            cells = sparse.csr_array((np.ones(len(rows)), (rows, last_seen[rows])), shape=(len(years), len(times)))
            return np.atleast_2d(members) @ cells

        at_risk = np.cumsum(tally(last_seen >= 0)[:, ::-1], axis=1)[:, ::-1]
        return cls(times, at_risk, tally(status == 1), tally(status == 2))

    def incidence(self, at: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        """The Aalen–Johansen risk by each time in `at`, and its delta-method variance.

        With no competing events these are one minus Kaplan–Meier, and Greenwood's variance.
        """
        n, events, exits = self.at_risk, self.events, self.events + self.competing
        free = np.cumprod(1 - _ratio(exits, n), axis=1)
        free_before = np.pad(free, ((0, 0), (1, 0)), constant_values=1)[:, :-1]
        steps = free_before * _ratio(events, n)
        risk = np.cumsum(steps, axis=1)
        greenwood, cross = _ratio(exits, n * (n - exits)), _ratio(steps, n)
        variance = (
            risk**2 * np.cumsum(greenwood, axis=1)
            - 2 * risk * np.cumsum(risk * greenwood + cross, axis=1)
            + np.cumsum(risk**2 * greenwood + 2 * risk * cross + cross * free_before * _ratio(n - events, n), axis=1)
        )
        column = np.searchsorted(self.times, at, side="right")
        risk, variance = (np.pad(each, ((0, 0), (1, 0)))[:, column] for each in (risk, variance))
        return np.clip(risk, 0, 1), np.maximum(variance, 0)

    def logrank(self) -> float:
        """The p-value for equal hazards in all sets, which must not overlap. Competing events count as censored."""
        n, events = self.at_risk.sum(axis=0), self.events.sum(axis=0)
        share = _ratio(self.at_risk, n)
        weighted = share * _ratio(events * (n - events), n - 1)
        covariance = np.diag(weighted.sum(axis=1)) - weighted @ share.T
        excess = (self.events - share * events).sum(axis=1)
        freedom = np.linalg.matrix_rank(covariance, tol=1e-9) if covariance.size else 0
        if not freedom:
            return np.nan
        return float(special.chdtrc(freedom, excess @ np.linalg.pinv(covariance, rcond=1e-10) @ excess))

    def logrank_z(self, rest: Self) -> np.ndarray:
        """Each set against the same row of `rest`, built on the same patients. Positive means a higher hazard."""
        n, events = self.at_risk + rest.at_risk, self.events + rest.events
        share = _ratio(self.at_risk, n)
        variance = (share * (1 - share) * _ratio(events * (n - events), n - 1)).sum(axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(variance > 0, (self.events - share * events).sum(axis=1) / np.sqrt(variance), np.nan)


def risk_interval(risk: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 95% interval on the log(−log) scale. It is undefined at a risk of 0 or 1."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        free = 1 - risk
        spread = np.exp(Z95 * np.sqrt(variance) / np.abs(free * np.log(free)))
        inside = (risk > 0) & (risk < 1)
        return np.where(inside, 1 - free ** (1 / spread), np.nan), np.where(inside, 1 - free**spread, np.nan)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom > 0)
