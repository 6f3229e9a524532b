"""Random columns of one length."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike


class Chance:
    def __init__(self, seed: int | np.random.Generator, rows: int) -> None:
        self.generator = np.random.default_rng(seed)
        self.rows = rows

    def of(self, rows: int) -> "Chance":
        """The same stream, for a table of another length."""
        return Chance(self.generator, rows)

    def happens(self, probability: ArrayLike) -> np.ndarray:
        return self.generator.random(self.rows) < np.asarray(probability)

    def normal(self, mean: ArrayLike, deviation: float) -> np.ndarray:
        return np.asarray(mean) + deviation * self.generator.standard_normal(self.rows)

    def spread(self, median: ArrayLike, log_deviation: float) -> np.ndarray:
        """Positive and skewed to the right, as most laboratory values are."""
        return np.asarray(median) * np.exp(self.normal(0, log_deviation))

    def whole(self, lowest: int, highest: int) -> np.ndarray:
        return self.generator.integers(lowest, highest, self.rows, endpoint=True)

    def wait(self, yearly_rate: ArrayLike) -> np.ndarray:
        """Years until something of constant hazard happens."""
        return self.generator.standard_exponential(self.rows) / np.asarray(yearly_rate)

    def code(self, weights: Mapping[int, float]) -> np.ndarray:
        shares = np.array(list(weights.values())) / sum(weights.values())
        return self.generator.choice(list(weights), self.rows, p=shares)

    def code_given(self, causes: ArrayLike, weights: Mapping[int, Mapping[int, float]]) -> np.ndarray:
        """Codes whose weights depend on another code."""
        return np.select([np.asarray(causes) == cause for cause in weights], [self.code(w) for w in weights.values()])

    def omit(self, values: ArrayLike, share: float, not_stated: float = np.nan) -> np.ndarray:
        return np.where(self.happens(share), not_stated, values)
