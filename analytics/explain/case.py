"""The case in hand: a patient's record or typed values, with the model that may judge it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer
from analytics.errors import UserError, unknown
from analytics.explain.judge import Judge
from analytics.explain.patient import LARGEST, Patient
from analytics.explain.training import training_rows
from analytics.explain.uncertainty import standard_spreads
from analytics.explain.wording import short
from analytics.models.table import Table
from analytics.study import Study, Variable


@dataclass(frozen=True, eq=False)
class Case:
    """Values are coded as in a learner's table, one for each of the model's predictors."""

    question: Patient
    study: Study
    """The patients whom the model learnt from."""
    trained: Answer
    position: int | None
    """In `study`; None for a typed case."""

    @property
    def patients(self) -> pd.DataFrame:
        return self.trained.tables["patients"]

    @cached_property
    def variables(self) -> list[Variable]:
        return [self.study.variables[name] for name in self.trained.facts["predictors"]]

    @cached_property
    def table(self) -> Table:
        return _table(self.study, tuple(self.trained.facts["predictors"]))

    @cached_property
    def fold(self) -> int:
        return 0 if self.position is None else int(self.patients["fold"].iloc[self.position])

    @cached_property
    def judge(self) -> Judge:
        return Judge(
            self.trained.models[f"model/{self.fold}"], self.table.take(training_rows(self.patients, self.fold))
        )

    @cached_property
    def others(self) -> np.ndarray:
        """The positions of everyone else whose outcome is known."""
        known = np.flatnonzero(self.patients["actual"].array.codes >= 0)
        return known[known != self.position]

    @cached_property
    def recorded(self) -> np.ndarray:
        return np.full(len(self.variables), np.nan) if self.position is None else self.table.values[self.position]

    @cached_property
    def row(self) -> np.ndarray:
        row = self.recorded.copy()
        for name, value in (self.question.values or {}).items():
            coded = _coded(self.study.variable(name), value)
            if name in self.table.names:
                row[self.table.names.index(name)] = coded
        return row

    @cached_property
    def set_spreads(self) -> np.ndarray:
        """Before the question's scale."""
        share = self.trained.facts["fitted_shares"][self.fold]
        spreads = standard_spreads(self.trained.tables["spreads"], self.question.uncertainty, share)
        for name, spread in self.question.spreads.items():
            if not (variable := self.study.variable(name)).is_numeric:
                raise UserError(f"{variable.label} holds categories, so it can't have a spread.")
            if name in self.table.names:
                spreads[self.table.names.index(name)] = spread
        return spreads

    @property
    def spreads(self) -> np.ndarray:
        return self.set_spreads * self.question.scale

    @cached_property
    def scores(self) -> np.ndarray:
        return self.judge.scores(self.row[None])[0]

    @property
    def verdict(self) -> str:
        return self.judge.classes[self.scores.argmax()]

    @property
    def watched(self) -> int:
        """The class that sentences are about: of two, the focus class, and of more, the verdict."""
        classes = self.judge.classes
        return classes.index(self.trained.facts["focus"] if len(classes) == 2 else self.verdict)

    @cached_property
    def used(self) -> np.ndarray:
        """Whether the model looks at each predictor."""
        return np.array([not self.judge.rules or column in self.judge.rules.axes for column in range(len(self.row))])

    def label(self, column: int) -> str:
        return wording.in_sentence(self.variables[column].label)

    def text(self, column: int) -> str:
        """As in “150 mmHg”."""
        return value_text(self.variables[column], self.row[column])

    @cached_property
    def values(self) -> pd.DataFrame:
        """A row for each predictor. `value` and `recorded` are text, as they would be typed, and empty if unknown."""
        spreads = self.trained.tables["spreads"]
        is_numeric, low, high = self.table.sizes == 0, spreads["low"].to_numpy(), spreads["high"].to_numpy()
        same = np.isclose(self.row, self.recorded, 0, 0, equal_nan=True)
        recorded = [_typed(each, x, short) for each, x in zip(self.variables, self.recorded, strict=True)]
        columns = {
            "variable": self.table.names,
            "label": [each.label for each in self.variables],
            "unit": [each.unit for each in self.variables],
            "value": np.where(same, recorded, list(map(_typed, self.variables, self.row))),
            "spread": np.where(is_numeric, self.set_spreads, np.nan),
            "recorded": recorded,
            "changed": ~same & (self.position is not None),
            "low": np.where(is_numeric, low, np.nan),
            "high": np.where(is_numeric, high, np.nan),
            "out_of_range": is_numeric & ((self.row < low) | (self.row > high)),
            "used": self.used,
        }
        return pd.DataFrame(columns)


@lru_cache(maxsize=1)
def _table(study: Study, predictors: tuple[str, ...]) -> Table:
    """Kept from one patient to the next."""
    return Table.of(study.patients[list(predictors)])


def value_text(variable: Variable, value: float) -> str:
    if np.isnan(value):
        return "unknown"
    return f"{short(value)} {variable.unit}".strip() if variable.is_numeric else variable.categories[int(value)]


def _typed(variable: Variable, value: float, written: Callable[[float], str] = wording.exact) -> str:
    if np.isnan(value):
        return ""
    return written(value) if variable.is_numeric else variable.categories[int(value)]


def _coded(variable: Variable, value: Any) -> float:
    if value is None or value == "":
        return np.nan
    if not variable.is_numeric:
        if str(value) not in variable.categories:
            raise unknown(f"category of “{variable.name}”", value, variable.categories)
        return variable.categories.index(str(value))
    number = pd.to_numeric(str(value), errors="coerce")
    if not abs(number) <= LARGEST:
        raise UserError(f"{variable.label} must be a number of at most 15 digits, and “{value!s:.40}” is not.")
    return float(str(value))
