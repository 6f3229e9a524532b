"""Karel's steps from two ordinal scores to intervals: screen the pair, find raised regions, and decompose them."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
from scipy import special

from analytics.stats.pearson import pearson

Interval = tuple[int, int]
"""The first and last level."""
MOST_REGIONS = 3


def expected(counts: np.ndarray) -> np.ndarray:
    return np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)


def chi_squared_strength(counts: np.ndarray) -> float:
    """One minus the p-value for independence. It only screens: small cells make it rough."""
    return float(np.nan_to_num(1 - pearson(counts).p))


def inclination(counts: np.ndarray) -> float:
    """Guillaume's intensity for “high X goes with high Y”. It is conservative, and never a p-value."""
    rows, columns, n = np.flatnonzero(counts.any(axis=1)), np.flatnonzero(counts.any(axis=0)), counts.sum()
    if min(len(rows), len(columns)) < 2:
        return 0.0
    x, y = np.arange(counts.shape[0]) - rows[0], columns[-1] - np.arange(counts.shape[1])
    across, down = counts.sum(axis=1) / n, counts.sum(axis=0) / n
    a, b = across @ x, down @ y
    var_x, var_y = across @ (x - a) ** 2, down @ (y - b) ** 2
    return float(
        special.ndtr((n * a * b - x @ counts @ y) / np.sqrt(n * (var_x * var_y + var_y * a**2 + var_x * b**2)))
    )


def raised_regions(counts: np.ndarray) -> Iterator[tuple[Interval, Interval]]:
    """Again and again, the rectangle of unused cells that holds the most patients above expectation."""
    excess = counts - expected(counts)
    (rows, in_rows), (columns, in_columns) = _intervals(counts.shape[0]), _intervals(counts.shape[1])
    sums = in_rows @ excess @ in_columns.T
    for _ in range(MOST_REGIONS):
        row, column = np.unravel_index(sums.argmax(), sums.shape)
        if sums[row, column] <= 1e-9:
            return
        yield rows[row], columns[column]
        sums[np.outer(in_rows @ in_rows[row], in_columns @ in_columns[column]) > 0] = -np.inf


@cache
def boxes(sizes: tuple[int, ...], scores: Interval) -> list[tuple[Interval, ...]]:
    """Every widest choice of an interval for each attribute such that the levels always sum to within `scores`."""
    found = []
    for box in product(*(_intervals(size)[0] for size in sizes)):
        lowest, highest = map(sum, zip(*box, strict=True))
        at_floor = lowest == scores[0] or (lowest > scores[0] and all(first == 0 for first, _ in box))
        at_tops = all(last == size - 1 for (_, last), size in zip(box, sizes, strict=True))
        if at_floor and (highest == scores[1] or (highest < scores[1] and at_tops)):
            found.append(box)
    return found


@cache
def _intervals(size: int) -> tuple[list[Interval], np.ndarray]:
    """Every interval, and a row for each that marks its levels."""
    intervals = [(first, last) for first in range(size) for last in range(first, size)]
    return intervals, np.array([[first <= level <= last for level in range(size)] for first, last in intervals], float)
