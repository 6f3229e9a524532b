"""Naive Bayes on mixed columns. scikit-learn's versions take one kind of column each, and no missing values."""

import numpy as np
import pandas as pd
from scipy import special

from analytics.models.learner import Learner
from analytics.models.names import LABELS
from analytics.models.table import Table, Target

LEAST_LIKELIHOOD = 1e-75
STEP_OF_A_CONSTANT = 0.01
VALUES_AT_ONCE = 100_000


class NaiveBayes(Learner):
    """Laplace counts for categories; for numbers, a normal curve over values rounded to their mean gap.

    Missing values are skipped, in training and in prediction. All the columns of a kind are worked on together.
    """

    label = LABELS["naive_bayes"]

    def _fit(self, table: Table, target: Target) -> None:
        classes, self.sizes_ = len(target.classes), table.sizes
        self.log_prior_ = np.log((target.counts + 1) / (len(target) + classes))
        nominal = self.sizes_ > 0
        self.log_shares_ = _log_shares(table.values.T[nominal], self.sizes_[nominal], target.values, classes)
        self.curves_ = [] if nominal.all() else _normal_curves(table.values.T[~nominal], target.values, classes)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        nominal, evidence = self.sizes_ > 0, np.empty((len(self.classes_), len(values)))
        at_once = max(VALUES_AT_ONCE // len(nominal), 1)
        for rows in (slice(start, start + at_once) for start in range(0, len(values), at_once)):
            columns = values[rows].T
            cells = _cells(columns[nominal], self.sizes_[nominal])
            evidence[:, rows] = self.log_shares_.take(cells, axis=1).sum(axis=1)
            if self.curves_:
                evidence[:, rows] += _log_masses(columns[~nominal], *self.curves_).sum(axis=1)
        return special.softmax(evidence.T + self.log_prior_, axis=1)


def _cells(columns: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Numbers the categories of all columns in one run from 1, with 0 for a missing value."""
    return np.fmax(columns + (sizes.cumsum() - sizes + 1)[:, None], 0).astype(np.intp)


def _log_shares(columns: np.ndarray, sizes: np.ndarray, y: np.ndarray, classes: int) -> np.ndarray:
    """By class and cell. A missing value gives no evidence."""
    cells = np.bincount((_cells(columns, sizes) * classes + y).ravel(), minlength=(sizes.sum() + 1) * classes)
    counts = cells.reshape(-1, classes)[1:] + 1
    totals = np.add.reduceat(counts, sizes.cumsum() - sizes).repeat(sizes, axis=0)
    return np.vstack([np.zeros(classes), np.log(counts / totals)]).T


def _normal_curves(columns: np.ndarray, y: np.ndarray, classes: int) -> list[np.ndarray]:
    """Each column's rounding step; and by class and column, the mean and deviation."""
    ascending = np.sort(columns, axis=1)
    gaps = (ascending[:, 1:] > ascending[:, :-1]).sum(axis=1)
    span = np.fmax.reduce(ascending, axis=1) - ascending[:, 0]
    step = np.where(gaps, span / np.maximum(gaps, 1), STEP_OF_A_CONSTANT)
    rounded = np.rint(columns / step[:, None]) * step[:, None]
    mean, deviation = np.empty((2, classes, len(columns)))
    for label in range(classes):
        own = rounded.compress(y == label, axis=1)
        n = np.maximum((~np.isnan(own)).sum(axis=1), 1)
        mean[label] = np.nansum(own, axis=1) / n
        deviation[label] = np.sqrt(np.nansum((own - mean[label, :, None]) ** 2, axis=1) / n)
    return [step, mean, np.maximum(deviation, step / 6)]


def _log_masses(columns: np.ndarray, step: np.ndarray, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    """By class, column and row. Each rounded value of a column is worked out once."""
    # A complex number holds a value and its column as one key. A missing one is at position −1.
    position, distinct = pd.factorize((np.rint(columns / step[:, None]) + 1j * np.arange(len(step))[:, None]).ravel())
    column = distinct.imag.astype(np.intp)
    step, mean, deviation = step[column], mean[:, column], deviation[:, column]
    # The lower tail is used on both sides of the mean, since the upper one rounds to 1.
    offset = -np.abs(distinct.real * step - mean)
    mass = special.ndtr((offset + step / 2) / deviation) - special.ndtr((offset - step / 2) / deviation)
    logs = np.column_stack([np.log(np.maximum(mass, LEAST_LIKELIHOOD)), np.zeros(len(mass))])
    return logs.take(position.reshape(columns.shape), axis=1)
