"""Compiled loops that send weighted rows down a multiway tree.

A tree is three arrays with an entry for each node: the column tested (LEAF if none), the threshold of a numeric test,
and the first child, whose siblings follow it. `columns` holds a row for each predictor. Explicit stacks stand in for
recursion, which numba can't cache.
"""

import math

import numpy as np

from analytics.models.learners.compiling import kernel

LEAF = -1
TINY = 1e-6


@kernel
def total_of(counts: np.ndarray) -> float:
    total = 0.0
    for count in counts:
        total += count
    return total


@kernel
def errors_of(counts: np.ndarray) -> float:
    most = 0.0
    for count in counts:
        most = max(most, count)
    return total_of(counts) - most


@kernel
def tally_of(y: np.ndarray, rows: np.ndarray, weights: np.ndarray, classes: int) -> np.ndarray:
    counts = np.zeros(classes)
    for i in range(len(rows)):
        counts[y[rows[i]]] += weights[i]
    return counts


@kernel
def _branch(value: float, size: int, threshold: float) -> int:
    return int(value) if size else int(value > threshold)


@kernel
def split_rows(column: np.ndarray, size: int, threshold: float, rows: np.ndarray, weights: np.ndarray) -> list:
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
    total = total_of(known)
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
def class_shares(tree: tuple, counts: np.ndarray, sizes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A row that lacks a tested value gets the branches' weighted mean; an empty branch answers as its parent."""
    tested, thresholds, first_child = tree
    shares = np.zeros((len(values), counts.shape[1]))
    stack = [(0, 1.0)][:0]
    for row in range(len(values)):
        stack.append((0, 1.0))
        while stack:
            node, weight = stack.pop()
            column, first, total = tested[node], first_child[node], total_of(counts[node])
            if column != LEAF:
                if math.isnan(values[row, column]):
                    for child in range(first, first + (sizes[column] or 2)):
                        if total_of(counts[child]) > 0:
                            stack.append((child, weight * total_of(counts[child]) / total))
                    continue
                child = first + _branch(values[row, column], sizes[column], thresholds[node])
                if total_of(counts[child]) > 0:
                    stack.append((child, weight))
                    continue
            for k in range(counts.shape[1]):
                shares[row, k] += weight * counts[node, k] / total
    return shares
