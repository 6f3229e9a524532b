"""GUHA's quantifiers: tests on four-fold tables, many at once. A zero denominator fails.

A ratio is one correctly rounded division of whole numbers, so it meets a decimal threshold exactly when the
fraction does: 7 of 25 meets 0.28.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy  # loads scipy.special only when it is used, which keeps start-up short

from analytics.errors import UserError, unknown

ROUNDING = 1 + 1e-9
"""Keeps a p that equals its level from missing it by a rounding error."""


class Fourfold(NamedTuple):
    """Patients with both sides (a), the antecedent alone (b), the consequent alone (c) and neither (d)."""

    a: np.ndarray
    b: np.ndarray
    c: np.ndarray
    d: np.ndarray

    @property
    def n(self) -> np.ndarray:
        return self.a + self.b + self.c + self.d

    @property
    def excess(self) -> np.ndarray:
        return self.a * self.d - self.b * self.c

    @property
    def margins(self) -> np.ndarray:
        return (self.a + self.b) * (self.a + self.c)


Test = Callable[[Fourfold, float, float], np.ndarray]
Trials = Callable[[Fourfold], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Quantifier:
    label: str
    guha: str
    test: Test
    """Takes the tables, the threshold, and the level of a critical quantifier."""
    highest: float = 1

    def holds(self, tables: Fourfold, threshold: float, level: float) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.test(tables, threshold, level)


def _implication(t: Fourfold) -> tuple[np.ndarray, np.ndarray]:
    return t.a, t.a + t.b


def _overlap(t: Fourfold) -> tuple[np.ndarray, np.ndarray]:
    return t.a, t.a + t.b + t.c


def _agreement(t: Fourfold) -> tuple[np.ndarray, np.ndarray]:
    return t.a + t.d, t.n


def _founded(trials: Trials) -> Test:
    return lambda tables, threshold, _: np.divide(*trials(tables)) >= threshold


def _lower_critical(trials: Trials) -> Test:
    def test(tables: Fourfold, threshold: float, level: float) -> np.ndarray:
        successes, total = trials(tables)
        return (total > 0) & (scipy.special.bdtrc(successes - 1, total, threshold) <= level * ROUNDING)

    return test


def _upper_critical(trials: Trials) -> Test:
    def test(tables: Fourfold, threshold: float, level: float) -> np.ndarray:
        successes, total = trials(tables)
        return (total > 0) & (scipy.special.bdtr(successes, total, threshold) > level * ROUNDING)

    return test


def _fisher(tables: Fourfold, threshold: float, _: float) -> np.ndarray:
    from analytics.rules.fisher import log_fisher  # numba is slow to import

    return (tables.excess > 0) & (np.exp(log_fisher(tables)) <= threshold * ROUNDING)


def _chi_square(t: Fourfold, threshold: float, _: float) -> np.ndarray:
    statistic = t.n * (t.excess / t.margins) * (t.excess / ((t.c + t.d) * (t.b + t.d)))
    return (t.excess > 0) & (statistic >= scipy.special.chdtri(1, threshold))


QUANTIFIERS = {
    "patients": Quantifier("Patients with both sides, at least", "base", lambda t, x, _: t.a >= x, math.inf),
    "support": Quantifier("Share of the counted with both sides, at least", "support", _founded(lambda t: (t.a, t.n))),
    "confidence": Quantifier("Confidence, at least", "founded implication", _founded(_implication)),
    "confidence_shown": Quantifier(
        "Confidence shown to be above", "lower critical implication", _lower_critical(_implication)
    ),
    "confidence_not_refuted": Quantifier(
        "Confidence not shown to be below", "upper critical implication", _upper_critical(_implication)
    ),
    "more_often": Quantifier(
        "More often than average, by a share of", "above average", lambda t, x, _: t.excess / t.margins >= x, math.inf
    ),
    "less_often": Quantifier(
        "Less often than average, by a share of", "below average", lambda t, x, _: -t.excess / t.margins >= x
    ),
    "overlap": Quantifier("Overlap of the two sides, at least", "double implication", _founded(_overlap)),
    "overlap_shown": Quantifier(
        "Overlap shown to be above", "lower critical double implication", _lower_critical(_overlap)
    ),
    "overlap_not_refuted": Quantifier(
        "Overlap not shown to be below", "upper critical double implication", _upper_critical(_overlap)
    ),
    "agreement": Quantifier("Agreement of the two sides, at least", "equivalence", _founded(_agreement)),
    "agreement_shown": Quantifier(
        "Agreement shown to be above", "lower critical equivalence", _lower_critical(_agreement)
    ),
    "agreement_not_refuted": Quantifier(
        "Agreement not shown to be below", "upper critical equivalence", _upper_critical(_agreement)
    ),
    "fisher": Quantifier("Fisher's exact p, at most", "Fisher", _fisher),
    "chi_square": Quantifier("Chi-square p, at most", "chi-square", _chi_square),
    "odds_ratio": Quantifier(
        "Odds ratio, above", "simple deviation", lambda t, x, _: t.a * t.d / (t.b * t.c) > x, math.inf
    ),
}


def check_thresholds(thresholds: Mapping[str, float]) -> None:
    for name, threshold in thresholds.items():
        if name not in QUANTIFIERS:
            raise unknown("quantifier", name, QUANTIFIERS)
        highest = QUANTIFIERS[name].highest
        if not 0 <= threshold <= highest:
            allowed = "between 0 and 1" if highest == 1 else "0 or more"
            raise UserError(f"The threshold of “{name}” must be {allowed}, not {threshold:g}.")


def describe(name: str, threshold: float) -> str:
    quantifier = QUANTIFIERS[name]
    return f"“{quantifier.label} {threshold:g}” (GUHA's {quantifier.guha})"


def fewest_patients(support: float, patients: int) -> int:
    """The smallest count whose share of the patients meets the support."""
    near = math.floor(support * patients)
    return near if near / patients >= support else near + 1
