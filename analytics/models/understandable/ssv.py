"""The tree of the separability of split value (Grąbczewski and Duch), grown by beam search and read as rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analytics.models.names import LABELS
from analytics.models.understandable.clauses import Clause, Clauses, length, total_error
from analytics.models.understandable.rule_learner import RuleLearner
from analytics.models.understandable.sample import MISSING, Box, Sample
from analytics.models.understandable.tuning import accuracy_payoff, central_best, shortened, tuned

BEAM = 4
SPLITS_TRIED = 4
MOST_LEAVES = 12


class SeparabilityTree(RuleLearner):
    label = LABELS["ssv"]

    def _search(self, sample: Sample, rng: np.random.Generator) -> Iterator[Clauses]:
        read: dict[frozenset[Leaf], Clauses] = {}
        for tree in grow(sample):
            leaves = [leaf for leaf in tree if leaf.outcome != sample.usual]
            if frozenset(leaves) not in read:
                read[frozenset(leaves)] = _as_rules(leaves, sample)
        yield from read.values()
        best = min(read.values(), key=lambda each: total_error(each, sample) + length(each), default=[])
        yield from shortened(best, sample)


def separability(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Twice the pairs of different classes that a split separates, less the patients it cuts off from their class.

    The first axis runs over the classes.
    """
    return 2 * (left * (right.sum(axis=0) - right)).sum(axis=0) - np.minimum(left, right).sum(axis=0)


@dataclass(eq=False)
class Leaf:
    sample: Sample
    rows: np.ndarray
    box: Box

    @cached_property
    def weights(self) -> np.ndarray:
        classes = self.sample.class_weights
        return np.bincount(self.sample.labels[self.rows], minlength=len(classes)) * classes

    @property
    def outcome(self) -> int:
        usual = self.sample.usual
        return usual if self.weights[usual] == self.weights.max() else int(self.weights.argmax())

    @cached_property
    def impurity(self) -> float:
        return self.weights.sum() - self.weights @ self.weights / self.weights.sum()

    @cached_property
    def splits(self) -> list[tuple[Leaf, Leaf]]:
        """The best split of each of the columns that separate best."""
        if np.count_nonzero(self.weights) < 2:
            return []
        splits = best_splits(self.sample, self.rows, SPLITS_TRIED)
        return [(self._child(column, left), self._child(column, ~left)) for column, left, _ in splits]

    def _child(self, column: int, passes: np.ndarray) -> Leaf:
        rows = self.rows[passes.take(self.sample.levels[column, self.rows])]
        return Leaf(self.sample, rows, self.box | {column: passes & self.box.get(column, True)})


def grow(sample: Sample) -> Iterator[tuple[Leaf, ...]]:
    """The purest few trees with two leaves, then with three, and so on."""
    beam: list[tuple[Leaf, ...]] = [(Leaf(sample, np.arange(len(sample)), {}),)]
    for _ in range(max(MOST_LEAVES, len(sample.class_weights)) - 1):
        larger = [
            (*tree[:at], *halves, *tree[at + 1 :])
            for tree in beam
            for at, leaf in enumerate(tree)
            for halves in leaf.splits
        ]
        # Equal purity marks the same partition reached in another order, which would only crowd the beam.
        by_impurity = {round(sum(leaf.impurity for leaf in tree), 6): tree for tree in reversed(larger)}
        beam = [by_impurity[impurity] for impurity in sorted(by_impurity)[:BEAM]]
        yield from beam


def best_splits(sample: Sample, rows: np.ndarray, most: int) -> Iterator[tuple[int, np.ndarray, float]]:
    """Column, levels that go left, and separability, from the best down.

    Categories, an unknown one included, are lined up by their share of one class and cut like numbers. An unknown
    number is left out of the score. It follows the larger branch, as does a category that nobody here has.
    """
    labels = sample.labels[rows]
    present = np.flatnonzero(np.bincount(labels))
    counts = np.array([sample.histogram(rows[labels == each]) * sample.class_weights[each] for each in present])
    counts[:, sample.ordered, MISSING] = 0
    totals = counts.sum(axis=0)
    shares = counts[: 1 if len(counts) == 2 else None] / np.maximum(totals, 1e-12)
    orders = np.where(sample.ordered[:, None], 0, shares).argsort(axis=2, kind="stable")
    left = counts[:, np.arange(len(totals))[:, None], orders].cumsum(axis=3)
    scores = separability(left, left[..., -1:] - left)
    best = scores.max(axis=(0, 2))
    for column in np.argsort(-best, kind="stable")[:most]:
        if best[column] > 1e-6:
            line = scores[:, column].max(axis=1).argmax()
            goes_left = np.argsort(orders[line, column]) <= central_best(scores[line, column])
            unseen = np.arange(len(goes_left)) == MISSING if sample.ordered[column] else totals[column] == 0
            goes_left[unseen] = totals[column] @ goes_left > totals[column].sum() / 2
            yield int(column), goes_left[: sample.sizes[column]], float(best[column])


def _as_rules(leaves: list[Leaf], sample: Sample) -> Clauses:
    """A rule for each leaf, the purest first, without the conditions that the order of the rules makes needless."""
    leaves = sorted(leaves, key=lambda leaf: leaf.impurity / leaf.weights.sum())
    clauses = [*(Clause(leaf.box, leaf.outcome) for leaf in leaves), Clause({}, sample.usual)]
    return tuned(clauses, sample, accuracy_payoff(sample), price=0, move=False)
