"""What a statistician would try today, all from scikit-learn."""

import threading
from collections.abc import Iterable, Iterator

import numpy as np
from scipy import special
from sklearn import ensemble, linear_model

from analytics.models.folds import assign_folds
from analytics.models.learner import Learner, solved
from analytics.models.learners.encoding import filled, one_hot, typical_values
from analytics.models.names import LABELS
from analytics.models.table import Table, Target

CHOICES_OF_C = (0.01, 0.1, 1.0, 10.0)
FEWEST_ROWS_TO_TUNE = 10
MOST_WEIGHTS_FOR_NEWTON = 200
# Boosting empties and refills the process's warning filters as it bins, and two fits at once can lose them for good.
# Each fit has threads of its own.
_one_boosting_at_a_time = threading.Lock()


class _Linear(Learner):
    """Means and modes fill the gaps. Numbers are standardised, and categories stay 0 or 1."""

    weights_: np.ndarray
    bias_: np.ndarray

    def _prepare(self, table: Table) -> np.ndarray:
        self.categories_, self.typical_ = table.categories, typical_values(table)
        deviation = np.where(np.isnan(table.values), self.typical_, table.values).std(axis=0)
        self.centre_ = np.where(table.sizes, 0, self.typical_)
        self.scale_ = np.where((table.sizes == 0) & (deviation > 1e-12 * np.abs(self.centre_)), deviation, 1)
        return self._inputs(table.values)

    def _inputs(self, values: np.ndarray) -> np.ndarray:
        return filled((values - self.centre_) / self.scale_, self.typical_ - self.centre_, self.categories_)


class Logistic(_Linear):
    """With a ridge penalty. Unless C is given, it is chosen by log loss over three folds of the training rows."""

    label = LABELS["logistic"]

    def __init__(self, *, C: float | None = None) -> None:
        self.C = C

    def _fit(self, table: Table, target: Target) -> None:
        [(self.weights_, self.bias_)] = _solutions(self._prepare(table), target, [self.C or _best_c(table, target)])

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return special.softmax(self._inputs(values) @ self.weights_ + self.bias_, axis=1)


def _best_c(table: Table, target: Target) -> float:
    if len(target) < FEWEST_ROWS_TO_TUNE:
        return 1.0
    fold, log_likelihood = assign_folds(target), np.zeros(len(CHOICES_OF_C))
    for held_out in (fold == each for each in range(fold.max() + 1)):
        scaler, truth = Logistic(), target.values[held_out]
        x, unseen = scaler._prepare(table.take(~held_out)), scaler._inputs(table.values[held_out])
        for choice, (weights, bias) in enumerate(_solutions(x, target.take(~held_out), CHOICES_OF_C)):
            scores = special.softmax(unseen @ weights + bias, axis=1)
            log_likelihood[choice] += np.log(scores[np.arange(len(truth)), truth] + 1e-12).sum()
    return CHOICES_OF_C[log_likelihood.argmax()]


def _solutions(x: np.ndarray, target: Target, choices: Iterable[float]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The weights and bias of every class, for each C. Each search starts where the last one ended."""
    present = np.flatnonzero(target.counts)
    modelled = present[1:] if len(present) <= 2 else present
    # Newton's method needs few steps and ends nearer the optimum, but a step costs the square of the weights.
    method = "newton-cholesky" if x.shape[1] * len(modelled) <= MOST_WEIGHTS_FOR_NEWTON else "lbfgs"
    solver = linear_model.LogisticRegression(solver=method, max_iter=1000, warm_start=True)
    for c in choices:
        solver.C = c
        weights, bias = np.zeros((x.shape[1], len(target.classes))), np.where(target.counts, 0, -np.inf)
        if len(modelled):
            solved(solver, x, target.values)
            weights[:, modelled], bias[modelled] = solver.coef_.T, solver.intercept_
        yield weights, bias


class Ridge(_Linear):
    """Least squares, with the penalty that does best when each training row is left out in turn."""

    label = LABELS["linear"]
    classifies, regresses = False, True

    def _fit(self, table: Table, target: Target) -> None:
        ridge = linear_model.RidgeCV(alphas=np.logspace(-1, 4, 6)).fit(self._prepare(table), target.values)
        self.weights_, self.bias_ = ridge.coef_, np.asarray(ridge.intercept_)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return self._inputs(values) @ self.weights_ + self.bias_


class Boosting(Learner):
    """A hundred shallow trees at a slow rate, which suits cohorts of hundreds. Missing values get their own branch."""

    label = LABELS["boosting"]
    regresses = True

    def __init__(self, *, rounds: int = 100, rate: float = 0.05, max_depth: int = 3, random_state: int = 0) -> None:
        self.rounds = rounds
        self.rate = rate
        self.max_depth = max_depth
        self.random_state = random_state

    def _fit(self, table: Table, target: Target) -> None:
        kind = ensemble.HistGradientBoostingRegressor if target.is_numeric else ensemble.HistGradientBoostingClassifier
        self.unknown_ = np.isnan(table.values).all(axis=0)
        self.model_ = kind(
            max_iter=self.rounds,
            learning_rate=self.rate,
            max_depth=self.max_depth,
            early_stopping=False,
            random_state=self.random_state,
        )
        with _one_boosting_at_a_time:
            self.model_.fit(self._inputs(table.values), target.values)

    def _inputs(self, values: np.ndarray) -> np.ndarray:
        # scikit-learn can't bin a column that has no value at all.
        return one_hot(np.where(self.unknown_, 0, values), self.categories_)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        if not len(self.classes_):
            return self.model_.predict(self._inputs(values))
        scores, present = np.zeros((len(values), len(self.classes_))), self.model_.classes_
        scores[:, present] = self.model_.predict_proba(self._inputs(values)) if len(present) > 1 else 1
        return scores
