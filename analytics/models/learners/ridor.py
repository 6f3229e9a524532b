"""Ripple-down rules: a default class, its exceptions, and their exceptions in turn."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from analytics.core import Rule
from analytics.models.learner import Learner
from analytics.models.learners import irep
from analytics.models.learners.encoding import ranked, shortened
from analytics.models.learners.paths import at_most, conjoin, more_than
from analytics.models.names import LABELS
from analytics.models.table import Table, Target
from analytics.study import Condition, OneOf

Test = tuple[int, int, float]
_COMPARE = {irep.EQUALS: np.equal, irep.AT_MOST: np.less_equal, irep.MORE_THAN: np.greater}


class Ridor(Learner):
    """Exceptions are learnt by IREP, and kept as one ordered list. A test on a missing value fails."""

    label = LABELS["ridor"]
    gives_probabilities = False

    def __init__(self, *, random_state: int = 0) -> None:
        self.random_state = random_state

    def _fit(self, table: Table, target: Target) -> None:
        columns = np.ascontiguousarray(table.values.T)
        data = (columns, table.sizes, *ranked(columns))
        rules = list(self._ripple(data, target.values, np.arange(len(table)), []))
        self.tests_ = np.array([test for tests, _ in rules for test in tests], dtype=float).reshape(-1, 3)
        self.tests_[:, 2] = shortened(self.tests_[:, 2], self.tests_[:, 0].astype(int), *data[3:])
        self.ends_ = np.cumsum([len(tests) for tests, _ in rules])
        self.outcomes_ = np.array([outcome for _, outcome in rules])
        matched = self._first_match(table.values)
        self.covered_ = np.bincount(matched, minlength=len(rules))
        self.correct_ = np.bincount(matched, self.outcomes_[matched] == target.values, len(rules))

    def _ripple(self, data: tuple, y: np.ndarray, rows: np.ndarray, path: list[Test]) -> Iterator[tuple[list, int]]:
        """The rules for these rows: each exception's own, and then the default."""
        default, exceptions = self._best_default(data, y, rows)
        others = rows[y[rows] != default]
        for _, numbered in groupby(exceptions, key=lambda test: test[0]):
            tests, covered = [test[1:] for test in numbered], others
            for column, sign, value in tests:
                covered = covered[_COMPARE[sign](data[0][column, covered], value)]
            yield from self._ripple(data, y, covered, path + tests)
        yield path, default

    def _best_default(self, data: tuple, y: np.ndarray, rows: np.ndarray) -> tuple[int, list]:
        counts = np.bincount(y[rows])
        best, best_right = (int(counts.argmax()), list[tuple]()), counts.max()
        candidates = np.flatnonzero(counts >= irep.FOLDS).tolist()
        for default in candidates if len(candidates) > 1 else ():
            exceptions, right = irep.learn_exceptions(data, y, default, rows, self.random_state)
            if right > best_right + 1e-9:
                best, best_right = (default, exceptions), right
        return best

    def _first_match(self, values: np.ndarray) -> np.ndarray:
        return irep.first_match(self.tests_, self.ends_, np.ascontiguousarray(values))

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return np.eye(len(self.classes_))[self.outcomes_[self._first_match(values)]]

    def rules(self) -> list[Rule]:
        """The first that holds decides, and the last holds for everyone."""
        parts = zip(np.split(self.tests_, self.ends_[:-1]), self.outcomes_, self.covered_, self.correct_, strict=True)
        return [
            Rule(conjoin(*map(self._condition, tests)), str(self.classes_[outcome]), float(covered), float(correct))
            for tests, outcome, covered, correct in parts
        ]

    def _condition(self, test: np.ndarray) -> Condition:
        column, sign, value = int(test[0]), test[1], test[2]
        if sign == irep.EQUALS:
            return OneOf(self.names_[column], (self.categories_[column][int(value)],))
        return (at_most if sign == irep.AT_MOST else more_than)(self.names_[column], value)
