"""The exact chance that each of a list of ordered rules decides, when measurements are uncertain.

Rules that overlap or share a variable are not independent. So the region that each rule decides is first cut into
disjoint boxes: within a box the variables' chances multiply, and across boxes they add.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from analytics.core import Rule
from analytics.explain.axis import Axis
from analytics.study import AllOf, Condition

MOST_BOXES = 3_000
Box = dict[int, frozenset[int]]
"""For each column that it tests, the cells that pass."""


class RuleList:
    """Takes rows coded as in a learner's table. Each part of a rule's conjunction must test one variable."""

    def __init__(self, rules: Sequence[Rule], names: list[str], categories: list[list[str]]) -> None:
        self.rules = list(rules)
        self.tests = [_by_column(rule.condition, names) for rule in rules]
        distinct: dict[int, set[Condition]] = {}
        for tests in self.tests:
            for column, test in tests.items():
                distinct.setdefault(column, set()).add(test)
        self.axes = {column: Axis(names[column], categories[column], tests) for column, tests in distinct.items()}
        self.passing = {test: self.axes[column].passing(test) for column, tests in distinct.items() for test in tests}

    def holding(self, row: np.ndarray) -> list[dict[int, bool]]:
        """For each rule, whether each of its tests holds for the row as recorded."""
        cells = {column: axis.cells(row[column]) for column, axis in self.axes.items()}
        return [{at: bool(self.passing[test][cells[at]]) for at, test in tests.items()} for tests in self.tests]

    @property
    def has_closed_form(self) -> bool:
        return len(self._boxes) <= MOST_BOXES

    def chances(self, rows: np.ndarray, spreads: np.ndarray, usual: Sequence[np.ndarray]) -> np.ndarray:
        """A column for each rule. `spreads` has the shape of `rows`; `usual` holds each column's known values."""
        inside = np.ones((len(rows), len(self._boxes)))
        for column, axis in self.axes.items():
            inside *= axis.chances(rows[:, column], spreads[:, column], usual[column]) @ self._masks[column]
        decides = np.zeros((len(self.rules), len(rows)))
        np.add.at(decides, [rule for rule, _ in self._boxes], inside.T)
        return decides.T.clip(0, 1)

    @cached_property
    def _boxes(self) -> list[tuple[int, Box]]:
        whole = [
            {column: frozenset(np.flatnonzero(self.passing[test]).tolist()) for column, test in tests.items()}
            for tests in self.tests
        ]
        pieces = ((at, piece) for at, box in enumerate(whole) for piece in self._outside(box, whole[:at]))
        return list(islice(pieces, MOST_BOXES + 1))

    def _outside(self, box: Box, others: list[Box]) -> Iterator[Box]:
        """What is left of the box, in disjoint pieces, once the others are taken away."""
        waiting = [(box, others)]
        while waiting:
            box, others = waiting.pop()
            others = [other for other in others if _overlap(box, other)]
            if not others:
                yield box
                continue
            for column, taken in others[0].items():
                cells = box.get(column, frozenset(range(self.axes[column].size)))
                if cells - taken:
                    waiting.append((box | {column: cells - taken}, others[1:]))
                box = box | {column: cells & taken}

    @cached_property
    def _masks(self) -> dict[int, np.ndarray]:
        """For each column, which of its cells lie in each box."""
        masks = {column: np.ones((axis.size, len(self._boxes))) for column, axis in self.axes.items()}
        for position, (_, box) in enumerate(self._boxes):
            for column, cells in box.items():
                masks[column][:, position] = 0
                masks[column][list(cells), position] = 1
        return masks


def _overlap(one: Box, other: Box) -> bool:
    return not any(cells.isdisjoint(one.get(column, cells)) for column, cells in other.items())


def _by_column(condition: Condition, names: list[str]) -> dict[int, Condition]:
    tests: dict[int, Condition] = {}
    for part in condition.parts if isinstance(condition, AllOf) else (condition,):
        (name,) = part.variables
        column = names.index(name)
        tests[column] = tests[column] & part if column in tests else part
    return tests
