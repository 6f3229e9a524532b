"""A weighted distance between patients, and the nearest of them."""

from typing import NamedTuple, Self

import numpy as np

from analytics.models.learners.compiling import kernel


class Metric(NamedTuple):
    """Σ weight · |x − y|^power over the columns, which are already scaled. Different categories are 1 apart."""

    weights: np.ndarray
    power: int
    nominal: np.ndarray
    typical: np.ndarray
    """What a column adds, before its weight, when either value is unknown: its mean over known pairs."""

    @classmethod
    def even(cls, values: np.ndarray, nominal: np.ndarray, power: int) -> Self:
        typical = [_typical(each[~np.isnan(each)], kind, power) for each, kind in zip(values.T, nominal, strict=True)]
        return cls(np.ones(len(nominal)), power, nominal, np.array(typical))

    def between(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The sums, without the root: a row for each of `rows`."""
        sums = np.zeros((len(rows), len(others)), dtype=np.float32)
        for column in np.flatnonzero(self.weights).tolist():
            self.add(sums, rows, others, column, self.weights[column])
        return sums

    def add(self, sums: np.ndarray, rows: np.ndarray, others: np.ndarray, column: int, weight: float) -> None:
        one, other = (each[:, column].astype(np.float32) for each in (rows, others))
        _add(
            sums,
            one,
            other,
            self.nominal[column],
            self.power == 2,
            np.float32(self.typical[column]),
            np.float32(weight),
        )


def _typical(known: np.ndarray, nominal: bool, power: int) -> float:
    if not (n := len(known)):
        return 0.0
    if nominal:
        return 1 - ((np.bincount(known.astype(int)) / n) ** 2).sum()
    return 2 * known.var() if power == 2 else 2 * np.sort(known) @ (2 * np.arange(n) - n + 1) / n**2


@kernel
def _add(
    sums: np.ndarray,
    one: np.ndarray,
    other: np.ndarray,
    nominal: bool,
    squared: bool,
    typical: np.float32,
    weight: np.float32,
) -> None:
    for i in range(len(one)):
        row, value = sums[i], one[i]
        for j in range(len(other)):
            gap = abs(value - other[j])
            part = np.float32(gap > 0) if nominal else gap * gap if squared else gap
            row[j] += weight * (part if gap == gap else typical)


@kernel
def nearest(distances: np.ndarray, k: int) -> np.ndarray:
    """For each row, the positions of its k least distances, from the nearest. Of equals, the first comes first."""
    found = np.zeros((len(distances), k), dtype=np.int64)
    least = np.empty(k)
    for i in range(len(distances)):
        least[:] = farthest = np.inf
        for j, distance in enumerate(distances[i]):
            if distance < farthest:
                at = k - 1
                while at and least[at - 1] > distance:
                    least[at], found[i, at] = least[at - 1], found[i, at - 1]
                    at -= 1
                least[at], found[i, at] = distance, j
                farthest = least[k - 1]
    return found
