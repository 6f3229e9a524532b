"""A raw table of codes, read into labelled variables one at a time."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analytics.errors import UserError
from analytics.study import Variable

NO_YES = {2: "no", 1: "yes"}


class RawTable:
    """Indexing gives a column as numbers, or says which cell is not one."""

    def __init__(self, name: str, table: pd.DataFrame) -> None:
        self.name = name
        self.table = table.rename(columns=lambda column: str(column).strip().upper()).reset_index(drop=True)

    def __getitem__(self, column: str) -> pd.Series:
        if column not in self.table:
            raise UserError(f"STULONG's {self.name} table lacks the column {column}.")
        try:
            return self.table[column].replace("", None).astype(float)
        except ValueError as error:
            raise UserError(f"{column} in STULONG's {self.name} table must hold numbers: {error}.") from None

    def decimal_year(self, year: str, month: str) -> pd.Series:
        """The middle of the month, or of the year where the month is missing."""
        return full_year(self[year]) + (self[month].fillna(6.5) - 0.5) / 12


def full_year(year: pd.Series) -> pd.Series:
    """Years have two digits, and the last records are from 2001."""
    return year + 1900 + 100 * (year <= 1)


class Decoded:
    """Collects variables and their values."""

    def __init__(self) -> None:
        self.variables: dict[str, Variable] = {}
        self.values: dict[str, pd.Series] = {}

    def number(self, name: str, label: str, values: pd.Series, unit: str = "", **details: Any) -> None:
        self.variables[name] = Variable(name=name, label=label, kind="numeric", unit=unit, **details)
        self.values[name] = values.astype(float)

    def nominal(self, name: str, label: str, codes: pd.Series, meanings: Mapping[int, str], **details: Any) -> None:
        """A code without a meaning, such as “not stated”, is a missing value."""
        categories = tuple(dict.fromkeys(meanings.values()))
        variable = Variable(name=name, label=label, categories=categories, **{"kind": "nominal", **details})
        self.variables[name] = variable
        self.values[name] = codes.map(meanings).astype(pd.CategoricalDtype(categories, variable.kind == "ordinal"))

    def ordinal(self, name: str, label: str, codes: pd.Series, meanings: Mapping[int, str], **details: Any) -> None:
        self.nominal(name, label, codes, meanings, kind="ordinal", **details)


def levels(*names: str, first: int = 1) -> dict[int, str]:
    """Meanings of consecutive codes."""
    return dict(enumerate(names, first))
