"""Compiled rule learning by incremental reduced-error pruning (IREP).

A test is (column, sign, value), and is false where the value is missing. `data` is the columns, their sizes, and their
ranks, distinct values and starts as `encoding.ranked` gives them.
"""

import math

import numpy as np

from analytics.models.learners.compiling import kernel
from analytics.models.learners.tree_growing import sort_ranks

EQUALS, AT_MOST, MORE_THAN = 0, 1, 2
FOLDS = 3
LEAST_COVER = 2


@kernel
def _passes(value: float, sign: int, bound: float) -> bool:
    return value == bound if sign == EQUALS else value <= bound if sign == AT_MOST else value > bound


@kernel
def _passing(columns: np.ndarray, test: tuple, rows: np.ndarray) -> np.ndarray:
    kept, n = np.empty_like(rows), 0
    for row in rows:
        kept[n] = row
        n += _passes(columns[test[0], row], test[1], test[2])
    return kept[:n]


@kernel
def _exceptions(y: np.ndarray, default: int, rows: np.ndarray) -> int:
    n = 0
    for row in rows:
        n += y[row] != default
    return n


@kernel
def _gain(hits: int, covered: int, log_precision: float) -> float:
    return hits * (math.log2(hits / covered) - log_precision) if hits else 0.0


@kernel
def _best_test(data: tuple, y: np.ndarray, default: int, rows: np.ndarray, scratch: np.ndarray) -> tuple:
    """The test with the highest gain; its column is −1 if none gains. `scratch` holds three rows of working space."""
    _, sizes, ranks, distinct, starts = data
    covered, hits, present = scratch[0], scratch[1], scratch[2]
    log_precision = math.log2(_exceptions(y, default, rows) / len(rows))
    least = min(max(0.05 * len(rows), LEAST_COVER), 25)
    best, best_gain = (-1, EQUALS, 0.0), 1e-9
    for column in range(len(sizes)):
        values = distinct[starts[column] : starts[column + 1]]
        found = known = known_hits = large = 0
        for row in rows:
            rank = ranks[column, row]
            if rank >= 0:
                present[found] = rank
                found += covered[rank] == 0
                covered[rank] += 1
                hits[rank] += y[row] != default
        for rank in present[:found]:
            known, known_hits, large = known + covered[rank], known_hits + hits[rank], large + (covered[rank] > 1)
        sort_ranks(present[:found], covered[: len(values)])
        below = below_hits = 0
        for i in range(found):
            rank = present[i]
            below, below_hits = below + covered[rank], below_hits + hits[rank]
            gain, test = 0.0, best
            if sizes[column] and large > 1:
                gain, test = _gain(hits[rank], covered[rank], log_precision), (column, EQUALS, values[rank])
            elif not sizes[column] and min(below, known - below) >= least:
                lower = _gain(below_hits, below, log_precision)
                upper = _gain(known_hits - below_hits, known - below, log_precision)
                middle = (values[rank] + values[present[i + 1]]) / 2
                gain, test = max(lower, upper), (column, AT_MOST if lower >= upper else MORE_THAN, middle)
            if gain > best_gain:
                best, best_gain = test, gain
            covered[rank] = hits[rank] = 0
    return best


@kernel
def _deal(y: np.ndarray, default: int, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A random two thirds of the exceptions and of the others to grow on, and the rest to prune on."""
    for i in range(1, len(rows)):
        j = int(np.random.random() * (i + 1))
        rows[i], rows[j] = rows[j], rows[i]
    growing, pruning = np.empty_like(rows), np.empty_like(rows)
    grown = pruned = 0
    for is_default in range(2):
        for row in rows:
            if (y[row] == default) == is_default:
                growing[grown] = pruning[pruned] = row
                to_prune = (grown + pruned) % FOLDS == FOLDS - 1
                grown, pruned = grown + 1 - to_prune, pruned + to_prune
    return growing[:grown], pruning[:pruned]


@kernel
def _learn_rule(data: tuple, y: np.ndarray, default: int, rows: np.ndarray, scratch: np.ndarray) -> tuple[list, float]:
    """The tests of one rule for “any class but the default”, and its precision on the pruning rows."""
    growing, pruning = _deal(y, default, rows)
    tests, precisions = [(0, 0, 0.0)][:0], [_exceptions(y, default, pruning) / len(pruning)]
    while _exceptions(y, default, growing) < len(growing):
        test = _best_test(data, y, default, growing, scratch)
        if test[0] < 0:
            break
        growing, pruning = _passing(data[0], test, growing), _passing(data[0], test, pruning)
        tests.append(test)
        precisions.append(_exceptions(y, default, pruning) / max(len(pruning), 1))
    while tests and precisions[-2] > precisions[-1]:
        tests.pop()
        precisions.pop()
    return tests, precisions[-1]


@kernel
def learn_exceptions(data: tuple, y: np.ndarray, default: int, rows: np.ndarray, seed: int) -> tuple[list, float]:
    """(rule, column, sign, value) for each test of each rule, and how many rows the list should get right."""
    np.random.seed(seed)
    scratch, taken = np.zeros((3, len(y) + 1), np.int64), np.zeros(len(y), np.int64)
    found, rule, right, rows = [(0, 0, 0, 0.0)][:0], 0, 0.0, rows.copy()
    while _exceptions(y, default, rows) >= FOLDS:
        tests, precision = _learn_rule(data, y, default, rows, scratch)
        if not tests or precision < 0.5:
            break
        covered = rows
        for test in tests:
            covered = _passing(data[0], test, covered)
            found.append((rule, test[0], test[1], test[2]))
        for row in covered:
            taken[row] = 1
        left = 0
        for row in rows:
            rows[left] = row
            left += int(not taken[row])
        rows, rule, right = rows[:left], rule + 1, right + precision * len(covered)
    return found, right + len(rows) - _exceptions(y, default, rows)


@kernel
def first_match(tests: np.ndarray, ends: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each row, the first rule whose tests all pass. Rule r's tests end before `ends[r]`; the last has none."""
    matched = np.zeros(len(values), np.int64)
    for row in range(len(values)):
        rule = i = 0
        while i < ends[rule]:
            if _passes(values[row, int(tests[i, 0])], int(tests[i, 1]), tests[i, 2]):
                i += 1
            else:
                i, rule = ends[rule], rule + 1
        matched[row] = rule
    return matched
