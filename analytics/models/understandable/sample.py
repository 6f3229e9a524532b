"""Training rows with each value replaced by its level, so that every search for a condition is a histogram."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from analytics.models.learners.compiling import kernel
from analytics.models.table import Table, Target

MISSING = 0
"""The level of an unknown value. Categories, and the intervals between a number's cuts, count from 1."""
MOST_LEVELS = 64

Box = dict[int, np.ndarray]
"""A conjunction: for each column that it tests, which levels pass."""
Bits = int
"""A set of rows, with a bit for each. A search weighs thousands of lists of rules, and counts bits fastest."""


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
    """How many rows stand for each patient. The real rows come first."""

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

    @cached_property
    def levels_by_row(self) -> np.ndarray:
        return np.ascontiguousarray(self.levels.T)

    @cached_property
    def members(self) -> list[Bits]:
        """The rows of each class."""
        return [_as_bits(self.labels == label) for label in range(len(self.class_weights))]

    def covered(self, box: Box) -> Bits:
        rows = self._everyone
        for column, passes in box.items():
            if (condition := (column, passes.tobytes())) not in self._passing:
                self._passing[condition] = _as_bits(passes.take(self.levels[column]))
            rows &= self._passing[condition]
        return rows

    def mask(self, rows: Bits) -> np.ndarray:
        packed = np.frombuffer(rows.to_bytes(len(self) // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=len(self), bitorder="little").view(bool)

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, levels=np.ascontiguousarray(self.levels[:, rows]), labels=self.labels[rows])

    def histogram(self, rows: np.ndarray, amounts: np.ndarray | None = None) -> np.ndarray:
        """The count of these rows, or the sum of their amounts, by column and level."""
        sums = np.zeros((len(self.sizes), self.sizes.max()))
        _add_up(self.levels_by_row, rows, np.ones(len(rows)) if amounts is None else amounts[rows], sums)
        return sums

    @cached_property
    def _everyone(self) -> Bits:
        return (1 << len(self)) - 1

    @cached_property
    def _passing(self) -> dict[tuple[int, bytes], Bits]:
        return {}


def _as_bits(mask: np.ndarray) -> Bits:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


@kernel
def _add_up(levels_by_row: np.ndarray, rows: np.ndarray, amounts: np.ndarray, sums: np.ndarray) -> None:
    for at in range(len(rows)):
        own, amount = levels_by_row[rows[at]], amounts[at]
        for column in range(len(own)):
            sums[column, np.uint32(own[column])] += amount  # unsigned, to spare the test for negatives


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
    return [[] if size else _cuts(column) for column, size in zip(table.values.T, table.sizes, strict=True)]


def levels_of(values: np.ndarray, cuts: list[list[float]]) -> np.ndarray:
    """A value equal to a cut lies above it. A column without cuts holds positions of categories, or a constant."""
    levels = np.empty(values.shape[::-1], dtype=np.int32)
    for level, column, own in zip(levels, values.T, cuts, strict=True):
        level[:] = np.where(np.isnan(column), MISSING, 1 + (np.searchsorted(own, column, "right") if own else column))
    return levels


def _cuts(column: np.ndarray) -> list[float]:
    values, counts = np.unique(column[np.isfinite(column)], return_counts=True)
    if len(values) < 2:
        return [np.inf]
    gaps = np.arange(len(values) - 1)
    if len(values) > MOST_LEVELS:
        quantiles = np.searchsorted(counts.cumsum(), np.arange(1, MOST_LEVELS) * counts.sum() / MOST_LEVELS)
        gaps = np.unique(np.minimum(quantiles, gaps[-1]))
    return _round_between(values[gaps], values[gaps + 1]).tolist()


def _round_between(below: np.ndarray, above: np.ndarray) -> np.ndarray:
    """For each gap, the number with the fewest digits in its middle half."""
    middle, reach = below / 2 + above / 2, above / 4 - below / 4
    with np.errstate(over="ignore"):
        rounded = np.array([*(middle.round(digits) for digits in range(-3, 16)), middle])
    cuts = rounded[(np.abs(rounded - middle) <= reach).argmax(axis=0), np.arange(len(middle))]
    return np.where(cuts > below, cuts, above)
