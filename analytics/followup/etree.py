"""ETree (Berka 2011): many shallow trees, from trying each of the best few splits at every node."""

import heapq
from dataclasses import dataclass, replace

import numpy as np

from analytics.stats.multiplicity import ALPHA
from analytics.stats.pearson import pearson


@dataclass(frozen=True, eq=False)
class Tree:
    score: float
    """This node's part of the whole tree's balanced accuracy, on the patients who grew it."""
    says: int
    """The class for a patient who stops here: at a leaf, or for lack of the value that is tested."""
    column: int = -1
    strength: float = 0
    """The split's χ², which is the node's patients times the squared association."""
    branches: tuple[tuple[int, "Tree"], ...] = ()

    def usage(self, columns: int) -> np.ndarray:
        """For each column, the strength of all the splits on it."""
        used = np.zeros(columns)
        if self.branches:
            used[self.column] = self.strength
        return used + sum(branch.usage(columns) for _, branch in self.branches)

    def predict(self, codes: np.ndarray) -> np.ndarray:
        said = np.full(len(codes), self.says)
        for code, branch in self.branches:
            rows = codes[:, self.column] == code
            said[rows] = branch.predict(codes[rows])
        return said


@dataclass(frozen=True, eq=False)
class ETree:
    codes: np.ndarray
    """A row for each patient and a column for each predictor: the category's number, or −1 if it is missing."""
    classes: np.ndarray
    alternatives: int = 3
    depth: int = 3
    most_trees: int = 100
    smallest_node: int = 20

    def trees(self) -> list[Tree]:
        """The trees of highest balanced accuracy, best first. The last resort is one leaf, which only guesses."""
        counts = np.bincount(self.classes)
        worth = np.divide(1, counts * np.count_nonzero(counts), out=np.zeros(len(counts)), where=counts > 0)
        return self._grow(np.arange(len(self.codes)), self.depth, worth)

    def _grow(self, rows: np.ndarray, depth: int, worth: np.ndarray) -> list[Tree]:
        """Scores add up over leaves, so the best trees are made of the best subtrees, and no others are built."""
        earned = np.bincount(self.classes[rows], minlength=len(worth)) * worth
        leaf = Tree(earned.max(), int(earned.argmax()))
        if not depth or len(rows) < self.smallest_node:
            return [leaf]
        roots = [replace(leaf, column=column, strength=strength) for column, strength in self._best_columns(rows)]
        splits = [tree for root in roots for tree in self._split(root, rows, depth, worth)]
        # A split that changes no prediction only makes a copy of a smaller tree.
        gainful = (tree for tree in splits if tree.score > leaf.score + 1e-12)
        return heapq.nlargest(self.most_trees, gainful, key=lambda tree: tree.score) or [leaf]

    def _split(self, root: Tree, rows: np.ndarray, depth: int, worth: np.ndarray) -> list[Tree]:
        values = self.codes[rows, root.column]
        scores = np.array([worth[root.says] * np.count_nonzero(self.classes[rows[values < 0]] == root.says)])
        choices: list[tuple[tuple[int, Tree], ...]] = [()]
        for code in np.unique(values[values >= 0]).tolist():
            subtrees = self._grow(rows[values == code], depth - 1, worth)
            sums = np.add.outer(scores, [tree.score for tree in subtrees])
            best = np.unravel_index(np.argsort(-sums, axis=None, kind="stable")[: self.most_trees], sums.shape)
            scores = sums[best]
            choices = [(*choices[i], (code, subtrees[j])) for i, j in zip(*best, strict=True)]
        return [
            Tree(score, root.says, root.column, root.strength, each)
            for score, each in zip(scores, choices, strict=True)
        ]

    def _best_columns(self, rows: np.ndarray) -> list[tuple[int, float]]:
        statistic, p = chi_squared(self.codes[rows], self.classes[rows])
        ranked = np.lexsort((-statistic, p))[: self.alternatives]  # the smallest p-values all round to zero
        return [(column, statistic[column]) for column in ranked.tolist() if p[column] < ALPHA]


def chi_squared(codes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pearson's test of each column against the class, among its known values. Where nothing varies, p is 1."""
    shape = (codes.shape[1], int(codes.max()) + 2, int(classes.max()) + 1)
    cells = (np.arange(shape[0]) * shape[1] + codes + 1) * shape[2] + classes[:, None]
    observed = np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape)[:, 1:]
    statistic, p = pearson(observed)
    return statistic, np.nan_to_num(p, nan=1)


def importance(trees: list[Tree], columns: int) -> np.ndarray:
    """Each column's share of the χ² of all splits in all the trees.

    Node size alone would not do: when every tree uses the same few columns in some order, it ties strong with weak.
    """
    usage = np.sum([tree.usage(columns) for tree in trees], axis=0)
    return usage / (usage.sum() or 1)
