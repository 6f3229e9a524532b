"""Kléma's risk model: Naive Bayes on the few predictors that a chi-squared test ranks first."""

import numpy as np

from analytics.models.learner import Learner
from analytics.models.learners.encoding import bin_edges, binned
from analytics.models.learners.naive_bayes import NaiveBayes
from analytics.models.names import LABELS
from analytics.models.table import Table, Target
from analytics.stats.pearson import pearson

REDUNDANT = 0.3
"""Cramér's V above which a predictor repeats one that is already chosen."""


class SelectiveBayes(Learner):
    """Ranks predictors by their chi-squared p-value, with numbers in equal-count bins and missing values left out.

    It takes the leading ones that don't repeat each other, since Naive Bayes assumes that they are independent.
    """

    label = LABELS["selective_bayes"]

    def __init__(self, *, keep: int = 3, bins: int = 4) -> None:
        self.keep = keep
        self.bins = bins

    def _fit(self, table: Table, target: Target) -> None:
        codes = binned(table.values, table.categories, bin_edges(table, self.bins))[0]
        columns = np.where(np.isnan(table.values), -1, codes).astype(np.intp).T
        self.chi_squared_, self.p_, _ = np.array([chi_squared(column, target.values) for column in columns]).T.copy()
        self.chosen_: list[int] = []
        for column in np.lexsort((-self.chi_squared_, self.p_)).tolist():
            if all(chi_squared(columns[column], columns[other])[2] <= REDUNDANT for other in self.chosen_):
                self.chosen_.append(column)
            if len(self.chosen_) == self.keep:
                break
        self.bayes_ = NaiveBayes().fit(table.select(self.chosen_), target)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return self.bayes_._scores(values[:, self.chosen_])


def chi_squared(first: np.ndarray, second: np.ndarray) -> tuple[float, float, float]:
    """Pearson's statistic, its p-value and Cramér's V, over the rows where neither code is negative."""
    known, height, width = (first >= 0) & (second >= 0), first.max() + 1, second.max() + 1
    counts = np.bincount(first[known] * width + second[known], minlength=height * width).reshape(height, width)
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return 0.0, 1.0, 0.0
    statistic, p = map(float, pearson(counts))
    return statistic, p, np.sqrt(statistic / counts.sum() / (min(counts.shape) - 1))
