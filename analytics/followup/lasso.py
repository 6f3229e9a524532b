"""LASSO: least squares with a penalty that sets the coefficients of weak predictors to zero."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn import clone, config_context
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from analytics.models.table import Table, Target

INNER_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Lasso:
    scaling: Pipeline
    models: list[LassoCV]
    """One for each of the target's `responses`."""

    @classmethod
    def fit(cls, table: Table, target: Target, seed: int) -> Self:
        """Predictors are standardised, a missing value takes the mean, and cross-validation chooses the penalty."""
        scaling = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
        design = scaling.fit_transform(_design(table)[0])
        folds = KFold(INNER_FOLDS, shuffle=True, random_state=seed)
        search = LassoCV(alphas=40, eps=0.005, cv=folds, max_iter=10_000)
        with config_context(assume_finite=True):  # it was just imputed, and would be checked again for every penalty
            models = [clone(search).fit(design, y) for y in responses(target).T]
        return cls(scaling, models)

    def predict(self, table: Table) -> np.ndarray:
        design = self.scaling.transform(_design(table)[0])
        return np.column_stack([model.predict(design) for model in self.models])

    def importance(self, table: Table, target: Target) -> tuple[np.ndarray, np.ndarray]:
        """Each predictor's size and sign, for the rows that were fitted.

        The size is the standard deviation of the predictor's term over that of the target: the standardised |β| of a
        number, and a like measure for all the categories of a nominal variable together. With several classes it is
        the largest over them. The sign is 0 where there is no single direction.
        """
        raw, owner = _design(table)
        design, spread = self.scaling.transform(raw), responses(target).std(axis=0)
        coefficients = np.column_stack([model.coef_ for model in self.models]) / np.where(spread > 0, spread, 1)
        owned = [owner == column for column in range(len(table.names))]
        sizes = [(design[:, own] @ coefficients[own]).std(axis=0).max() for own in owned]
        signs = [np.sign(coefficients[own].item()) if coefficients[own].size == 1 else 0 for own in owned]
        return np.array(sizes), np.array(signs)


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
