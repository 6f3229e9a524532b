"""Ways to turn mixed columns into what a learner needs. Each is worked out from the training rows alone."""

import numpy as np

from analytics.models.table import Table

FEWEST_DIGITS = 4


def ranked(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each value's rank among its column's distinct values (−1 if missing), those values, and where columns start."""
    order = np.argsort(columns, axis=1)
    ascending = np.take_along_axis(columns, order, axis=1)
    known = ~np.isnan(ascending)
    is_new = known.copy()
    is_new[:, 1:] &= ascending[:, 1:] != ascending[:, :-1]
    ranks = np.empty(columns.shape, np.int32)
    np.put_along_axis(ranks, order, np.where(known, is_new.cumsum(axis=1, dtype=np.int32) - 1, -1), axis=1)
    return ranks, ascending[is_new], np.append(0, is_new.sum(axis=1).cumsum())


def shortened(thresholds: np.ndarray, columns: np.ndarray, distinct: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Thresholds with fewer digits that divide the training rows in the same way, so that a rule can be read.

    `distinct` and `starts` come from `ranked`. A threshold whose column is negative is left alone.
    """
    short = thresholds.copy()
    for position in np.flatnonzero((columns >= 0) & (thresholds != thresholds.round())):
        values, threshold = distinct[starts[columns[position]] : starts[columns[position] + 1]], thresholds[position]
        below = values.searchsorted(threshold, "right")
        for digits in range(FEWEST_DIGITS - int(np.log10(abs(threshold)) // 1) - 1, 16):
            nearby = (round(float(threshold) + nudge * 10.0**-digits, digits) for nudge in (0, 0.5))
            if fitting := [each for each in nearby if values.searchsorted(each, "right") == below]:
                short[position] = fitting[0]
                break
    return short


def bin_edges(table: Table, bins: int) -> list[np.ndarray]:
    """For each numeric column, the inclusive upper edges of all but the last of its equal-count bins."""
    edges = []
    for column, categories in zip(table.values.T, table.categories, strict=True):
        known = np.empty(0) if categories else np.sort(column[~np.isnan(column)])
        cuts = np.unique(known[(len(known) - 1) * np.arange(1, bins) // bins]) if len(known) else known
        edges.append(cuts[cuts < known.max(initial=-np.inf)])
    return edges


def binned(values: np.ndarray, categories: list[list[str]], edges: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Every column as categories, of which missing is the last; and how many each has."""
    sizes = np.array([(len(names) or len(cuts) + 1) + 1 for names, cuts in zip(categories, edges, strict=True)])
    codes = values.copy()
    for column, names in enumerate(categories):
        if not names:
            codes[:, column] = np.searchsorted(edges[column], values[:, column])
    return np.where(np.isnan(values), sizes - 1, codes), sizes


def spans(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's least known value and its range, which is infinite for a constant so that it scales to 0."""
    low, high = np.nan_to_num(np.fmin.reduce(values)), np.nan_to_num(np.fmax.reduce(values))
    return low, np.where(high > low, high - low, np.inf)


def typical_values(table: Table) -> np.ndarray:
    """The mean of each numeric column and the mode of each nominal one; 0 if nothing is known."""
    known = ~np.isnan(table.values)
    typical = table.values.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    for column in np.flatnonzero(table.sizes):
        typical[column] = np.bincount(table.values[known[:, column], column].astype(np.intp), minlength=1).argmax()
    return typical


def one_hot(values: np.ndarray, categories: list[list[str]]) -> np.ndarray:
    """A 0/1 column for each category, or just one where there are two. Numbers and missing values stay."""
    sizes = np.array([len(each) for each in categories])
    source = np.repeat(np.arange(len(sizes)), np.where(sizes > 2, sizes, 1))
    category = np.arange(len(source)) - np.searchsorted(source, source)
    wide = values.take(source, axis=1)
    return np.where((sizes[source] > 2) & ~np.isnan(wide), wide == category, wide)


def filled(values: np.ndarray, typical: np.ndarray, categories: list[list[str]]) -> np.ndarray:
    """One-hot columns, with typical values for the missing ones."""
    return one_hot(np.where(np.isnan(values), typical, values), categories)
