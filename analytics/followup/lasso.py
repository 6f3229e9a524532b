"""LASSO: least squares with a penalty that sets the coefficients of weak predictors to zero."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import lasso_path
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from analytics.models.table import Table, Target

INNER_FOLDS = 5
PENALTIES = np.geomspace(1, 0.005, 40)
"""As shares of the least penalty that leaves no predictor."""


@dataclass(frozen=True, eq=False)
class Lasso:
    scaling: Pipeline
    coefficients: np.ndarray
    """A column for each of the target's `responses`."""
    intercepts: np.ndarray

    @classmethod
    def fit(cls, table: Table, target: Target, seed: int) -> Self:
        """Predictors are standardised, a missing value takes the mean, and cross-validation chooses the penalty."""
        scaling = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(copy=False))
        design, actual = scaling.fit_transform(_design(table)[0]), responses(target)
        return cls(scaling, cross_validated(design, actual - actual.mean(axis=0), seed), actual.mean(axis=0))

    def predict(self, table: Table) -> np.ndarray:
        return self.scaling.transform(_design(table)[0]) @ self.coefficients + self.intercepts

    def importance(self, table: Table, target: Target) -> tuple[np.ndarray, np.ndarray]:
        """Each predictor's size and sign, for the rows that were fitted.

        The size is the standard deviation of the predictor's term over that of the target: the standardised |β| of a
        number, and a like measure for all the categories of a nominal variable together. With several classes it is
        the largest over them. The sign is 0 where there is no single direction.
        """
        raw, owner = _design(table)
        design, spread = self.scaling.transform(raw), responses(target).std(axis=0)
        coefficients = self.coefficients / np.where(spread > 0, spread, 1)
        owned = [owner == column for column in range(len(table.names))]
        sizes = [(design[:, own] @ coefficients[own]).std(axis=0).max() for own in owned]
        signs = [np.sign(coefficients[own].item()) if coefficients[own].size == 1 else 0 for own in owned]
        return np.array(sizes), np.array(signs)


def cross_validated(design: np.ndarray, actual: np.ndarray, seed: int) -> np.ndarray:
    """What scikit-learn's LassoCV gives for each column of `actual`. Both arrays are centred.

    LassoCV itself clears the process's warning filters when it runs on threads, and shares no work between classes.
    """
    penalties = np.outer(np.maximum(np.abs(design.T @ actual).max(axis=0) / len(design), 1e-12), PENALTIES)
    losses = np.zeros(penalties.shape)
    for seen, unseen in KFold(INNER_FOLDS, shuffle=True, random_state=seed).split(design):
        x, y = design[seen], actual[seen]
        x_mean, y_mean = x.mean(axis=0), y.mean(axis=0)
        x -= x_mean
        for column, path in enumerate(_paths(x, y - y_mean, penalties)):
            errors = (design[unseen] - x_mean) @ path + y_mean[column] - actual[unseen][:, [column]]
            losses[column] += (errors**2).mean(axis=0)
    chosen = [grid[: loss.argmin() + 1] for grid, loss in zip(penalties, losses, strict=True)]
    return np.column_stack([path[:, -1] for path in _paths(design, actual, chosen)])


def _paths(design: np.ndarray, actual: np.ndarray, penalties: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """For each column of `actual`, the coefficients at each of its penalties."""
    tall = len(design) > design.shape[1]
    design, gram = (design, design.T @ design) if tall else (np.asfortranarray(design), False)
    for column, grid in zip(actual.T.copy(), penalties, strict=True):
        yield lasso_path(design, column, alphas=grid, precompute=gram, max_iter=10_000, check_input=False)[1]


def responses(target: Target) -> np.ndarray:
    """A number as it is; two classes as 0 and 1; more as one such column each."""
    if target.is_numeric:
        return target.values[:, None]
    indicators = np.eye(len(target.classes))[target.values]
    return indicators[:, 1:] if len(target.classes) == 2 else indicators


def _design(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """The columns to regress on, and the predictor that each comes from. Ordered categories count by their rank."""
    parts = [
        column if ordered or size <= 2 else np.where(np.isnan(column), np.nan, column == np.arange(size))
        for column, size, ordered in zip(table.values.T[:, :, None], table.sizes, table.ordered, strict=True)
    ]
    return np.hstack(parts), np.repeat(np.arange(len(parts)), [part.shape[1] for part in parts])
