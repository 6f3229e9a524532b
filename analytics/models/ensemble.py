"""The ensemble that trusts each learner according to its record for each class."""

from collections.abc import Mapping
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from analytics.models.table import Target


class Ensemble(BaseEstimator):
    """Averages, over learners, how often each class was the truth when that learner said what it says now.

    The record comes from patients whom the learner had not seen, smoothed by one patient shared out by the prior.
    """

    def fit(self, said: Mapping[str, np.ndarray], target: Target, weights: np.ndarray) -> Self:
        """`said` holds each learner's out-of-fold class positions. The weights make up for those lost to follow-up."""
        classes = len(target.classes)
        self.learners_, self.classes_ = list(said), np.array(target.classes)
        self.prior_ = np.bincount(target.values, weights, classes) / weights.sum()
        self.times_ = np.array([np.bincount(votes, minlength=classes) for votes in said.values()])
        cells = [np.bincount(votes * classes + target.values, weights, classes**2) for votes in said.values()]
        self.record_ = np.reshape(cells, (len(said), classes, classes))
        return self

    @property
    def trust_(self) -> np.ndarray:
        """By learner, class said and true class."""
        return (self.record_ + self.prior_) / (self.record_.sum(axis=2, keepdims=True) + 1)

    @property
    def precision_(self) -> np.ndarray:
        """By learner and class said; NaN for a class that it never said."""
        with np.errstate(invalid="ignore"):
            return self.record_.diagonal(axis1=1, axis2=2) / self.record_.sum(axis=2)

    def predict_proba(self, said: Mapping[str, np.ndarray]) -> np.ndarray:
        return np.mean([trust[said[name]] for name, trust in zip(self.learners_, self.trust_, strict=True)], axis=0)

    def votes(self, said: Mapping[str, str]) -> pd.DataFrame:
        """One patient's votes, given the class that each learner said.

        A row for each learner and class: `says`, that vote's `precision`, how many `times` it was cast on record, and
        the `chance` it gives the class. The mean chance of a class is the ensemble's probability.
        """
        rows = []
        for position, name in enumerate(self.learners_):
            vote = (position, self.classes_.tolist().index(said[name]))
            record = {"precision": self.precision_[vote], "times": self.times_[vote]}
            for label, chance in zip(self.classes_.tolist(), self.trust_[vote], strict=True):
                rows.append({"learner": name, "says": said[name], **record, "class": label, "chance": chance})
        return pd.DataFrame(rows)
