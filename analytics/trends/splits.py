"""The ways to split one node of a discovery tree, and their tests."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analytics.stats.differences import NO_TEST, Test, by_counts, by_means
from analytics.study import Between, Condition, OneOf, Variable

MOST_CATEGORIES = 30
_DECILES = np.linspace(0.1, 0.9, 9)


class Node:
    """The patients of a node whose outcome is known. A yes-or-no outcome is 1 or 0."""

    def __init__(self, patients: pd.DataFrame, outcome: np.ndarray, *, is_share: bool, smallest: int) -> None:
        self.patients, self.outcome, self.is_share, self.smallest = patients, outcome, is_share, smallest

    def candidates(self, variable: Variable) -> list[tuple[float, Condition]]:
        """Every split that leaves enough patients on both sides, with the variation that it explains."""
        scored = []
        for condition in _conditions(variable, self.patients[variable.name].dropna()):
            yes, no = self._sides(condition)
            if min(len(yes), len(no)) >= self.smallest:
                scored.append(((yes.mean() - no.mean()) ** 2 / (1 / len(yes) + 1 / len(no)), condition))
        return scored

    def split(self, condition: Condition) -> dict[str, Any]:
        """Both sides and the test between them. Patients for whom the condition is unknown are on neither."""
        yes, no = sides = self._sides(condition)
        counts = np.array([[side.sum(), len(side) - side.sum()] for side in sides])
        test = by_counts(counts.astype(int)) if self.is_share else by_means(sides)
        means = {f"mean_{name}": side.mean() if len(side) else np.nan for name, side in (("yes", yes), ("no", no))}
        return {"patients_yes": len(yes), "patients_no": len(no), **means, "test": test.name, "p": test.p}

    def cases_against_others(self, variable: Variable) -> Test:
        """The whole variable, uncut: Welch's t for a number and chi-squared for categories."""
        if not self.is_share:
            return NO_TEST
        values = self.patients[variable.name]
        samples = [values[self.outcome == side].dropna() for side in (1, 0)]
        if variable.is_numeric:
            return by_means([sample.to_numpy() for sample in samples])
        return by_counts(np.array([sample.value_counts(sort=False) for sample in samples]))

    def _sides(self, condition: Condition) -> tuple[np.ndarray, np.ndarray]:
        result = condition.test(self.patients)
        yes = result.to_numpy(dtype=bool, na_value=False)
        return self.outcome[yes], self.outcome[~yes & ~result.isna()]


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
