"""Patients as points, for the fuzzy nodes: numbers standardised, and an indicator for each category."""

import numpy as np
from sklearn.cluster import kmeans_plusplus

FARTHEST = 6
"""In standard deviations. A wilder value counts as this one, so that one slip of the pen can't outvote the rest."""
CLUSTERING_ROUNDS = 5


def scales_of(values: np.ndarray) -> np.ndarray:
    """The mean and the standard deviation of each column; 0 and 1 where it has none."""
    known = np.ma.masked_invalid(values)
    spread = known.std(axis=0).filled(0)
    return np.array([known.mean(axis=0).filled(0), np.where(spread > 0, spread, 1)])


def as_points(values: np.ndarray, categories: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """`categories` counts those of each nominal column, and is 0 for the others. An unknown value is all zeros."""
    standard = np.nan_to_num((values - scales[0]) / scales[1]).clip(-FARTHEST, FARTHEST)
    parts = [values[:, [at]] == np.arange(size) if size else standard[:, [at]] for at, size in enumerate(categories)]
    return np.hstack(parts, dtype=float)


def clusters(points: np.ndarray, most: int, rng: np.random.Generator) -> list[np.ndarray]:
    """The row numbers of each k-means cluster. Identical points may leave fewer clusters than were asked for."""
    centres, _ = kmeans_plusplus(points, min(most, len(points)), random_state=int(rng.integers(2**31)))
    for _ in range(CLUSTERING_ROUNDS):
        nearest = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
        members = [np.flatnonzero(nearest == each) for each in np.unique(nearest)]
        centres = np.array([points[rows].mean(axis=0) for rows in members])
    return members
