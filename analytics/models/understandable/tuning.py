"""Coordinate search over the conditions of rules: drop those that earn nothing, and move the bounds of the rest.

A row's *gain* is what is won if a clause decides it, over what the clauses below would make of it. A change is made
only if it gains more than a *price*, so that one stray patient does not move a rule.
"""

from collections.abc import Iterator

import numpy as np

from analytics.models.understandable.clauses import Box, Clause, Clauses, inside, length, mistakes, outcomes
from analytics.models.understandable.sample import MISSING, Sample

TIE = 1e-9
MOST_SWEEPS = 5
ANY_GAIN = 0.5
"""A price that one patient outweighs."""


def accuracy_payoff(sample: Sample) -> np.ndarray:
    """What each outcome (column) is worth for a patient of each class (row)."""
    return np.diag(sample.class_weights)


def spread(errors: np.ndarray) -> float:
    """The standard deviation of the sum of these weighted errors, taken as a Poisson count."""
    return float(np.sqrt(errors @ errors))


def chance(errors: np.ndarray, copies: int = 1) -> float:
    """The price of a condition while these errors remain. It is at least one patient."""
    return max(spread(errors) * np.sqrt(copies) / 4, 1.0)


def gains(clauses: Clauses, position: int, sample: Sample, payoff: np.ndarray) -> np.ndarray:
    """Each row's gain from the clause at this position. It is 0 where an earlier clause decides."""
    below = outcomes(clauses[position + 1 :], sample.levels)
    gain = payoff[sample.labels, clauses[position].outcome] - payoff[sample.labels, below]
    for earlier in clauses[:position]:
        gain[inside(earlier.box, sample.levels)] = 0
    return gain


def tuned(clauses: Clauses, sample: Sample, payoff: np.ndarray, price: float, *, move: bool = True) -> Clauses:
    """The clauses after each has been tuned in turn, the last first, until none changes or earns nothing."""
    clauses = list(clauses)
    for _ in range(MOST_SWEEPS):
        settled = True
        for position in reversed(range(len(clauses) - 1)):
            box, outcome = clauses[position]
            gain = gains(clauses, position, sample, payoff)
            better = pruned(moved(box, sample, gain, price) if move else box, sample, gain, price)
            if gain @ inside(better, sample.levels) <= price * len(better) + TIE:
                del clauses[position]
                settled = False
            elif better is not box:
                clauses[position:] = [Clause(better, outcome), *(clauses[position + 1 :] if better else [])]
                settled = False
        if settled:
            break
    return clauses


def shortened(clauses: Clauses, sample: Sample, *, move: bool) -> Iterator[Clauses]:
    """Ever shorter lists: each loses the rule or the condition that is missed least, and is then tuned."""
    while length(clauses) > 1:
        clauses = min(_with_one_less(clauses), key=lambda each: mistakes(each, sample).sum())
        clauses = tuned(clauses, sample, accuracy_payoff(sample), ANY_GAIN, move=move)
        yield clauses


def _with_one_less(clauses: Clauses) -> Iterator[Clauses]:
    for at, (box, label) in enumerate(clauses[:-1]):
        yield clauses[:at] + clauses[at + 1 :]
        if len(box) > 1:
            yield from ([*clauses[:at], Clause(without(box, column), label), *clauses[at + 1 :]] for column in box)


def pruned(box: Box, sample: Sample, gain: np.ndarray, price: float) -> Box:
    """The box without the conditions, and the “or unknown”s, that gain no more than the price. Itself if none."""
    while box:
        fails = np.array([~passes.take(sample.levels[column]) for column, passes in box.items()])
        failures = fails.sum(axis=0)
        worth = -(fails @ (gain * (failures == 1)))
        if worth.min() > price + TIE:
            break
        box = without(box, list(box)[worth.argmin()])
    for column, passes in box.items():
        if passes[MISSING] and gain @ (inside(box, sample.levels) & (sample.levels[column] == MISSING)) <= price + TIE:
            box = box | {column: np.append(False, passes[1:])}
    return box


def moved(box: Box, sample: Sample, gain: np.ndarray, price: float) -> Box:
    """The box with each condition in turn at its best, given the others. Itself if none moves."""
    for column in box:
        rest = gain * inside(without(box, column), sample.levels)
        by_level = np.bincount(sample.levels[column], rest, sample.sizes[column])
        passes = best_levels(by_level, sample.ordered[column], price, box[column])
        if by_level @ passes > by_level @ box[column] + price + TIE:
            box = box | {column: passes}
    return box


def without(box: Box, column: int) -> Box:
    return {other: passes for other, passes in box.items() if other != column}


def best_levels(gain: np.ndarray, ordered: bool, price: float, current: np.ndarray) -> np.ndarray:
    """The levels to pass: an interval if they are ordered, else a set in which only clear gains change anything."""
    passes = np.where(np.abs(gain) > price + TIE, gain > 0, current)
    if ordered:
        start, stop = _best_interval(gain[1:], price)
        passes[1:] = False
        passes[1 + start : 1 + stop] = True
    return passes


def central_best(scores: np.ndarray) -> int:
    """The middle one of the highest scores, so that a bound lies midway across a gap in the data."""
    best = np.flatnonzero(scores >= scores.max() - TIE)
    return int(best[(len(best) - 1) // 2])


def _best_interval(gain: np.ndarray, price: float) -> tuple[int, int]:
    """A second bound has to pay the price too."""
    total = np.append(0, gain.cumsum())
    stop = central_best(total - np.minimum.accumulate(total))
    start = central_best(-total[: stop + 1])
    choices = [(0, central_best(total), 0.0), (central_best(-total), len(gain), 0.0), (start, stop, price + TIE)]
    return max(choices, key=lambda each: total[each[1]] - total[each[0]] - each[2])[:2]
