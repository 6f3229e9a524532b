"""What is won on each row if one clause decides it, over what the clauses below would make of it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from analytics.models.understandable.clauses import Clauses, decided
from analytics.models.understandable.sample import Bits, Box, Sample


@dataclass(frozen=True)
class Gain:
    sample: Sample
    rows_worth: dict[float, Bits]
    """Rows that an earlier clause decides are worth nothing, and left out."""

    @classmethod
    def at(cls, clauses: Clauses, position: int, sample: Sample, payoff: np.ndarray) -> Self:
        """`payoff` is what each outcome (column) is worth for a patient of each class (row)."""
        others, outcome = clauses[:position] + clauses[position + 1 :], clauses[position].outcome
        rows_worth: dict[float, Bits] = defaultdict(int)
        for rows, below in list(decided(others, sample))[position:]:
            if below != outcome:
                for members, worth in zip(
                    sample.members, (payoff[:, outcome] - payoff[:, below]).tolist(), strict=True
                ):
                    if worth:
                        rows_worth[worth] |= rows & members
        return cls(sample, rows_worth)

    def of(self, box: Box) -> float:
        covered = self.sample.covered(box)
        return sum(worth * (rows & covered).bit_count() for worth, rows in self.rows_worth.items())

    @cached_property
    def by_row(self) -> np.ndarray:
        parts = (worth * self.sample.mask(rows) for worth, rows in self.rows_worth.items())
        return sum(parts, np.zeros(len(self.sample)))

    def by_level(self, box: Box, column: int) -> np.ndarray:
        """Within the box, the gain at each level of a column."""
        rows = np.flatnonzero(self.sample.mask(self.sample.covered(box)))
        return np.bincount(self.sample.levels[column].take(rows), self.by_row.take(rows), self.sample.sizes[column])
