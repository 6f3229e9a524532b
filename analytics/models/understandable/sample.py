"""Training rows with each value replaced by its level, so that every search for a condition is a histogram."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np

from analytics.models.table import Table, Target

MISSING = 0
"""The level of an unknown value. Categories, and the intervals between a number's cuts, count from 1."""
MOST_LEVELS = 64


@dataclass(frozen=True, eq=False)
class Sample:
    levels: np.ndarray
    """A row for each column of the table, and a column for each patient."""
    sizes: np.ndarray
    """How many levels each column has, MISSING included."""
    ordered: np.ndarray
    labels: np.ndarray
    class_weights: np.ndarray
    usual: int
    """The commonest class, which is the “else” of every list of rules."""
    copies: int = 1
    """How many rows stand for each patient."""

    @classmethod
    def of(cls, table: Table, target: Target, cuts: list[list[float]], class_weights: np.ndarray) -> Self:
        numeric = table.sizes == 0
        sizes = np.where(numeric, [len(each) + 1 for each in cuts], table.sizes) + 1
        levels = levels_of(table.values, cuts)
        return cls(levels, sizes, numeric | table.ordered, target.values, class_weights, int(target.counts.argmax()))

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def weights(self) -> np.ndarray:
        return self.class_weights[self.labels]

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, levels=np.ascontiguousarray(self.levels[:, rows]), labels=self.labels[rows])

    def histogram(self, rows: np.ndarray, amounts: np.ndarray | None = None) -> np.ndarray:
        """The count of these rows, or the sum of their amounts, by column and level."""
        columns, width = len(self.sizes), self.sizes.max()
        cells = self.levels[:, rows] + width * np.arange(columns)[:, None]
        weights = None if amounts is None else np.tile(amounts[rows], columns)
        return np.bincount(cells.ravel(), weights, columns * width).reshape(columns, width)


def weights_of_classes(target: Target, balanced: bool) -> np.ndarray:
    """All 1, or such that every class weighs the same in total and the mean weight is 1."""
    counts = target.counts
    return len(target) / np.count_nonzero(counts) / np.maximum(counts, 1) if balanced else np.ones(len(counts))


def at_most(most: int, target: Target, rng: np.random.Generator) -> np.ndarray:
    """All row numbers, or a random sample of about `most` in which every class keeps its share and at least one row."""
    members = (rng.permutation(np.flatnonzero(target.values == label)) for label in range(len(target.classes)))
    return np.sort(np.concatenate([each[: -(-len(each) * most // len(target))] for each in members]))


def cuts_of(table: Table) -> list[list[float]]:
    """For each numeric column, a cut between all neighbouring values, or at quantiles where there are many."""
    return [[] if size else list(_cuts(column)) for column, size in zip(table.values.T, table.sizes, strict=True)]


def levels_of(values: np.ndarray, cuts: list[list[float]]) -> np.ndarray:
    """A value equal to a cut lies above it. A column without cuts holds positions of categories, or a constant."""
    levels = np.empty(values.shape[::-1], dtype=np.int32)
    for level, column, own in zip(levels, values.T, cuts, strict=True):
        level[:] = np.where(np.isnan(column), MISSING, 1 + (np.searchsorted(own, column, "right") if own else column))
    return levels


def _cuts(column: np.ndarray) -> Iterator[float]:
    values, counts = np.unique(column[np.isfinite(column)], return_counts=True)
    if len(values) < 2:
        yield np.inf
    gaps = np.arange(len(values) - 1)
    if len(values) > MOST_LEVELS:
        quantiles = np.searchsorted(counts.cumsum(), np.arange(1, MOST_LEVELS) * counts.sum() / MOST_LEVELS)
        gaps = np.unique(np.minimum(quantiles, gaps[-1]))
    for gap in gaps:
        yield _round_between(float(values[gap]), float(values[gap + 1]))


def _round_between(below: float, above: float) -> float:
    """The number with the fewest digits in the middle half of the gap."""
    middle, reach = below / 2 + above / 2, above / 4 - below / 4
    rounded = (round(middle, digits) for digits in count(-3))
    cut = next(each for each in rounded if abs(each - middle) <= reach)
    return cut if cut > below else above
