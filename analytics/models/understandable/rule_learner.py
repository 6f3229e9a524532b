"""What the learners of short rules share: a search that offers lists of many lengths, and the choice of one."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from analytics.core import Rule
from analytics.models.folds import assign_folds
from analytics.models.learner import Learner
from analytics.models.table import Table, Target
from analytics.models.understandable.blurring import blurred
from analytics.models.understandable.clauses import (
    Clause,
    Clauses,
    as_condition,
    deciding,
    fewest_right,
    length,
    mistakes,
    total_error,
)
from analytics.models.understandable.sample import Box, Sample, at_most, cuts_of, levels_of, weights_of_classes
from analytics.models.understandable.settings import FEWEST_RIGHT, MOST_CONDITIONS, MOST_ROWS
from analytics.models.understandable.sizing import PRICES, best_at_each_price, best_price
from analytics.models.understandable.tuning import TIE
from analytics.study import AllOf, Condition


class RuleLearner(Learner):
    """Predicts by its rules and nothing else. A rule does not hold on an unknown value unless it says so.

    With `max_conditions` it keeps the most accurate list found of at most that length; without, inner
    cross-validation sets the limit. `balanced` weighs the classes equally. A patient's scores are the weighted shares
    of the classes among the training patients whom the same rule decides.
    """

    inner_folds: ClassVar[int] = 5

    def __init__(self, *, max_conditions: int | None = None, balanced: bool = False, random_state: int = 0) -> None:
        self.max_conditions = max_conditions
        self.balanced = balanced
        self.random_state = random_state

    @abstractmethod
    def _search(self, sample: Sample, rng: np.random.Generator) -> Iterator[Clauses]:
        """Lists of rules, short and long, each ending in “else the usual class”."""

    def rules(self) -> list[Rule]:
        return [
            Rule(self.condition(box), str(self.classes_[outcome]), int(counts.sum()), int(counts[outcome]))
            for (box, outcome), counts in zip(self.clauses, self.counts_, strict=True)
        ]

    def condition(self, box: Box) -> Condition:
        parts = (
            as_condition(self.names_[at], passes, self.cuts_[at], self.categories_[at]) for at, passes in box.items()
        )
        return AllOf.of(*parts)

    @property
    def clauses(self) -> Clauses:
        return self.clauses_within(self.limit_)

    def clauses_within(self, limit: int) -> Clauses:
        """The list that this limit would have given, without searching again."""
        at = max(at for at, boxes in enumerate(self.boxes_) if sum(map(len, boxes)) <= limit)
        return [
            Clause({column: np.frombuffer(bytes.fromhex(passes), bool) for column, passes in box.items()}, outcome)
            for box, outcome in zip(self.boxes_[at], self.outcomes_[at], strict=True)
        ]

    def levels(self, values: np.ndarray) -> np.ndarray:
        return levels_of(values, self.cuts_)

    def sample(self, table: Table, target: Target) -> Sample:
        return Sample.of(table, target, self.cuts_, self.class_weights_)

    def _fit(self, table: Table, target: Target) -> None:
        rng = np.random.default_rng(self.random_state)
        rows = at_most(MOST_ROWS, target, rng)
        searched = table.take(rows), target.take(rows)
        self.cuts_, self.class_weights_ = cuts_of(searched[0]), weights_of_classes(target, self.balanced)
        sample = self.sample(*searched)
        noisy = blurred(sample, searched[0], self.cuts_, rng)
        self._keep(shortlist := self._shortlist(noisy))
        if self.max_conditions is None:
            price = best_price(self._held_out_errors(sample, noisy, searched[1]), balanced=self.balanced)
            self.limit_ = length(best_at_each_price(shortlist, noisy)[price])
        else:
            self.limit_ = self.max_conditions
        self.counts_ = np.zeros((len(self.clauses), len(target.classes)))
        np.add.at(self.counts_, (deciding(self.clauses, self.levels(table.values)), target.values), 1)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        clauses, weighed = self.clauses, self.counts_ * self.class_weights_
        # One more patient of its own class keeps a rule's outcome on top, even where it decided nobody in training.
        weighed[np.arange(len(clauses)), [each.outcome for each in clauses]] = weighed.max(axis=1) + 1
        return (weighed / weighed.sum(axis=1, keepdims=True))[deciding(clauses, self.levels(values))]

    def _shortlist(self, sample: Sample) -> list[Clauses]:
        """From the shortest up, each list that makes fewer training errors than all shorter ones."""
        found = [[Clause({}, sample.usual)], *self._search(sample, np.random.default_rng(self.random_state))]
        scored = [(length(each), total_error(each, sample), len(each), each) for each in found]
        shortlist, fewest, floor = [], np.inf, FEWEST_RIGHT if self.balanced else 0
        for conditions, errors, _, clauses in sorted(scored, key=lambda each: each[:3]):
            if errors < fewest - TIE and conditions <= MOST_CONDITIONS and fewest_right(clauses, sample) >= floor:
                shortlist.append(clauses)
                fewest = errors
        return shortlist

    def _held_out_errors(self, sample: Sample, noisy: Sample, target: Target) -> np.ndarray:
        """For each price of a condition and each patient, by inner cross-validation."""
        fold = assign_folds(target, self.inner_folds, self.random_state)
        errors = np.zeros((len(PRICES), len(sample)))
        for each in range(self.inner_folds if fold.max() + 1 == self.inner_folds else 0):
            training, held_out = noisy.take(np.tile(fold != each, noisy.copies)), sample.take(fold == each)
            lists = best_at_each_price(self._shortlist(training), training)
            errors[:, fold == each] = [mistakes(clauses, held_out) for clauses in lists]
        return errors

    def _keep(self, shortlist: list[Clauses]) -> None:
        """With each condition's levels as text, because hundreds of tiny arrays are slow to store."""
        self.outcomes_ = [[int(clause.outcome) for clause in clauses] for clauses in shortlist]
        self.boxes_ = [
            [{int(column): passes.tobytes().hex() for column, passes in box.items()} for box, _ in clauses]
            for clauses in shortlist
        ]
