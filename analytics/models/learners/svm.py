"""The linear support-vector machine: scikit-learn's solver, on inputs prepared as Weka prepares them."""

from itertools import combinations

import numpy as np
from scipy import special
from sklearn import svm

from analytics.models.learner import Learner, solved
from analytics.models.learners.encoding import filled, spans, typical_values
from analytics.models.names import LABELS
from analytics.models.table import Table, Target

MOST_ROWS = 20_000
EPSILON = 0.001


class SupportVectors(Learner):
    """Means and modes fill the gaps, and inputs are scaled to 0–1. Each pair of classes casts one vote.

    Scores are votes, with margins to break their ties; with two classes they are the margin, squashed to 0–1.
    """

    label = LABELS["svm"]
    regresses = True
    gives_probabilities = False

    def __init__(self, *, C: float = 1.0) -> None:
        self.C = C

    def _too_large(self, table: Table, target: Target) -> str:
        too_many = len(table) > MOST_ROWS
        return f"its time grows with the square of the rows, and it takes at most {MOST_ROWS:,}" if too_many else ""

    def _fit(self, table: Table, target: Target) -> None:
        self.typical_ = typical_values(table)
        self.low_, self.span_ = spans(filled(table.values, self.typical_, table.categories))
        # Equal rows are solved for once, with their number as a weight.
        rows = np.ascontiguousarray(np.column_stack([table.values, target.values]))
        _, first, copies = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_counts=True)
        x, y = self._inputs(table.values[first]), target.values[first]
        if target.is_numeric:
            low, span = y.min(), np.ptp(y) or 1
            found = solved(svm.SVR(kernel="linear", C=self.C, epsilon=EPSILON), x, (y - low) / span, copies)
            self.weights_, self.bias_ = found.coef_.T * span, found.intercept_ * span + low
            return
        self.present_ = np.unique(y)
        self.weights_, self.bias_ = np.empty((x.shape[1], 0)), np.empty(0)
        if len(self.present_) > 1:
            found = solved(svm.SVC(kernel="linear", C=self.C), x, y, copies)
            towards_second = 1 if len(self.present_) == 2 else -1
            self.weights_, self.bias_ = towards_second * found.coef_.T, towards_second * found.intercept_

    def _inputs(self, values: np.ndarray) -> np.ndarray:
        return (filled(values, self.typical_, self.categories_) - self.low_) / self.span_

    def _scores(self, values: np.ndarray) -> np.ndarray:
        margins = self._inputs(values) @ self.weights_ + self.bias_
        if not len(self.classes_):
            return margins[:, 0]
        scores, rivals = np.zeros((len(values), len(self.classes_))), len(self.present_) - 1
        scores[:, self.present_] = rivals == 0
        for (first, second), margin in zip(combinations(self.present_, 2), margins.T, strict=True):
            share = special.expit(margin) / rivals
            scores[:, second] += share + (rivals > 1) * (margin > 0)
            scores[:, first] += 1 / rivals - share + (rivals > 1) * (margin <= 0)
        return scores / scores.sum(axis=1, keepdims=True)
