"""A variable as numbered categories. Numbers are cut into bins."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Self

import numpy as np

from analytics.errors import UserError
from analytics.study import AnyOf, Between, Condition, OneOf, Study

MOST_CATEGORIES = 1000
FEW_VALUES = 5
"""A number with no more values than this, such as a grade, keeps each of them."""


@dataclass(frozen=True, eq=False)
class Attribute:
    name: str
    codes: np.ndarray
    """Each patient's category, or −1 where it is missing."""
    categories: tuple[Condition, ...]
    cuts: tuple[float, ...] = ()

    @classmethod
    def of(cls, study: Study, name: str, cuts: Sequence[float] = (), bins: int = 3) -> Self:
        """A number is cut where it is told to be, else at its clinical thresholds, else at quantiles."""
        variable, column = study.variable(name), study.patients[name]
        if max(len(variable.categories), len(cuts)) > MOST_CATEGORIES:
            raise UserError(f"“{name}” has over {MOST_CATEGORIES:,} categories, which is too many for a rule search.")
        if not variable.is_numeric:
            if cuts:
                raise UserError(f"“{name}” holds categories, so it can't be cut at numbers.")
            return cls(name, column.array.codes.astype(np.int16), tuple(OneOf(name, (c,)) for c in variable.categories))
        values, points = column.to_numpy(), list[float]()
        if not (cuts := sorted(set(cuts or variable.cuts))):
            cuts, points = _natural_cuts(values, bins)
        codes = np.zeros(len(values), np.int16)
        for cut in cuts:
            codes += values >= cut
        codes[np.isnan(values)] = -1
        categories = [Between(name, point, point, includes_high=True) for point in points]
        categories = categories or [_bins(name, cuts, i, i) for i in range(len(cuts) + 1) if cuts]
        return cls(name, codes if categories else np.full_like(codes, -1), tuple(categories), tuple(cuts))

    @classmethod
    def meeting(cls, study: Study, condition: Condition) -> Self:
        """Any condition as a no and a yes, missing unless all its variables are known."""
        codes = condition.holds(study.patients).astype(np.int16)
        for name in condition.variables:
            codes[study.patients[name].isna().to_numpy()] = -1
        return cls(str(condition), codes, (~condition, condition))

    @cached_property
    def complete(self) -> bool:
        return bool(self.codes.min(initial=0) >= 0)

    def condition(self, chosen: tuple[int, ...]) -> Condition:
        """Being in any of these categories."""
        if len(chosen) == 1:
            return self.categories[chosen[0]]
        if not self.cuts:
            named = [self.categories[code] for code in chosen]
            return OneOf(self.name, tuple(each.categories[0] for each in named if isinstance(each, OneOf)))
        runs = [[code for _, code in run] for _, run in groupby(enumerate(chosen), lambda pair: pair[1] - pair[0])]
        return AnyOf.of(*(_bins(self.name, self.cuts, run[0], run[-1]) for run in runs))


def _bins(name: str, cuts: Sequence[float], first: int, last: int) -> Between:
    bounds = (-math.inf, *cuts, math.inf)
    return Between(name, bounds[first], bounds[last + 1])


def _natural_cuts(values: np.ndarray, bins: int) -> tuple[list[float], list[float]]:
    """The cuts, and the values themselves if each has a bin of its own."""
    ranked = np.sort(values[~np.isnan(values)])
    distinct = ranked[np.diff(ranked, prepend=-np.inf) > 0]
    if len(distinct) <= max(bins, FEW_VALUES):
        return distinct[1:].tolist(), distinct.tolist()
    # A quantile that falls on the lowest value would leave its bin empty.
    quantiles = np.maximum(ranked[np.arange(1, bins) * len(ranked) // bins], distinct[1])
    spread = ranked[len(ranked) * 3 // 4] - ranked[len(ranked) // 4] or distinct[1] - distinct[0]
    digits = max(0, 1 - math.floor(math.log10(spread)))
    rounded = (round(cut, digits) if round(cut, digits) > distinct[0] else cut for cut in quantiles.tolist())
    return sorted(set(rounded)), []
