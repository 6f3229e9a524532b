"""Compiled growing, pruning and reading of multiway trees whose rows carry weights.

A tree is three arrays with an entry for each node: the column tested (LEAF if none), the threshold of a numeric test,
and the first child, whose siblings follow it. `columns` holds a row for each predictor. Explicit stacks stand in for
recursion, which numba can't cache.
"""

import math

import numpy as np

from analytics.models.learners.compiling import kernel

LEAF = -1
TINY = 1e-6
CLOSEST_VALUES = 1e-5
CONFIDENCE, Z = 0.25, 0.6744897501960817
PRUNING_SLACK = 0.1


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
def _total(counts: np.ndarray) -> float:
    total = 0.0
    for count in counts:
        total += count
    return total


@kernel
def _errors(counts: np.ndarray) -> float:
    most = 0.0
    for count in counts:
        most = max(most, count)
    return _total(counts) - most


@kernel
def _tally(y: np.ndarray, rows: np.ndarray, weights: np.ndarray, classes: int) -> np.ndarray:
    counts = np.zeros(classes)
    for i in range(len(rows)):
        counts[y[rows[i]]] += weights[i]
    return counts


@kernel
def _branch(value: float, size: int, threshold: float) -> int:
    return int(value) if size else int(value > threshold)


@kernel
def _split(column: np.ndarray, size: int, threshold: float, rows: np.ndarray, weights: np.ndarray) -> list:
    """The rows and weights of each branch. A row that lacks the value enters all of them, in their known shares."""
    branches = size or 2
    known, filled, missing = np.zeros(branches), np.zeros(branches, np.int64), 0
    for i in range(len(rows)):
        if math.isnan(column[rows[i]]):
            missing += 1
        else:
            branch = _branch(column[rows[i]], size, threshold)
            known[branch] += weights[i]
            filled[branch] += 1
    total = _total(known)
    parts = []
    for branch in range(branches):
        known[branch] = known[branch] / total if total > TINY else 1 / branches
        length = filled[branch] + (missing if known[branch] > 0 else 0)
        parts.append((np.zeros(length, np.int64), np.zeros(length)))
        filled[branch] = 0
    for i in range(len(rows)):
        lacking = math.isnan(column[rows[i]])
        only = 0 if lacking else _branch(column[rows[i]], size, threshold)
        for branch in range(only, branches if lacking else only + 1):
            if not lacking or known[branch] > 0:
                part_rows, part_weights = parts[branch]
                part_rows[filled[branch]] = rows[i]
                part_weights[filled[branch]] = weights[i] * known[branch] if lacking else weights[i]
                filled[branch] += 1
    return parts


@kernel
def _nominal_split(
    histogram: np.ndarray, present: np.ndarray, known: np.ndarray, total: float, least: float
) -> tuple[float, float, float]:
    """The gain (−1 if the split is not allowed), the split information and no threshold."""
    after, spread, large = 0.0, _xlogx(total) - _xlogx(total - _total(known)), 0
    for rank in present:
        weight = _total(histogram[rank])
        after += _information(histogram[rank])
        spread -= _xlogx(weight)
        large += weight > least - TINY
    return (max(_information(known) - after, 0.0) / total if large > 1 else -1.0), spread / total, 0.0


@kernel
def _numeric_split(
    histogram: np.ndarray, present: np.ndarray, known: np.ndarray, total: float, least: float, distinct: np.ndarray
) -> tuple[float, float, float]:
    """The best cut's gain less the cost of choosing it (−1 if none is left), its split information and threshold."""
    weight, before = _total(known), _information(known)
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
        counts = _tally(y, rows, weights, classes)
        total = _total(counts)
        if depth >= max_depth or total < 2 * least - TINY or _errors(counts) < TINY:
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
            for part_rows, part_weights in _split(columns[best], sizes[best], splits[best, 2], rows, weights):
                stack.append((len(tested), depth + 1, part_rows, part_weights))
                tested.append(LEAF)
                thresholds.append(0.0)
                first_child.append(0)
    return np.array(tested), np.array(thresholds), np.array(first_child)


