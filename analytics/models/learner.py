"""The base of every learner: a scikit-learn estimator that takes numeric, nominal and missing values."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Protocol, Self, runtime_checkable

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from analytics.core import Rule
from analytics.errors import UserError
from analytics.models.table import Table, Target


class Learner(ClassifierMixin, BaseEstimator, ABC):
    """Takes a DataFrame or a `Table`, and labels, floats or a `Target`.

    Subclasses write `_fit` and `_scores`. Fitted state is arrays, lists, dicts, text and numbers, so that it can be
    stored without pickle. A learner that draws random numbers has a `random_state` parameter.
    """

    label: ClassVar[str]
    classifies: ClassVar[bool] = True
    regresses: ClassVar[bool] = False
    gives_probabilities: ClassVar[bool] = True
    """False where scores only rank patients, as votes and margins do."""

    @abstractmethod
    def _fit(self, table: Table, target: Target) -> None:
        """Some of `target.classes` may have no row."""

    @abstractmethod
    def _scores(self, values: np.ndarray) -> np.ndarray:
        """For rows coded as in training: a column for each class, summing to 1, or else one predicted number each."""

    def _too_large(self, table: Table, target: Target) -> str:
        """Why so large a task would take too long, if it would: a clause such as “it takes at most 50,000 rows”."""
        return ""

    def declines(self, table: Table, target: Target) -> str:
        """A sentence that says why this learner can't do the task, or nothing if it can."""
        if not (self.regresses if target.is_numeric else self.classifies):
            return f"{self.label} was left out: it can't predict a {'number' if target.is_numeric else 'class'}."
        reason = self._too_large(table, target)
        return reason and f"{self.label} was left out: {reason}."

    def fit(self, X: Any, y: Any) -> Self:
        table, target = Table.of(X), Target.of(y)
        if len(table) != len(target) or not table.values.size:
            raise UserError("Fitting needs at least one row and one predictor, and a target for each row.")
        if reason := self.declines(table, target):
            raise UserError(reason)
        self.names_, self.categories_ = table.names, table.categories
        self.classes_ = np.array(target.classes)
        self._fit(table, target)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """A column for each of `classes_`. Columns of X are matched by name, and others are passed over."""
        if not hasattr(self, "names_"):
            check_is_fitted(self)
        return self._scores(Table.of(X).values_as(self.names_, self.categories_))

    def predict(self, X: Any) -> np.ndarray:
        """The class with the highest score, the first of any tie; or the predicted number."""
        scores = self.predict_proba(X)
        return self.classes_[scores.argmax(axis=1)] if len(self.classes_) else scores

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = True
        return tags


def solved(solver: Any, *data: np.ndarray) -> Any:
    """A scikit-learn estimator, fitted. On a few hundred rows, checking its arguments takes as long as solving."""
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return solver.fit(*data)


@runtime_checkable
class Readable(Protocol):
    def rules(self) -> list[Rule]:
        """The fitted model as ordered rules: the first that holds decides."""
