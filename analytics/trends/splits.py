"""The ways to split one node of a discovery tree, and their tests."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analytics.stats.differences import NO_TEST, Test, by_counts, by_means
from analytics.study import Between, Condition, OneOf, Variable
from analytics.trends.outcome import Outcome

MOST_CATEGORIES = 30
_DECILES = np.linspace(0.1, 0.9, 9)


class Node:
    """The patients of a node who count towards the outcome."""

    def __init__(self, patients: pd.DataFrame, outcome: Outcome, smallest: int) -> None:
        self.patients, self.outcome, self.smallest = patients, outcome, smallest
        self._is_known = ~np.isnan(outcome.values)

    def candidates(self, variable: Variable) -> list[tuple[float, Condition]]:
        """Every split that leaves enough patients on both sides, with the variation that it explains."""
        scored = []
        for condition in _conditions(variable, self.patients[variable.name].dropna()):
            yes, no = (self.outcome.values[side & self._is_known] for side in self._sides(condition))
            if min(len(yes), len(no)) >= self.smallest:
                scored.append(((yes.mean() - no.mean()) ** 2 / (1 / len(yes) + 1 / len(no)), condition))
        return scored

    def split(self, condition: Condition) -> dict[str, Any]:
        """Both sides and the test between them. Patients for whom the condition is unknown are on neither.

        Unequal follow-up alone can fool a test of counts, so the log-rank test stands instead if it is less sure.
        """
        sides = self._sides(condition)
        yes, no = map(self.outcome.take, sides)
        if self.outcome.is_share:
            test = by_counts(np.array([np.bincount(side.known.astype(int), minlength=2) for side in (yes, no)]))
        else:
            test = by_means([yes.known, no.known])
        if (p_logrank := self.outcome.p_logrank(sides)) > test.p:
            test = Test("log-rank", p_logrank)
        sizes = {"patients_yes": len(yes.values), "patients_no": len(no.values)}
        return {**sizes, "mean_yes": yes.estimate()[0], "mean_no": no.estimate()[0], "test": test.name, "p": test.p}

    def cases_against_others(self, variable: Variable) -> Test:
        """The whole variable, uncut: Welch's t for a number and chi-squared for categories."""
        if not self.outcome.is_share:
            return NO_TEST
        samples = [self.patients[variable.name][self.outcome.values == side].dropna() for side in (1, 0)]
        if variable.is_numeric:
            return by_means([sample.to_numpy() for sample in samples])
        return by_counts(np.array([sample.value_counts(sort=False) for sample in samples]))

    def _sides(self, condition: Condition) -> np.ndarray:
        result = condition.test(self.patients)
        yes = result.to_numpy(dtype=bool, na_value=False)
        return np.array([yes, ~yes & ~result.isna()])


def _conditions(variable: Variable, known: pd.Series) -> Iterator[Condition]:
    if known.empty:
        return
    if variable.is_numeric:
        for cut in _cuts(known.to_numpy(), variable.cuts):
            yield Between(variable.name, low=cut)
        return
    present = [category for category, n in known.value_counts(sort=False).items() if n]
    if len(present) > MOST_CATEGORIES:
        return
    for category in present[1:] if variable.kind == "ordinal" or len(present) == 2 else present:
        upwards = variable.categories[variable.categories.index(category) :]
        yield OneOf(variable.name, upwards if variable.kind == "ordinal" else (category,))


def _cuts(values: np.ndarray, clinical: tuple[float, ...]) -> list[float]:
    """Clinical thresholds, then deciles rounded to be readable. Of cuts that act alike, the first stays."""
    deciles, ordered = np.quantile(values, _DECILES, method="higher"), np.sort(values)
    spread = np.ptp(deciles) or np.ptp(values) or 1
    digits = 1 - int(np.floor(np.log10(spread)))
    cuts: dict[int, float] = {}
    for cut in (*clinical, *(round(float(decile), digits) for decile in deciles)):
        cuts.setdefault(int(np.searchsorted(ordered, cut)), cut)
    return list(cuts.values())
