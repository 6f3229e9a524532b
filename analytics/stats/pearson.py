"""Pearson's χ² test of independence, for many tables at once and without the cost of a library call for each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special


class Pearson(NamedTuple):
    statistic: np.ndarray
    p: np.ndarray
    """NaN where the rows or the columns don't vary."""


def pearson(counts: ArrayLike) -> Pearson:
    """The last two axes are a table. Empty rows and columns don't count, and there is no continuity correction."""
    observed = np.asarray(counts)
    rows, columns = observed.sum(axis=-1, keepdims=True), observed.sum(axis=-2, keepdims=True)
    expected = rows * (columns / np.maximum(rows.sum(axis=-2, keepdims=True), 1))
    terms = np.divide((observed - expected) ** 2, expected, out=np.zeros(expected.shape), where=expected > 0)
    statistic = terms.sum(axis=(-2, -1))
    height, width = ((margin > 0).sum(axis=(-2, -1)) for margin in (rows, columns))
    varies = (height > 1) & (width > 1)
    return Pearson(statistic, np.where(varies, special.chdtrc((height - 1) * (width - 1), statistic), np.nan))
