"""Guessing: what every other learner has to beat."""

import numpy as np

from analytics.models.learner import Learner
from analytics.models.names import LABELS
from analytics.models.table import Table, Target


class Baseline(Learner):
    """Gives everyone the training rows' class shares, or their mean."""

    label = LABELS["baseline"]
    regresses = True

    def _fit(self, table: Table, target: Target) -> None:
        self.guess_ = np.asarray(target.values.mean() if target.is_numeric else target.counts / len(target))

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return np.full((len(values), *self.guess_.shape), self.guess_)
