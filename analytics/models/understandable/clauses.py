"""Ordered rules over levels: how they decide, how long they are, and how they read as conditions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from analytics.models.understandable.sample import MISSING, Bits, Box, Sample
from analytics.study import AnyOf, Between, Condition, Known, OneOf


class Clause(NamedTuple):
    box: Box
    outcome: int


Clauses = list[Clause]
"""The first that holds decides. The last has an empty box, and so always holds."""


def inside(box: Box, levels: np.ndarray) -> np.ndarray:
    rows = np.ones(levels.shape[1], dtype=bool)
    for column, passes in box.items():
        rows &= passes.take(levels[column])
    return rows


def deciding(clauses: Clauses, levels: np.ndarray) -> np.ndarray:
    """For each row, the position of the first clause that holds."""
    return np.argmax([inside(clause.box, levels) for clause in clauses], axis=0)


def outcomes(clauses: Clauses, levels: np.ndarray) -> np.ndarray:
    return np.array([clause.outcome for clause in clauses])[deciding(clauses, levels)]


def mistakes(clauses: Clauses, sample: Sample) -> np.ndarray:
    """The weight of each row that the clauses get wrong, and 0 for the others."""
    return sample.weights * (outcomes(clauses, sample.levels) != sample.labels)


def decided(clauses: Clauses, sample: Sample) -> Iterator[tuple[Bits, int]]:
    """For each clause, the rows of the sample that no earlier one took, and its outcome."""
    left = sample.covered({})
    for box, outcome in clauses:
        rows = left & sample.covered(box)
        left ^= rows
        yield rows, outcome


def total_error(clauses: Clauses, sample: Sample) -> float:
    """The sum of the `mistakes`."""
    wrong = 0
    for rows, outcome in decided(clauses, sample):
        wrong |= rows ^ (rows & sample.members[outcome])
    return float(sample.class_weights @ [(wrong & members).bit_count() for members in sample.members])


def fewest_right(clauses: Clauses, sample: Sample) -> float:
    """How many real patients the weakest rule, “else” aside, decides rightly."""
    real = (1 << len(sample) // sample.copies) - 1
    right = (rows & sample.members[outcome] & real for rows, outcome in decided(clauses[:-1], sample))
    return min((rows.bit_count() for rows in right), default=np.inf)


def length(clauses: Clauses) -> int:
    """Conditions in all. A test of one variable is one condition, be it a bound, an interval or a set."""
    return sum(len(clause.box) for clause in clauses)


def as_condition(name: str, passes: np.ndarray, cuts: list[float], categories: list[str]) -> Condition:
    """What passes in one column. An unknown value passes only where the condition says so."""
    known = passes[1:]
    if known.all():
        return Known(name)
    parts = _categories(name, known, categories) if categories else _intervals(name, known, cuts)
    return AnyOf.of(*parts, *([~Known(name)] if passes[MISSING] else []))


def _categories(name: str, passes: np.ndarray, categories: list[str]) -> list[Condition]:
    chosen = tuple(category for category, passed in zip(categories, passes, strict=True) if passed)
    others = tuple(category for category in categories if category not in chosen)
    if len(others) <= 2 < len(chosen):
        return [~OneOf(name, others)]
    return [OneOf(name, chosen)] if chosen else []


def _intervals(name: str, passes: np.ndarray, cuts: list[float]) -> list[Condition]:
    bounds = [-np.inf, *cuts, np.inf]
    runs = np.flatnonzero(np.diff(passes, prepend=False, append=False)).reshape(-1, 2)
    return [Between(name, bounds[start], bounds[stop]) for start, stop in runs]
