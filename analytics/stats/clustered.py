"""Tests and intervals for rows that come several to a patient. Patients are independent; their rows need not be."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from analytics.stats.intervals import mean_interval, wilson

FEWEST_EXPECTED = 5
NEWTON_STEPS = 25


def equal_count_bins(values: np.ndarray, bins: int) -> np.ndarray:
    """Bins 0 to `bins` − 1 by mid-rank. Ties stay together, so a bin may be large or empty."""
    # Equal gradients differ in their last bits, which must not part them.
    scale = 2.0 ** np.frexp(np.abs(values).mean() if len(values) else 1)[1]
    _, position, ties = np.unique((values / scale).round(10), return_inverse=True, return_counts=True)
    middle = np.cumsum(ties) - ties / 2
    return (middle * bins / max(len(values), 1)).astype(int)[position]


@dataclass(frozen=True)
class BinTest:
    """Score tests of a logistic model: does a yes-or-no outcome depend on the bin? Variances are by patient."""

    levels: np.ndarray
    excess: np.ndarray
    """Observed minus expected cases in each bin."""
    covariance: np.ndarray

    @classmethod
    def of(cls, bins: np.ndarray, case: np.ndarray, patient: np.ndarray, covariate: np.ndarray | None = None) -> Self:
        design = np.ones((len(case), 1))
        if covariate is not None and np.ptp(covariate) > 0:
            design = np.column_stack([design, (covariate - covariate.mean()) / covariate.std()])
        expected = _logistic_fit(design, case)
        weight = expected * (1 - expected)
        levels = np.flatnonzero(np.bincount(bins))
        member = (bins[:, None] == levels).astype(float)
        weighted = design.T * weight
        residual = member - design @ (np.linalg.pinv(weighted @ design) @ (weighted @ member))
        by_patient = np.array([np.bincount(patient, column * (case - expected)) for column in residual.T])
        covariance = by_patient @ by_patient.T
        if (expected @ member).min() < FEWEST_EXPECTED:
            # A bin that happens to hold no case looks far too certain, so lift the variance to that of the model.
            sizes, axes = np.linalg.eigh((residual.T * weight) @ residual - covariance)
            covariance = covariance + (axes * np.maximum(sizes, 0)) @ axes.T
        return cls(levels, by_patient.sum(axis=1), covariance)

    @property
    def z(self) -> float:
        """For a steady rise over the bins: Cochran and Armitage's test, clustered."""
        variance = self.levels @ self.covariance @ self.levels
        return float(self.levels @ self.excess / np.sqrt(variance)) if variance > 1e-9 else np.nan

    @property
    def p_any_shape(self) -> float:
        """For any difference between the bins, such as a rise at both ends."""
        freedom = np.linalg.matrix_rank(self.covariance, tol=1e-9)
        chi_squared = self.excess @ np.linalg.pinv(self.covariance, rcond=1e-10) @ self.excess
        return float(special.chdtrc(freedom, chi_squared)) if freedom else np.nan


def two_sided(z: np.ndarray | float) -> np.ndarray:
    return 2 * special.ndtr(-np.abs(z))


def rate_interval(case: np.ndarray, patient: np.ndarray) -> tuple[float, float]:
    """Wilson's interval on the effective number of rows, which is never taken to exceed the real one."""
    rate = case.mean()
    clustered = (np.bincount(patient, case - rate) ** 2).sum()
    inflation = max(clustered / (len(case) * rate * (1 - rate)), 1) if 0 < rate < 1 else 1
    low, high = wilson(case.sum() / inflation, len(case) / inflation)
    return float(low), float(high)


def clustered_mean(value: np.ndarray, patient: np.ndarray, weight: np.ndarray) -> dict[str, float]:
    """The weighted mean with its standard error and 95% interval, and the number of patients behind it."""
    share = weight / weight.sum()
    mean, patients = share @ value, np.count_nonzero(np.bincount(patient))
    spread = (np.bincount(patient, share * (value - mean)) ** 2).sum()
    error = np.sqrt(spread * patients / (patients - 1)) if patients > 1 else np.nan
    low, high = mean_interval(mean, error * np.sqrt(patients), patients)
    return {"patients": patients, "mean": mean, "error": error, "low": float(low), "high": float(high)}


def _logistic_fit(design: np.ndarray, case: np.ndarray) -> np.ndarray:
    coefficients = np.zeros(design.shape[1])
    coefficients[0] = special.logit(case.mean())
    for _ in range(NEWTON_STEPS):
        fitted = special.expit(design @ coefficients)
        step = np.linalg.pinv((design.T * (fitted * (1 - fitted))) @ design) @ (design.T @ (case - fitted))
        size = np.abs(step).max()
        if size < 1e-9:
            break
        coefficients += step / max(size, 1)
    return fitted
