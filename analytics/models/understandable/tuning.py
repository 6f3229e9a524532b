"""Coordinate search over the conditions of rules: drop those that earn nothing, and move the bounds of the rest.

A change is made only if it gains more than a *price*, so that one stray patient does not move a rule.
"""

from collections.abc import Iterator

import numpy as np

from analytics.models.understandable.clauses import Clause, Clauses, length, total_error
from analytics.models.understandable.gain import Gain
from analytics.models.understandable.sample import MISSING, Box, Sample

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


def tuned(clauses: Clauses, sample: Sample, payoff: np.ndarray, price: float, *, move: bool = True) -> Clauses:
    """The clauses after each has been tuned in turn, the last first, until none changes or earns nothing."""
    clauses = list(clauses)
    for _ in range(MOST_SWEEPS):
        settled = True
        for position in reversed(range(len(clauses) - 1)):
            box, outcome = clauses[position]
            gain = Gain.at(clauses, position, sample, payoff)
            better = pruned(moved(box, gain, price) if move else box, gain, price)
            if gain.of(better) <= price * len(better) + TIE:
                del clauses[position]
                settled = False
            elif better is not box:
                clauses[position:] = [Clause(better, outcome), *(clauses[position + 1 :] if better else [])]
                settled = False
        if settled:
            break
    return clauses


def shortened(clauses: Clauses, sample: Sample) -> Iterator[Clauses]:
    """Ever shorter lists: each loses the rule or the condition that is missed least, and is then tuned."""
    while length(clauses) > 1:
        clauses = min(_with_one_less(clauses), key=lambda each: total_error(each, sample))
        clauses = tuned(clauses, sample, accuracy_payoff(sample), ANY_GAIN)
        yield clauses


def _with_one_less(clauses: Clauses) -> Iterator[Clauses]:
    for at, (box, label) in enumerate(clauses[:-1]):
        yield clauses[:at] + clauses[at + 1 :]
        if len(box) > 1:
            yield from ([*clauses[:at], Clause(without(box, column), label), *clauses[at + 1 :]] for column in box)


def pruned(box: Box, gain: Gain, price: float) -> Box:
    """The box without the conditions, and the “or unknown”s, that gain no more than the price. Itself if none."""
    while box:
        wider = max((without(box, column) for column in box), key=gain.of)
        if gain.of(box) - gain.of(wider) > price + TIE:
            break
        box = wider
    for column, passes in box.items():
        if passes[MISSING]:
            known = box | {column: np.append(False, passes[1:])}
            box = known if gain.of(box) - gain.of(known) <= price + TIE else box
    return box


def moved(box: Box, gain: Gain, price: float) -> Box:
    """The box with each condition in turn at its best, given the others. Itself if none moves."""
    for column in box:
        by_level = gain.by_level(without(box, column), column)
        passes = best_levels(by_level, gain.sample.ordered[column], price, box[column])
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
