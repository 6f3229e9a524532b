"""How much independent samples differ, and whether by more than chance. Samples hold known values only."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import stats

Samples = Sequence[np.ndarray]


class Test(NamedTuple):
    name: str
    p: float


NO_TEST = Test("", np.nan)


def is_skewed(samples: Samples) -> bool:
    """Whether skewness about each sample's own mean exceeds 1."""
    residuals = np.concatenate([sample - sample.mean() for sample in samples if len(sample)] or [np.empty(0)])
    return len(residuals) > 2 and bool(abs(np.mean(residuals**3)) > np.mean(residuals**2) ** 1.5 > 1e-30)


def by_means(samples: Samples) -> Test:
    """Welch's test, or ranks if a sample has no spread to estimate."""
    samples = [sample for sample in samples if len(sample)]
    if len(samples) < 2 or any(np.ptp(sample) == 0 for sample in samples):
        return by_ranks(samples)
    name = "Welch's t" if len(samples) == 2 else "Welch's ANOVA"
    return Test(name, float(stats.f_oneway(*samples, equal_var=False).pvalue))


def by_ranks(samples: Samples) -> Test:
    samples = [sample.astype(float) for sample in samples if len(sample)]
    if len(samples) < 2 or np.ptp(np.concatenate(samples)) == 0:
        return NO_TEST
    if len(samples) == 2:
        return Test("Mann–Whitney", float(stats.mannwhitneyu(*samples).pvalue))
    return Test("Kruskal–Wallis", float(stats.kruskal(*samples).pvalue))


def by_counts(counts: np.ndarray) -> Test:
    """Independence in a table of counts. Chi-squared is trusted only when every expected count reaches 5."""
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return NO_TEST
    if stats.contingency.expected_freq(counts).min() >= 5:
        return Test("chi-squared", float(stats.chi2_contingency(counts, correction=False).pvalue))
    if counts.shape == (2, 2):
        return Test("Fisher's exact", float(stats.fisher_exact(counts).pvalue))
    method = stats.MonteCarloMethod(rng=np.random.default_rng(0), batch=1000)
    return Test("Monte Carlo", float(stats.chi2_contingency(counts, correction=False, method=method).pvalue))


def standardised_means(samples: Samples) -> float:
    """The largest gap between two means, in units of the root of their mean variance."""
    pairs = combinations([sample for sample in samples if len(sample) > 1], 2)
    sizes = [
        abs(one.mean() - other.mean()) / np.sqrt(variance)
        for one, other in pairs
        if (variance := (one.var(ddof=1) + other.var(ddof=1)) / 2) > 0
    ]
    return float(max(sizes, default=np.nan))


def standardised_shares(counts: np.ndarray) -> float:
    """The same for rows of category counts, as Yang and Dalton's Mahalanobis distance.

    It is infinite for two rows with no category in common.
    """
    shares = [row / row.sum() for row in counts if row.sum() > 1]
    sizes = []
    for one, other in combinations(shares, 2):
        covariance = (np.diag(one + other) - np.outer(one, one) - np.outer(other, other)) / 2
        distance = (one - other) @ np.linalg.pinv(covariance, rcond=1e-12) @ (one - other)
        sizes.append(np.sqrt(max(distance, 0)) if (one * other).any() else np.inf)
    return float(max(sizes, default=np.nan))