@kernel
def count(tree: tuple, top: int, data: tuple, rows: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> float:
    """Sends rows down from `top`, writing each node's class weights. Returns the leaves' estimated errors."""
    (tested, thresholds, first_child), (columns, sizes, y) = tree, data
    estimate = 0.0
    stack = [(top, rows, weights)]
    while stack:
        node, rows, weights = stack.pop()
        tally, column = _tally(y, rows, weights, counts.shape[1]), tested[node]
        for k in range(len(tally)):
            counts[node, k] = tally[k]
        if column == LEAF:
            estimate += _estimated_errors(tally)
            continue
        for branch, part in enumerate(_split(columns[column], sizes[column], thresholds[node], rows, weights)):
            stack.append((first_child[node] + branch, part[0], part[1]))
    return estimate


@kernel
def added_errors(n: float, errors: float) -> float:
    """What C4.5 adds to a leaf's training errors, to reach the upper confidence limit of their number."""
    whole = max(errors, 1.0)
    rate = (whole + 0.5) / n
    if rate >= 1:
        added = max(n - whole, 0.0)
    else:
        limit = rate + Z * Z / (2 * n) + Z * math.sqrt((rate - rate * rate) / n + Z * Z / (4 * n * n))
        added = n * limit / (1 + Z * Z / n) - whole
    if errors >= 1:
        return added
    faultless = n * (1 - CONFIDENCE ** (1 / n))
    return faultless + errors * (added - faultless)


@kernel
def _estimated_errors(counts: np.ndarray) -> float:
    total, errors = _total(counts), _errors(counts)
    return errors + added_errors(total, errors) if total > TINY else 0.0


@kernel
def prune(tree: tuple, data: tuple, weights: np.ndarray, counts: np.ndarray) -> None:
    """Collapses subtrees that mend no training error, then prunes from the leaves up, with subtree raising."""
    (tested, thresholds, first_child), (columns, sizes, y) = tree, data
    cost, trial = np.zeros(len(tested)), np.zeros(counts.shape)
    for node in range(len(tested) - 1, -1, -1):
        cost[node] = _errors(counts[node])
        if tested[node] != LEAF:
            below = _total(cost[first_child[node] : first_child[node] + (sizes[tested[node]] or 2)])
            if below >= cost[node] - 0.001:
                tested[node] = LEAF
            cost[node] = below
    stack = [(0, 0, np.arange(len(y)), weights)]
    while stack:
        node, children_done, rows, weights = stack.pop()
        column, first = tested[node], first_child[node]
        cost[node] = _estimated_errors(counts[node])
        if column == LEAF:
            continue
        if not children_done:
            stack.append((node, 1, rows, weights))
            for branch, part in enumerate(_split(columns[column], sizes[column], thresholds[node], rows, weights)):
                stack.append((first + branch, 0, part[0], part[1]))
            continue
        heaviest, as_tree = first, 0.0
        for child in range(first, first + (sizes[column] or 2)):
            as_tree += cost[child]
            if _total(counts[child]) > _total(counts[heaviest]) - TINY:
                heaviest = child
        raised = count(tree, heaviest, data, rows, weights, trial)
        if cost[node] < min(as_tree, raised) + PRUNING_SLACK + TINY:
            tested[node] = LEAF
        elif raised < as_tree + PRUNING_SLACK + TINY:
            tested[node], thresholds[node] = tested[heaviest], thresholds[heaviest]
            first_child[node] = first_child[heaviest]
            count(tree, node, data, rows, weights, counts)
            stack.append((node, 0, rows, weights))
        else:
            cost[node] = as_tree


@kernel
def class_shares(tree: tuple, counts: np.ndarray, sizes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A row that lacks a tested value gets the branches' weighted mean; an empty branch answers as its parent."""
    tested, thresholds, first_child = tree
    shares = np.zeros((len(values), counts.shape[1]))
    stack = [(0, 1.0)][:0]
    for row in range(len(values)):
        stack.append((0, 1.0))
        while stack:
            node, weight = stack.pop()
            column, first, total = tested[node], first_child[node], _total(counts[node])
            if column != LEAF:
                if math.isnan(values[row, column]):
                    for child in range(first, first + (sizes[column] or 2)):
                        if _total(counts[child]) > 0:
                            stack.append((child, weight * _total(counts[child]) / total))
                    continue
                child = first + _branch(values[row, column], sizes[column], thresholds[node])
                if _total(counts[child]) > 0:
                    stack.append((child, weight))
                    continue
            for k in range(counts.shape[1]):
                shares[row, k] += weight * counts[node, k] / total
    return shares
