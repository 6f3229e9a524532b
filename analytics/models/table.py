"""Predictors and targets as plain arrays, encoded once so that thousands of small fits never touch pandas."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from analytics.errors import UserError
from analytics.stats.intervals import design_effect


@dataclass(frozen=True, eq=False)
class Table:
    values: np.ndarray
    """float64, a row for each patient: numbers, or positions in `categories`. NaN is missing."""
    names: list[str]
    categories: list[list[str]]
    """Empty for a numeric column."""
    ordered: list[bool]

    @classmethod
    def of(cls, data: Any) -> Self:
        """From a DataFrame or an array. A column that does not hold numbers is nominal."""
        if isinstance(data, cls):
            return data
        frame = pd.DataFrame(data)
        values = np.empty(frame.shape)
        categories, ordered = [], []
        for position, (_, column) in enumerate(frame.items()):
            nominal = None if column.dtype.kind in "fiu" else pd.Categorical(column)
            values[:, position] = column.astype(float) if nominal is None else _positions(nominal.codes)
            categories.append([] if nominal is None else [str(each) for each in nominal.categories])
            ordered.append(nominal is not None and bool(nominal.ordered))
        return cls(values, [str(name) for name in frame.columns], categories, ordered)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def sizes(self) -> np.ndarray:
        """The number of categories of each column; 0 where it is numeric."""
        return np.array([len(each) for each in self.categories], dtype=np.int64)

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows])

    def select(self, columns: list[int]) -> Self:
        names, categories, ordered = (
            [each[column] for column in columns] for each in (self.names, self.categories, self.ordered)
        )
        return type(self)(np.ascontiguousarray(self.values[:, columns]), names, categories, ordered)  # type: ignore[arg-type]

    def values_as(self, names: list[str], categories: list[list[str]]) -> np.ndarray:
        """The values in another table's coding, matched by name. A category that it lacks is missing."""
        if self.names == names and self.categories == categories:
            return self.values
        values = np.empty((len(self), len(names)))
        for position, (name, wanted) in enumerate(zip(names, categories, strict=True)):
            if name not in self.names:
                raise UserError(f"The model needs “{name}”, which these rows lack.")
            column, own = self.values[:, self.names.index(name)], self.categories[self.names.index(name)]
            if bool(own) != bool(wanted) and not np.isnan(column).all():
                raise UserError(f"The model needs “{name}” to hold {'categories' if wanted else 'numbers'}.")
            if own:
                recoded = np.append(_positions(pd.Index(wanted).get_indexer(own)), np.nan)
                column = recoded[np.nan_to_num(column, nan=-1).astype(int)]
            values[:, position] = column
        return values


@dataclass(frozen=True, eq=False)
class Target:
    values: np.ndarray
    """int64 positions in `classes`, or float64 numbers. None is missing."""
    classes: list[Any]
    """Empty for a numeric target."""
    persons: np.ndarray | None = None
    """Rows with the same number belong to one person, and so to one fold."""

    @classmethod
    def of(cls, data: Any) -> Self:
        """Floats are a number to regress on; anything else is a class."""
        if isinstance(data, cls):
            return data
        column = pd.Series(data)
        if column.isna().any():
            raise UserError("Leave out the rows whose target is missing before fitting.")
        if column.dtype.kind == "f":
            return cls(column.to_numpy(float, copy=True), [])
        nominal = pd.Categorical(column)
        return cls(nominal.codes.astype(np.int64), nominal.categories.tolist())

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_numeric(self) -> bool:
        return not self.classes

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.values, minlength=len(self.classes))

    @cached_property
    def repetition(self) -> float:
        return design_effect(self.persons)

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows], persons=None if self.persons is None else self.persons[rows])


def _positions(codes: np.ndarray) -> np.ndarray:
    return np.where(codes < 0, np.nan, codes)
