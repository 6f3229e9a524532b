"""A rule unit of MLP2LN once its weights are −1, 0 or +1 and its sigmoids are steps, and the rules that it holds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from analytics.models.understandable.sample import MISSING, Box, Sample
from analytics.models.understandable.tuning import TIE, best_levels, without


@dataclass(frozen=True)
class HardUnit:
    """Fires where the inputs sum to the threshold or more."""

    inputs: dict[int, np.ndarray]
    """What each level of a column adds. A column's least input is moved into the threshold, so it is 0."""
    threshold: int

    @classmethod
    def fitted(cls, inputs: dict[int, np.ndarray], sample: Sample, gain: np.ndarray) -> Self:
        """With the threshold that gains most. It is at least 1, so the unit never fires on everyone unasked."""
        inputs = {column: each - each.min() for column, each in inputs.items() if np.ptp(each)}
        by_total = np.bincount(cls(inputs, 0).totals(sample.levels), gain, minlength=2)
        return cls(inputs, 1 + int(by_total[:0:-1].cumsum()[::-1].argmax()))

    def totals(self, levels: np.ndarray) -> np.ndarray:
        nothing = np.zeros(levels.shape[1], dtype=int)
        return sum((each.take(levels[column]) for column, each in self.inputs.items()), nothing)

    def fires(self, levels: np.ndarray) -> np.ndarray:
        return self.totals(levels) >= self.threshold

    def adjusted(self, sample: Sample, gain: np.ndarray, price: float) -> Self:
        """With each input in turn at its best, given the others."""
        unit = self
        for column in self.inputs:
            unit = unit._rewired(column, sample, gain, price)
        return unit

    def _rewired(self, column: int, sample: Sample, gain: np.ndarray, price: float) -> Self:
        """With this input refitted, or moved to the most promising spare column, if that gains more than the price.

        Descent chose the column among many weighted ones. Among a few whole ones, another may serve better.
        """
        others = replace(self, inputs=without(self.inputs, column))
        short = self.threshold - others.totals(sample.levels)
        by_level = sample.histogram(np.flatnonzero((short == 1) & (gain != 0)), gain)
        promise = _promise(by_level, sample.ordered, price)
        promise[list(self.inputs)] = -np.inf
        tipped = (short > 0) & (self.inputs[column].take(sample.levels[column]) >= short)
        best, most = self, gain @ tipped + price + TIE
        for source in (column, int(promise.argmax())):
            gains = by_level[source, : sample.sizes[source]]
            passes = best_levels(gains, sample.ordered[source], price, self.inputs.get(source, 0 * gains) > 0)
            passes[MISSING] = gains[MISSING] > price
            if gains @ passes > most and passes.any() and not passes.all() and source not in others.inputs:
                best, most = replace(self, inputs=others.inputs | {source: passes.astype(int)}), gains @ passes
        return best

    @cached_property
    def boxes(self) -> list[Box]:
        """The shortest conjunctions whose union is exactly where the unit fires."""
        columns = sorted(self.inputs, key=lambda column: -self.inputs[column].max())
        found = list(self._demands(columns, self.threshold))
        needed = [one for one in found if not any(other is not one and _covers(other, one) for other in found)]
        return [{column: self.inputs[column] >= least for column, least in each.items()} for each in needed]

    def _demands(self, columns: list[int], short: int) -> Iterator[dict[int, int]]:
        """Depth first, the least inputs that make up what the sum is short of, whatever the other columns hold."""
        if short <= 0:
            yield {}
        elif sum(self.inputs[column].max() for column in columns) >= short:
            first, *rest = columns
            for least in sorted(set(self.inputs[first].tolist()), reverse=True):
                for others in self._demands(rest, short - least):
                    yield {first: least} | others if least else others


def _promise(by_level: np.ndarray, ordered: np.ndarray, price: float) -> np.ndarray:
    """For each column, the most that one bound or one set of categories gains."""
    below = by_level[:, 1:].cumsum(axis=1)
    by_bound = np.maximum(below, below[:, -1:] - below).max(axis=1)
    return np.where(ordered, by_bound, by_level.sum(axis=1, where=by_level > price))


def _covers(wider: dict[int, int], narrower: dict[int, int]) -> bool:
    return all(narrower.get(column, 0) >= least for column, least in wider.items())
