"""Stratified folds of patients, and predictions for patients whom the model never saw."""

import numpy as np
from sklearn.base import clone

from analytics.models.learner import Learner
from analytics.models.table import Table, Target


def assign_folds(target: Target, folds: int = 3, seed: int = 0) -> np.ndarray:
    """The fold of each patient. Classes are dealt out in turn, in random order within each; numbers at random.

    A person's later rows follow the first.
    """
    if target.persons is not None:
        _, first, person = np.unique(target.persons, return_index=True, return_inverse=True)
        return assign_folds(Target(target.values[first], target.classes), folds, seed)[person]
    order = np.random.default_rng(seed).permutation(len(target))
    if not target.is_numeric:
        order = order[np.argsort(target.values[order], kind="stable")]
    fold = np.empty(len(target), dtype=np.int64)
    fold[order] = np.arange(len(target)) % folds
    return fold


def out_of_fold(learner: Learner, table: Table, target: Target, fold: np.ndarray) -> tuple[np.ndarray, list[Learner]]:
    """Each patient's scores from the model that did not train on them, and that model for each fold."""
    scores = np.empty((len(target), len(target.classes)) if target.classes else len(target))
    models = []
    for held_out in (fold == each for each in range(fold.max() + 1)):
        models.append(clone(learner).fit(table.take(~held_out), target.take(~held_out)))
        scores[held_out] = models[-1].predict_proba(table.take(held_out))
    return scores, models
