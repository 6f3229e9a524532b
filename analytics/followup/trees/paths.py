"""C4.5 trees, read as rules."""

from dataclasses import dataclass

import numpy as np

from analytics.followup.trees.contest import Contest
from analytics.models.learners.trees import C45
from analytics.models.table import Table, Target
from analytics.rules.attributes import Attribute
from analytics.study import AllOf, Between, Condition, OneOf


@dataclass(frozen=True)
class Grown:
    paths: list[tuple[Condition, Condition]]
    """Antecedent and consequent, for each leaf that holds a patient. A tree that never splits has none."""
    thresholds: list[tuple[str, str, float]]
    """The target, the variable and the value of each split at a raw number."""


def grow(contest: Contest, patients: np.ndarray, *, binned: bool, depth: int | None) -> Grown:
    """A tree for each target, on the patients marked true whose target is known."""
    table = _binned_table(contest.predictors) if binned else _raw_table(contest)
    bins = {each.name: each for each in contest.predictors} if binned else {}
    grown = Grown([], [])
    for target in contest.targets.values():
        rows = patients & (target.codes >= 0)
        classes = Target(target.codes[rows].astype(np.int64), list(range(len(target.categories))))
        for node in C45(max_depth=depth).fit(table.take(rows), classes).nodes() if rows.any() else ():
            if node.is_leaf and node.parent >= 0 and node.rule.covered:
                grown.paths.append((_unbinned(node.rule.condition, bins), target.categories[int(node.rule.outcome)]))
            if isinstance(node.branch, Between) and np.isfinite(node.branch.high):
                grown.thresholds.append((target.name, node.branch.variable, node.branch.high))
    return grown


def _raw_table(contest: Contest) -> Table:
    return Table.of(contest.study.patients[[each.name for each in contest.predictors]])


def _binned_table(predictors: list[Attribute]) -> Table:
    """Every column is nominal, and each category is named by its number."""
    codes = np.column_stack([each.codes for each in predictors])
    numbers = [[str(number) for number in range(len(each.categories))] for each in predictors]
    return Table(
        np.where(codes < 0, np.nan, codes), [each.name for each in predictors], numbers, [False] * len(numbers)
    )


def _unbinned(test: Condition, bins: dict[str, Attribute]) -> Condition:
    if isinstance(test, AllOf):
        return AllOf.of(*(_unbinned(part, bins) for part in test.parts))
    if isinstance(test, OneOf) and test.variable in bins:
        return bins[test.variable].categories[int(test.categories[0])]
    return test
