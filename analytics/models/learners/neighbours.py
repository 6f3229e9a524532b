"""Nearest neighbours with Aha's treatment of missing values, which no scikit-learn metric has."""

import numpy as np

from analytics.models.learner import Learner
from analytics.models.learners.encoding import spans
from analytics.models.names import LABELS
from analytics.models.table import Table, Target

TIED = 1e-10
DISTANCES_AT_ONCE = 500_000
MOST_ROWS = 50_000


class Neighbours(Learner):
    """Euclidean distance over numbers scaled to 0–1. Everyone tied at the k-th distance votes.

    Unequal categories differ by 1, and a missing value differs by as much as it could.
    """

    label = LABELS["knn"]
    regresses = True
    gives_probabilities = False

    def __init__(self, *, k: int = 1) -> None:
        self.k = k

    def _too_large(self, table: Table, target: Target) -> str:
        return f"it compares every pair of rows, and takes at most {MOST_ROWS:,}" if len(table) > MOST_ROWS else ""

    def _fit(self, table: Table, target: Target) -> None:
        self.sizes_, self.rows_, self.targets_ = table.sizes, table.values, target.values
        self.low_, self.span_ = spans(table.values[:, self.sizes_ == 0])

    def _scores(self, values: np.ndarray) -> np.ndarray:
        # The squared distance is a sum of products, so one matrix product gives all of them.
        known, x, gap, category = self._parts(self.rows_)
        remembered = np.hstack([x, known, x**2 + 1 - known, gap, 1 - known, category]).T
        classes = len(self.classes_)
        ballots = np.eye(classes)[self.targets_] if classes else np.column_stack([self.targets_, np.ones(len(x))])
        at_once, k = max(DISTANCES_AT_ONCE // len(x), 16), min(self.k, len(x))
        votes = np.empty((len(values), ballots.shape[1]))
        for start in range(0, len(values), at_once):
            known, x, gap, category = self._parts(values[start : start + at_once])
            asked = np.hstack([-2 * x, x**2, known, 1 - known, gap + 1 - 2 * known, -category])
            distances = asked @ remembered
            reach = distances.min(axis=1) if k == 1 else np.partition(distances, k - 1, axis=1)[:, k - 1]
            votes[start : start + at_once] = (distances <= reach[:, None] + TIED) @ ballots
        if not classes:
            return votes[:, 0] / votes[:, 1]
        votes += 1 / len(self.rows_)
        return votes / votes.sum(axis=1, keepdims=True)

    def _parts(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """For numbers: whether known, the scaled value and its squared distance from a missing one; then categories."""
        scaled = (values[:, self.sizes_ == 0] - self.low_) / self.span_
        known = ~np.isnan(scaled)
        x = np.where(known, scaled, 0)
        source = np.repeat(np.arange(len(self.sizes_)), self.sizes_)
        category = values[:, source] == np.arange(len(source)) - np.searchsorted(source, source)
        return known.astype(float), x, known * np.maximum(x, 1 - x) ** 2, category.astype(float)
