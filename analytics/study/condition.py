"""A three-valued test on patients: true, false or unknown. It serves subgroups, rules and tree paths."""

from __future__ import annotations

import json
import keyword
import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pandas.arrays import BooleanArray
from pydantic_core import core_schema

from analytics import wording
from analytics.errors import UserError, unknown
from analytics.study.variable import Variable

Catalogue = Mapping[str, Variable]


class Condition(ABC):
    """Combine with `&`, `|` and `~`. `str()` gives the text that `Condition.parse` reads back."""

    @property
    @abstractmethod
    def variables(self) -> tuple[str, ...]: ...

    @abstractmethod
    def test(self, patients: pd.DataFrame) -> BooleanArray:
        """One value for each row, missing where the answer is unknown."""

    @abstractmethod
    def describe(self, catalogue: Catalogue) -> str:
        """As a clinician would say it, with labels and units."""

    def holds(self, patients: pd.DataFrame) -> np.ndarray:
        """The rows known to meet the condition."""
        return self.test(patients).to_numpy(dtype=bool, na_value=False)

    def __and__(self, other: Condition) -> Condition:
        return AllOf.of(self, other)

    def __or__(self, other: Condition) -> Condition:
        return AnyOf.of(self, other)

    def __invert__(self) -> Condition:
        return Not(self)

    @staticmethod
    def parse(text: str | Condition) -> Condition:
        from analytics.study.condition_text import parse  # it builds the classes below

        return text if isinstance(text, Condition) else parse(text)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        as_text = core_schema.to_string_ser_schema(when_used="json")
        return core_schema.no_info_plain_validator_function(cls.parse, serialization=as_text)


@dataclass(frozen=True)
class OnVariable(Condition):
    variable: str

    @property
    def variables(self) -> tuple[str, ...]:
        return (self.variable,)

    @property
    def _name(self) -> str:
        plain = self.variable.isascii() and self.variable.isidentifier() and not keyword.iskeyword(self.variable)
        return self.variable if plain else f"`{self.variable.replace('`', '``')}`"

    def _column(self, patients: pd.DataFrame) -> pd.Series:
        if self.variable not in patients:
            raise unknown("variable", self.variable, patients.columns)
        return patients[self.variable]

    def _label(self, catalogue: Catalogue) -> str:
        return wording.in_sentence(catalogue[self.variable].label)


@dataclass(frozen=True)
class Between(OnVariable):
    """A number within bounds; by default low ≤ x < high. Categories that are all numbers compare as numbers."""

    low: float = -math.inf
    high: float = math.inf
    includes_low: bool = True
    includes_high: bool = False

    def test(self, patients: pd.DataFrame) -> BooleanArray:
        try:
            values = self._column(patients).astype(float).to_numpy()
        except UserError:
            raise
        except ValueError:
            raise UserError(f"“{self.variable}” holds categories, so it can't be compared with a number.") from None
        above = values >= self.low if self.includes_low else values > self.low
        below = values <= self.high if self.includes_high else values < self.high
        return BooleanArray(above & below, np.isnan(values))

    def describe(self, catalogue: Catalogue) -> str:
        form = self._comparison("{}").replace("<=", "≤").replace(">=", "≥").replace("==", "=").replace("-", "−")
        return f"{form.format(self._label(catalogue))} {catalogue[self.variable].unit}".strip()

    def __str__(self) -> str:
        return self._comparison(self._name)

    def _comparison(self, name: str) -> str:
        low, high = wording.exact(self.low), wording.exact(self.high)
        at_low, at_high = "=" * self.includes_low, "=" * self.includes_high
        if self.high == math.inf:
            return f"{name} >{at_low} {low}"
        if self.low == -math.inf:
            return f"{name} <{at_high} {high}"
        if self.low == self.high and at_low and at_high:
            return f"{name} == {low}"
        return f"{low} <{at_low} {name} <{at_high} {high}"


