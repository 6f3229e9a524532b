"""The moment that a curve counts back from: a patient's own, or the onsets of the cases they are matched with."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analytics.trends.windows import SLACK


@dataclass(frozen=True)
class OwnTime:
    time: np.ndarray

    def weight(self, patient: np.ndarray, after: np.ndarray, until: np.ndarray) -> np.ndarray:
        """For each row, the weight of the patient's anchors between two times."""
        return ((self.time[patient] > after) & (self.time[patient] <= until)).astype(float)

    def one_each(self) -> np.ndarray:
        return self.time

    def mean_age(self, entry_age: np.ndarray, members: np.ndarray) -> float:
        return _weighted_mean(entry_age + self.time, members.astype(float))


@dataclass(frozen=True)
class CaseTimes:
    """Every case's onset anchors all the others who were followed that long, and they share a weight of one.

    It is the average over all ways of drawing matched controls, so it needs no random numbers.
    """

    onsets: np.ndarray
    shares: np.ndarray
    reach: np.ndarray
    """For each patient, how many of the sorted onsets fall within their follow-up."""

    @classmethod
    def of(cls, onsets: np.ndarray, followed: np.ndarray) -> Self:
        onsets = np.sort(onsets)
        reach = np.searchsorted(onsets, np.nan_to_num(followed, nan=-np.inf) + SLACK, side="right")
        matched = len(reach) - np.cumsum(np.bincount(reach, minlength=len(onsets) + 1))[:-1]
        return cls(onsets, 1 / np.maximum(matched, 1), reach)

    def weight(self, patient: np.ndarray, after: np.ndarray, until: np.ndarray) -> np.ndarray:
        first, stop = (np.searchsorted(self.onsets, time, side="right") for time in (after, until))
        total = _running(self.shares)
        return np.maximum(total[np.minimum(stop, self.reach[patient])] - total[first], 0)

    def one_each(self) -> np.ndarray:
        """A single line can have only one anchor, so draw one of the patient's own."""
        drawn = (np.random.default_rng(0).random(len(self.reach)) * self.reach).astype(int)
        return np.where(self.reach > 0, self.onsets[drawn], np.nan)

    def mean_age(self, entry_age: np.ndarray, members: np.ndarray) -> float:
        weight, years = _running(self.shares)[self.reach], _running(self.shares * self.onsets)[self.reach]
        return _weighted_mean(entry_age + years / np.where(weight > 0, weight, np.nan), weight * members)


Anchor = OwnTime | CaseTimes


def _running(values: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(values))


def _weighted_mean(values: np.ndarray, weight: np.ndarray) -> float:
    known = ~np.isnan(values) & (weight > 0)
    return float(np.average(values[known], weights=weight[known])) if known.any() else np.nan
