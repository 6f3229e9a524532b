"""Quinlan's decision trees. scikit-learn's CART differs: binary splits, another criterion and other pruning."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from analytics.core import Rule
from analytics.models.learner import Learner
from analytics.models.learners.encoding import bin_edges, binned, ranked, shortened
from analytics.models.learners.paths import at_most, conjoin, more_than
from analytics.models.learners.tree_growing import grow
from analytics.models.learners.tree_pruning import count, prune
from analytics.models.learners.tree_walking import LEAF, class_shares
from analytics.models.names import LABELS
from analytics.models.table import Table, Target
from analytics.study import EVERYONE, Between, Condition, Known, OneOf


@dataclass(frozen=True)
class Node:
    number: int
    parent: int
    """−1 for the root."""
    branch: Condition
    """The test that leads here from the parent."""
    is_leaf: bool
    rule: Rule


class Tree(Learner):
    """What ID3 and C4.5 share: growing, predicting, and being read as nodes or rules."""

    max_depth: int | None
    min_leaf: float
    balanced: bool
    """Weighs rows so that every class is equally heavy. A rare class then gets leaves, but scores are not risks."""

    def _grow(self, values: np.ndarray, sizes: np.ndarray, target: Target, *, is_c45: bool) -> None:
        columns, y, classes = np.ascontiguousarray(values.T), target.values, len(target.classes)
        even = len(y) / np.count_nonzero(target.counts) / np.maximum(target.counts, 1)
        self.class_weights_ = even if self.balanced else np.ones(classes)
        weights, (ranks, distinct, starts) = self.class_weights_[y], ranked(columns)
        # A column with very many categories would raise the mean gain that a split has to reach.
        in_mean = sizes < 0.3 * len(y)
        in_mean |= not in_mean.any()
        limits = float(self.min_leaf), len(y) if self.max_depth is None else self.max_depth
        tree = grow(columns, ranks, distinct, starts, sizes, in_mean, y, weights, classes, *limits, is_c45)
        self.sizes_, self.tree_, self.counts_ = sizes, list(tree), np.zeros((len(tree[0]), classes))
        count(tree, 0, (columns, sizes, y), np.arange(len(y)), weights, self.counts_)
        if is_c45:
            prune(tree, (columns, sizes, y), weights, self.counts_)
            tree[1][:] = shortened(tree[1], tree[0], distinct, starts)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return class_shares(tuple(self.tree_), self.counts_, self.sizes_, np.ascontiguousarray(values))

    def _branches(self, column: int, threshold: float) -> list[Condition]:
        name = self.names_[column]
        categories: list[Condition] = [OneOf(name, (category,)) for category in self.categories_[column]]
        return categories or [at_most(name, threshold), more_than(name, threshold)]

    def nodes(self) -> Iterator[Node]:
        """Depth first, parents before children."""
        tested, thresholds, first_child = self.tree_
        stack: list[tuple[int, int, Condition, Rule]] = [(0, -1, EVERYONE, Rule(EVERYONE, ""))]
        while stack:
            node, parent, branch, above = stack.pop()
            counts = self.counts_[node]
            outcome = str(self.classes_[counts.argmax()]) if counts.any() else above.outcome
            patients = counts / self.class_weights_
            rule = Rule(
                conjoin(above.condition, branch), outcome, patients.sum().item(), patients[counts.argmax()].item()
            )
            is_leaf = bool(tested[node] == LEAF)
            yield Node(node, parent, branch, is_leaf, rule)
            if not is_leaf:
                branches = enumerate(self._branches(tested[node], thresholds[node]), int(first_child[node]))
                stack.extend((child, node, test, rule) for child, test in reversed(list(branches)))

    def rules(self) -> list[Rule]:
        """One for each leaf, even an empty one. They don't overlap, and a missing value fails C4.5's tests."""
        return [node.rule for node in self.nodes() if node.is_leaf]


class C45(Tree):
    """Gain ratio, fractional rows for missing values, and pessimistic pruning with subtree raising."""

    label = LABELS["c45"]

    def __init__(self, *, max_depth: int | None = None, min_leaf: float = 2, balanced: bool = False) -> None:
        self.max_depth = max_depth
        self.balanced = balanced
        self.min_leaf = min_leaf

    def _fit(self, table: Table, target: Target) -> None:
        self._grow(table.values, table.sizes, target, is_c45=True)


class ID3(Tree):
    """Information gain, with no pruning. Numbers are cut into equal-count bins, and missing is a category."""

    label = LABELS["id3"]

    def __init__(
        self, *, max_depth: int | None = None, min_leaf: float = 1, balanced: bool = False, bins: int = 4
    ) -> None:
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.balanced = balanced
        self.bins = bins

    def _fit(self, table: Table, target: Target) -> None:
        _, distinct, starts = ranked(table.values.T)
        edges = enumerate(bin_edges(table, self.bins))
        self.edges_ = [shortened(cuts, np.full(len(cuts), column), distinct, starts) for column, cuts in edges]
        self._grow(*binned(table.values, table.categories, self.edges_), target, is_c45=False)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return super()._scores(binned(values, self.categories_, self.edges_)[0])

    def _branches(self, column: int, threshold: float) -> list[Condition]:
        name = self.names_[column]
        if self.categories_[column]:
            return [*super()._branches(column, threshold), ~Known(name)]
        up_to = Between(name, includes_low=False, includes_high=True)
        bounds = pairwise([-math.inf, *self.edges_[column].tolist(), math.inf])
        bins = [replace(up_to, low=low, high=high) for low, high in bounds]
        return [*(bins if len(bins) > 1 else [Known(name)]), ~Known(name)]