@dataclass(frozen=True)
class OneOf(OnVariable):
    categories: tuple[str, ...]

    def test(self, patients: pd.DataFrame) -> BooleanArray:
        column = self._column(patients)
        if not isinstance(column.dtype, pd.CategoricalDtype):
            raise UserError(f"“{self.variable}” holds numbers. Compare it with one, as in {self._name} >= 1.")
        declared = column.dtype.categories
        for category in self.categories:
            if category not in declared:
                raise unknown(f"category of “{self.variable}”", category, declared)
        codes = column.array.codes
        wanted = np.append(declared.isin(self.categories), False)
        return BooleanArray(wanted[codes], codes < 0)

    def describe(self, catalogue: Catalogue, verb: str = "is") -> str:
        variable, chosen = catalogue[self.variable], self.categories
        values = wording.listing(chosen, "or")
        if variable.kind == "ordinal" and len(chosen) > 2:
            others = [each for each in variable.categories if each not in chosen]
            if len(others) == 1 and verb == "is":
                values = f"anything but “{others[0]}”"
            elif chosen == variable.categories[-len(chosen) :]:
                values = f"“{chosen[0]}” or above"
            elif chosen == variable.categories[: len(chosen)]:
                values = f"“{chosen[-1]}” or below"
        return f"{self._label(catalogue)} {verb} {values}"

    def __str__(self) -> str:
        if len(self.categories) == 1:
            return f"{self._name} == {json.dumps(self.categories[0], ensure_ascii=False)}"
        return f"{self._name} in {json.dumps(self.categories, ensure_ascii=False)}"


@dataclass(frozen=True)
class Known(OnVariable):
    """The value was recorded. This test itself is never unknown."""

    def test(self, patients: pd.DataFrame) -> BooleanArray:
        return pd.array(self._column(patients).notna().to_numpy(), dtype="boolean")

    def describe(self, catalogue: Catalogue, verb: str = "is") -> str:
        return f"{self._label(catalogue)} {verb} known"

    def __str__(self) -> str:
        return f"known({self._name})"


@dataclass(frozen=True)
class Not(Condition):
    part: Condition

    @property
    def variables(self) -> tuple[str, ...]:
        return self.part.variables

    def test(self, patients: pd.DataFrame) -> BooleanArray:
        return ~self.part.test(patients)

    def describe(self, catalogue: Catalogue) -> str:
        if isinstance(self.part, Known) or (isinstance(self.part, OneOf) and len(self.part.categories) <= 2):
            return self.part.describe(catalogue, verb="is not")
        return f"not ({self.part.describe(catalogue)})"

    def __invert__(self) -> Condition:
        return self.part

    def __str__(self) -> str:
        return f"not ({self.part})"


@dataclass(frozen=True)
class Junction(Condition):
    """Kleene's logic: false and unknown is false; true or unknown is true."""

    parts: tuple[Condition, ...]
    word: ClassVar[str]

    @classmethod
    def of(cls, *conditions: Condition) -> Condition:
        """The flattened junction, or the condition itself when there is just one."""
        parts = tuple(part for each in conditions for part in (each.parts if isinstance(each, cls) else (each,)))
        return parts[0] if len(parts) == 1 else cls(parts)

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.variables))

    def test(self, patients: pd.DataFrame) -> BooleanArray:
        conjoined = self.word == "and"
        start = pd.array(np.full(len(patients), conjoined), dtype="boolean")
        return reduce(operator.and_ if conjoined else operator.or_, (part.test(patients) for part in self.parts), start)

    def describe(self, catalogue: Catalogue) -> str:
        nobody_or_everyone = "everyone" if self.word == "and" else "nobody"
        return self._join([part.describe(catalogue) for part in self.parts]) or nobody_or_everyone

    def __str__(self) -> str:
        return self._join([str(part) for part in self.parts]) or str(self.word == "and")

    def _join(self, texts: list[str]) -> str:
        pairs = zip(self.parts, texts, strict=True)
        return f" {self.word} ".join(f"({text})" if isinstance(part, Junction) else text for part, text in pairs)


class AllOf(Junction):
    word = "and"


class AnyOf(Junction):
    word = "or"


EVERYONE = AllOf(())
