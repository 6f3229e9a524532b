"""The risk of the consequent in two sets of patients, with their ratio and difference."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from analytics.rules.layout import Layout
from analytics.rules.literals import as_condition
from analytics.rules.outcomes import TimedOutcome
from analytics.rules.vocabulary import Found, Vocabulary
from analytics.stats.intervals import Z95, wilson
from analytics.stats.survival import RiskTable, risk_interval
from analytics.study import CENSORED

MEMBERS_AT_ONCE = 2_000_000
MOST_MEMBERS = 10**8
"""Rules about an event times patients: each such rule needs two curves of its own."""
ALWAYS_ALLOWED = 200

Sides = Callable[[Layout, np.ndarray], tuple[np.ndarray, np.ndarray]]
"""For some rules' terms, the two sets of patients to compare, as booleans."""


@dataclass(frozen=True)
class Risk:
    estimate: np.ndarray
    variance: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of_counts(cls, yes: np.ndarray, no: np.ndarray) -> Self:
        """A proportion with Wilson's interval."""
        n = (yes + no).astype(float)
        with np.errstate(divide="ignore", invalid="ignore"):
            estimate = yes / n
            return cls(estimate, estimate * (1 - estimate) / n, *wilson(yes, n))

    def put(self, rows: np.ndarray, estimate: np.ndarray, variance: np.ndarray, happens: bool) -> None:
        """Replaces some proportions by a cumulative incidence, or by its complement."""
        low, high = risk_interval(estimate, variance)
        estimate, low, high = (estimate, low, high) if happens else (1 - estimate, 1 - high, 1 - low)
        self.estimate[rows], self.variance[rows], self.low[rows], self.high[rows] = estimate, variance, low, high

    def columns(self, name: str) -> dict[str, np.ndarray]:
        return {name: self.estimate, f"{name}_low": self.low, f"{name}_high": self.high}


def contrasts(one: Risk, other: Risk) -> dict[str, np.ndarray]:
    """The ratio with its interval on the log scale, and the difference with Newcombe's."""
    difference = one.estimate - other.estimate
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        ratio = np.where(other.estimate > 0, one.estimate / other.estimate, np.nan)
        spread = np.exp(Z95 * np.sqrt(one.variance / one.estimate**2 + other.variance / other.estimate**2))
        # A risk of 100% has an estimated variance of zero, which would make the interval far too narrow.
        spread[(one.estimate == 1) | (other.estimate == 1)] = np.nan
        return {
            "ratio": ratio,
            "ratio_low": ratio / spread,
            "ratio_high": ratio * spread,
            "difference": difference,
            "difference_low": difference - np.sqrt((one.estimate - one.low) ** 2 + (other.high - other.estimate) ** 2),
            "difference_high": difference + np.sqrt((one.high - one.estimate) ** 2 + (other.estimate - other.low) ** 2),
        }


def timed_outcomes(vocabulary: Vocabulary) -> dict[int, TimedOutcome]:
    """The consequents that are events."""
    study = vocabulary.study
    outcomes = (TimedOutcome.behind(study, as_condition(each)) for each in vocabulary.consequents if study.events)
    return {number: outcome for number, outcome in enumerate(outcomes) if outcome}


def most_rules(vocabulary: Vocabulary, asked: int) -> int:
    timed = max(MOST_MEMBERS // len(vocabulary.study), ALWAYS_ALLOWED)
    return min(asked, timed) if timed_outcomes(vocabulary) else asked


def follow(vocabulary: Vocabulary, found: Found, sides: Sides, risks: tuple[Risk, Risk]) -> np.ndarray:
    """Puts cumulative incidence into `risks` for each rule about an event, and returns its log-rank z.

    Both use everyone at risk, those lost before the horizon too. A positive z favours the consequent in the first set.
    """
    z = np.full(len(found), np.nan)
    outcomes = timed_outcomes(vocabulary)
    if not outcomes:
        return z
    layout, step = Layout.of(vocabulary), max(MEMBERS_AT_ONCE // len(vocabulary.study), 1)
    for number, outcome in outcomes.items():
        years, status = outcome.follow_up()
        own = np.flatnonzero(found.consequent == number)
        for rows in (own[start : start + step] for start in range(0, len(own), step)):
            tables = []
            for risk, members in zip(risks, sides(layout, found.terms[rows]), strict=True):
                members = members[:, outcome.event.at_risk]
                tables.append(RiskTable.of(years, status, members))
                estimate, variance = tables[-1].incidence(outcome.horizon)
                estimate[_lost_before(outcome.horizon, years, status, members)] = np.nan
                risk.put(rows, estimate, variance, outcome.happens)
            z[rows] = tables[0].logrank_z(tables[1]) * (1 if outcome.happens else -1)
    return z


def _lost_before(horizon: float, years: np.ndarray, status: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The sets that are empty, or whose curve ends in censoring short of the horizon."""
    lost = np.count_nonzero(members[:, years >= horizon], axis=1) == 0
    short = members[lost]
    last_censored = np.where(short & (status == CENSORED), years, 0).max(axis=1, initial=0)
    lost[lost] = last_censored >= np.where(short, years, 0).max(axis=1, initial=0)
    return lost
