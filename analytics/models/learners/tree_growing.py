"""Compiled growing of a tree by information gain or gain ratio. `tree_walking` describes the arrays."""

import math

import numpy as np

from analytics.models.learners.compiling import kernel
from analytics.models.learners.tree_walking import LEAF, TINY, errors_of, split_rows, tally_of, total_of

CLOSEST_VALUES = 1e-5


@kernel
def _xlogx(x: float) -> float:
    return x * math.log2(x) if x > TINY else 0.0


@kernel
def _information(counts: np.ndarray) -> float:
    """Entropy in bits, times the total weight."""
    total = parts = 0.0
    for count in counts:
        total += count
        parts += _xlogx(count)
    return _xlogx(total) - parts


@kernel
def _nominal_split(
    histogram: np.ndarray, present: np.ndarray, known: np.ndarray, total: float, least: float
) -> tuple[float, float, float]:
    """The gain (−1 if the split is not allowed), the split information and no threshold."""
    after, spread, large = 0.0, _xlogx(total) - _xlogx(total - total_of(known)), 0
    for rank in present:
        weight = total_of(histogram[rank])
        after += _information(histogram[rank])
        spread -= _xlogx(weight)
        large += weight > least - TINY
    return (max(_information(known) - after, 0.0) / total if large > 1 else -1.0), spread / total, 0.0


@kernel
def _numeric_split(
    histogram: np.ndarray, present: np.ndarray, known: np.ndarray, total: float, least: float, distinct: np.ndarray
) -> tuple[float, float, float]:
    """The best cut's gain less the cost of choosing it (−1 if none is left), its split information and threshold."""
    weight, before = total_of(known), _information(known)
    least = min(max(0.1 * weight / len(known), least), max(least, 25.0))
    left, left_weight = np.zeros(len(known)), 0.0
    cuts, best, best_weight, gain = 0, 0, 0.0, 0.0
    for i in range(len(present) - 1):
        for k in range(len(known)):
            left[k] += histogram[present[i], k]
            left_weight += histogram[present[i], k]
        apart = distinct[present[i + 1]] - distinct[present[i]] > CLOSEST_VALUES
        if apart and min(left_weight, weight - left_weight) > least - TINY:
            cuts += 1
            after = _xlogx(left_weight) + _xlogx(weight - left_weight)
            for k in range(len(known)):
                after -= _xlogx(left[k]) + _xlogx(known[k] - left[k])
            if (before - after) / total > gain + TINY:
                best, best_weight, gain = i, left_weight, (before - after) / total
    gain -= math.log2(max(cuts, 1)) / total
    if gain < TINY:
        return -1.0, 0.0, 0.0
    cut, above = present[best], present[best + 1]
    middle = (distinct[cut] + distinct[above]) / 2
    while cut + 1 < above and distinct[cut + 1] <= middle + TINY:
        cut += 1
    spread = _xlogx(total) - _xlogx(best_weight) - _xlogx(weight - best_weight) - _xlogx(total - weight)
    return gain, spread / total, distinct[cut]


@kernel
def sort_ranks(present: np.ndarray, seen: np.ndarray) -> None:
    """In place: by walking the marks when the ranks are many, and by insertion when they are few."""
    if len(present) ** 2 > 4 * len(seen):
        rank = 0
        for i in range(len(present)):
            while not seen[rank]:
                rank += 1
            present[i] = rank
            rank += 1
    for i in range(1, len(present)):
        while i and present[i - 1] > present[i]:
            present[i - 1], present[i] = present[i], present[i - 1]
            i -= 1


@kernel
def _choose(splits: np.ndarray, in_mean: np.ndarray, by_ratio: bool) -> int:
    """The column with the best gain, or with the best gain ratio among those of at least average gain."""
    gains, allowed = 0.0, 0
    for column in range(len(splits)):
        if splits[column, 0] >= 0 and in_mean[column]:
            gains += splits[column, 0]
            allowed += 1
    best, best_merit = LEAF, 0.0
    for column in range(len(splits)):
        gain, spread = splits[column, 0], splits[column, 1]
        if gain > 0 and spread > TINY and (not by_ratio or gain >= gains / allowed - 0.001):
            merit = gain / spread if by_ratio else gain
            if merit > best_merit + TINY:
                best, best_merit = column, merit
    return best


@kernel
def grow(
    columns: np.ndarray,
    ranks: np.ndarray,
    distinct: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    in_mean: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    classes: int,
    least: float,
    max_depth: int,
    by_ratio: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`ranks` index each column's sorted values, `distinct[starts[column]:starts[column + 1]]`; −1 is missing."""
    histogram, seen = np.zeros((len(y), classes)), np.zeros(len(y), np.int64)
    present, splits = np.zeros(len(y), np.int64), np.zeros((len(sizes), 3))
    tested, thresholds, first_child = [LEAF], [0.0], [0]
    stack = [(0, 0, np.arange(len(y)), weights)]
    while stack:
        node, depth, rows, weights = stack.pop()
        counts = tally_of(y, rows, weights, classes)
        total = total_of(counts)
        if depth >= max_depth or total < 2 * least - TINY or errors_of(counts) < TINY:
            continue
        for column in range(len(sizes)):
            found, known = 0, np.zeros(classes)
            for i in range(len(rows)):
                rank = ranks[column, rows[i]]
                if rank >= 0:
                    present[found] = rank
                    found += 1 - seen[rank]
                    seen[rank] = 1
                    histogram[rank, y[rows[i]]] += weights[i]
                    known[y[rows[i]]] += weights[i]
            if sizes[column]:
                split = _nominal_split(histogram, present[:found], known, total, least)
            else:
                values = distinct[starts[column] : starts[column + 1]]
                sort_ranks(present[:found], seen[: len(values)])
                split = _numeric_split(histogram, present[:found], known, total, least, values)
            splits[column, 0], splits[column, 1], splits[column, 2] = split
            for rank in present[:found]:
                seen[rank] = 0
                for k in range(classes):
                    histogram[rank, k] = 0
        best = _choose(splits, in_mean, by_ratio)
        if best != LEAF:
            tested[node], thresholds[node], first_child[node] = best, splits[best, 2], len(tested)
            for part_rows, part_weights in split_rows(columns[best], sizes[best], splits[best, 2], rows, weights):
                stack.append((len(tested), depth + 1, part_rows, part_weights))
                tested.append(LEAF)
                thresholds.append(0.0)
                first_child.append(0)
    return np.array(tested), np.array(thresholds), np.array(first_child)
