"""Which patients each fit of a nested cross-validation trains on."""

from itertools import product

import numpy as np

from analytics.models.folds import assign_folds
from analytics.models.learner import Learner
from analytics.models.settings import Validated
from analytics.models.table import Target

Blocks = tuple[int, ...]
Fit = tuple[np.ndarray, Learner | None]
"""The scores of the patients outside a training set, and the model if it is kept."""


class Plan:
    """Patients are dealt into blocks, and every training set is a set of blocks.

    To choose a learner, a fold's training blocks are halved and each half predicts the other. With three folds the
    halves are folds themselves, so three more small fits serve all the choices.
    """

    def __init__(self, target: Target, settings: Validated, *, nested: bool) -> None:
        self.folds, self.count = settings.folds, settings.folds if settings.folds > 2 else 4
        seeds = range(settings.seed, settings.seed + settings.repeats)
        self.blocks = np.array([assign_folds(target, self.count, seed) for seed in seeds])
        sets = [self.training(fold) for fold in range(self.folds)]
        sets += [half for fold in range(self.folds) for half in self.halves(fold)] if nested else []
        self.training_sets = list(product(range(settings.repeats), dict.fromkeys(sets)))

    @property
    def fold_of(self) -> np.ndarray:
        """Each patient's fold in each repeat."""
        return self.blocks % self.folds

    def training(self, fold: int) -> Blocks:
        return tuple(block for block in range(self.count) if block % self.folds != fold)

    def halves(self, fold: int) -> tuple[Blocks, Blocks]:
        return self.training(fold)[::2], self.training(fold)[1::2]

    def inner_scores(self, fits: dict[tuple[int, Blocks], Fit], repeat: int, fold: int) -> list[tuple]:
        """For each half of a fold's training patients: their rows, and their scores from the other half's model."""
        blocks, parts = self.blocks[repeat], []
        for half, other in (self.halves(fold), self.halves(fold)[::-1]):
            rows = among(blocks, half)
            parts.append((np.flatnonzero(rows), fits[repeat, other][0][rows[~among(blocks, other)]]))
        return parts


def among(blocks: np.ndarray, chosen: Blocks) -> np.ndarray:
    return np.bincount(chosen, minlength=blocks.max() + 1).astype(bool)[blocks]
