"""Naive Bayes on mixed columns. scikit-learn's versions take one kind of column each, and no missing values."""

import numpy as np
from scipy import special

from analytics.models.learner import Learner
from analytics.models.names import LABELS
from analytics.models.table import Table, Target

LEAST_LIKELIHOOD = 1e-75
STEP_OF_A_CONSTANT = 0.01


class NaiveBayes(Learner):
    """Laplace counts for categories; for numbers, a normal curve over values rounded to their mean gap.

    Missing values are skipped, in training and in prediction.
    """

    label = LABELS["naive_bayes"]

    def _fit(self, table: Table, target: Target) -> None:
        classes = len(target.classes)
        self.log_prior_ = np.log((target.counts + 1) / (len(target) + classes))
        self.estimates_ = []
        for column, size in zip(table.values.T, table.sizes, strict=True):
            known = ~np.isnan(column)
            x, y = column[known], target.values[known]
            self.estimates_.append(_log_shares(x, y, size, classes) if size else _normal_curves(x, y, classes))

    def _scores(self, values: np.ndarray) -> np.ndarray:
        evidence = np.tile(self.log_prior_, (len(values), 1))
        for column, categories, estimate in zip(values.T, self.categories_, self.estimates_, strict=True):
            if categories:
                evidence += estimate[np.where(np.isnan(column), -1, column).astype(np.intp)]
            else:
                distinct, position = np.unique(column, return_inverse=True)
                evidence += _log_mass(distinct, *estimate)[position]
        return special.softmax(evidence, axis=1)


def _log_shares(x: np.ndarray, y: np.ndarray, size: int, classes: int) -> np.ndarray:
    """A row for each category, and a last row of zeros for a missing value."""
    counts = np.bincount(x.astype(np.intp) * classes + y, minlength=size * classes).reshape(size, classes) + 1
    return np.vstack([np.log(counts / counts.sum(axis=0)), np.zeros(classes)])


def _normal_curves(x: np.ndarray, y: np.ndarray, classes: int) -> np.ndarray:
    """The rounding step, mean and deviation, for each class."""
    distinct = np.unique(x)
    step = (distinct[-1] - distinct[0]) / (len(distinct) - 1) if len(distinct) > 1 else STEP_OF_A_CONSTANT
    rounded = np.rint(x / step) * step
    n = np.maximum(np.bincount(y, minlength=classes), 1)
    mean = np.bincount(y, rounded, classes) / n
    deviation = np.sqrt(np.bincount(y, (rounded - mean[y]) ** 2, classes) / n)
    return np.array([np.full(classes, step), mean, np.maximum(deviation, step / 6)])


def _log_mass(x: np.ndarray, step: np.ndarray, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    # The lower tail is used on both sides of the mean, since the upper one rounds to 1.
    offset = -np.abs(np.rint(x[:, None] / step) * step - mean)
    mass = special.ndtr((offset + step / 2) / deviation) - special.ndtr((offset - step / 2) / deviation)
    return np.where(np.isnan(mass), 0, np.log(np.maximum(mass, LEAST_LIKELIHOOD)))
