"""Compiled pessimistic pruning, as in C4.5. `data` is the columns, their sizes and the classes."""

import math

import numpy as np

from analytics.models.learners.compiling import kernel
from analytics.models.learners.tree_walking import LEAF, TINY, errors_of, split_rows, tally_of, total_of

CONFIDENCE, Z = 0.25, 0.6744897501960817
PRUNING_SLACK = 0.1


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
    total, errors = total_of(counts), errors_of(counts)
    return errors + added_errors(total, errors) if total > TINY else 0.0


@kernel
def count(tree: tuple, top: int, data: tuple, rows: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> float:
    """Sends rows down from `top`, writing each node's class weights. Returns the leaves' estimated errors."""
    (tested, thresholds, first_child), (columns, sizes, y) = tree, data
    estimate = 0.0
    stack = [(top, rows, weights)]
    while stack:
        node, rows, weights = stack.pop()
        tally, column = tally_of(y, rows, weights, counts.shape[1]), tested[node]
        for k in range(len(tally)):
            counts[node, k] = tally[k]
        if column == LEAF:
            estimate += _estimated_errors(tally)
            continue
        for branch, part in enumerate(split_rows(columns[column], sizes[column], thresholds[node], rows, weights)):
            stack.append((first_child[node] + branch, part[0], part[1]))
    return estimate


@kernel
def prune(tree: tuple, data: tuple, weights: np.ndarray, counts: np.ndarray) -> None:
    """Collapses subtrees that mend no training error, then prunes from the leaves up, with subtree raising."""
    (tested, thresholds, first_child), (columns, sizes, y) = tree, data
    cost, trial = np.zeros(len(tested)), np.zeros(counts.shape)
    for node in range(len(tested) - 1, -1, -1):
        cost[node] = errors_of(counts[node])
        if tested[node] != LEAF:
            below = total_of(cost[first_child[node] : first_child[node] + (sizes[tested[node]] or 2)])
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
            for branch, part in enumerate(split_rows(columns[column], sizes[column], thresholds[node], rows, weights)):
                stack.append((first + branch, 0, part[0], part[1]))
            continue
        heaviest, as_tree = first, 0.0
        for child in range(first, first + (sizes[column] or 2)):
            as_tree += cost[child]
            if total_of(counts[child]) > total_of(counts[heaviest]) - TINY:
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
