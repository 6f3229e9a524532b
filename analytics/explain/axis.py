"""One variable cut into cells, so finely that every test of it is simply true or false in each."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from scipy import special

from analytics.study import Between, Condition
from analytics.study.condition import Junction, Not


class Axis:
    """A number's cells are its thresholds and the stretches around them. The last cell is “missing”."""

    def __init__(self, name: str, categories: list[str], tests: Iterable[Condition]) -> None:
        self.is_numeric = not categories
        self.edges = np.unique([edge for test in tests for edge in thresholds(test)])
        if self.is_numeric:
            lowest = np.nextafter(self.edges[0], -np.inf) if len(self.edges) else 0
            above = np.column_stack([self.edges, np.nextafter(self.edges, np.inf)]).ravel()
            examples = np.r_[lowest, above, np.nan]
        else:
            examples = pd.Categorical([*categories, None], categories)
        self._examples = pd.DataFrame({name: examples})
        self.size = len(examples)

    def passing(self, test: Condition) -> np.ndarray:
        """The cells in which the test is known to hold."""
        return test.holds(self._examples)

    def cells(self, values: np.ndarray) -> np.ndarray:
        known = (
            self.edges.searchsorted(values) + self.edges.searchsorted(values, "right") if self.is_numeric else values
        )
        return np.where(np.isnan(values), self.size - 1, known).astype(np.intp)

    def chances(self, values: np.ndarray, spreads: np.ndarray, usual: np.ndarray) -> np.ndarray:
        """A row for each value: Normal(value, spread²) over the cells, or the shares of `usual` if it is missing."""
        chances = np.zeros((len(values), self.size))
        chances[np.arange(len(values)), self.cells(values)] = 1
        missing = np.isnan(values)
        if self.is_numeric and (noisy := (spreads > 0) & ~missing).any():
            below = special.ndtr((self.edges - values[noisy, None]) / spreads[noisy, None])
            chances[noisy] = 0
            chances[noisy, :-1:2] = np.diff(below, prepend=0, append=1)
        if missing.any() and len(usual):
            chances[missing] = np.bincount(self.cells(usual), minlength=self.size) / len(usual)
        return chances

    def stretches(self, passing: np.ndarray) -> list[tuple[float, float]]:
        """From where to where a number passes."""
        bounds = np.r_[-np.inf, np.repeat(self.edges, 2), np.inf]
        runs = np.flatnonzero(np.diff(passing[:-1], prepend=False, append=False)).reshape(-1, 2)
        return [(float(bounds[start]), float(bounds[stop])) for start, stop in runs]


def thresholds(condition: Condition) -> Iterator[float]:
    match condition:
        case Between(low=low, high=high):
            yield from filter(np.isfinite, (low, high))
        case Not(part=part):
            yield from thresholds(part)
        case Junction(parts=parts):
            for part in parts:
                yield from thresholds(part)
