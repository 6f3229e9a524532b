"""Scores of out-of-fold predictions, each with its level of chance, its 95% interval and its count.

Counts are weighted for censoring and averaged over repeats. Intervals rest on the number of patients, so repeats never
narrow them.
"""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analytics.models import skill
from analytics.models.names import BASELINE
from analytics.models.validation import Forecast, Validation
from analytics.stats.intervals import mean_interval, wilson

CLASS_MEASURES = ("precision", "recall", "f")
ERRORS = ("mae", "rmse", "rae", "rrse")


def weighted_share(hits: Any, weight: Any, squared_weight: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A share and Wilson's interval on Kish's effective count. All three are NaN where nobody counts."""
    with np.errstate(divide="ignore", invalid="ignore"):
        share, n = np.minimum(np.divide(hits, weight), 1), np.divide(np.square(weight), squared_weight)
    return share, *wilson(share * n, n)


def with_interval(name: str, values: Any) -> dict[str, Any]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


class ClassScores:
    def __init__(self, validation: Validation, forecast: Forecast) -> None:
        self.target, self.forecast = validation.task.target, forecast
        self.weights, self.squares = validation.task.weights, validation.task.squares
        self.members = np.eye(len(self.target.classes))[self.target.values]
        self.prevalence = self.weights @ self.members / self.weights.sum()
        self.is_guessing = forecast is validation.forecasts[BASELINE]

    def tally(self, weights: np.ndarray) -> np.ndarray:
        """A row for each true class and a column for each predicted one."""
        classes, said = len(self.target.classes), self.forecast.said
        cells = np.bincount((self.target.values * classes + said).ravel(), np.tile(weights, len(said)), classes**2)
        return cells.reshape(classes, classes) / len(said)

    @cached_property
    def _ranks(self) -> np.ndarray:
        # Guessing differs a little between folds, which must not read as a ranking of patients.
        if self.is_guessing:
            return np.full(self.members.shape, 0.5)
        return np.mean([skill.shares_below(scores, self.weights) for scores in self.forecast.scores], axis=0)

    @cached_property
    def aucs(self) -> np.ndarray:
        """Rows for the AUC and its two limits; a column for each class."""
        auc = skill.class_aucs(self._ranks, self.members, self.weights)
        sides = (self.members, 1 - self.members)
        cases, others = ((self.weights @ side) ** 2 / (self.squares @ side) for side in sides)
        return np.array([auc, *((auc, auc) if self.is_guessing else skill.auc_interval(auc, cases, others))])

    def skill(self) -> float:
        return float(skill.class_aucs(self._ranks, self.members, self.weights) @ self.prevalence)

    def skill_interval(self) -> list[float]:
        together = skill.auc_correlations(self._ranks, self.members, self.weights)
        below, above = (np.sqrt(gap @ together @ gap) for gap in (self.aucs[1:] - self.aucs[0]) * self.prevalence)
        return [self.skill(), self.skill() - below, self.skill() + above]

    def p(self) -> float:
        if self.is_guessing:
            return np.nan
        return skill.auc_p(self._ranks, self.members, self.weights, self.target.repetition)

    @cached_property
    def by_class(self) -> dict[str, Any]:
        """Chance is what the same share of predictions would earn if they were handed out at random."""
        counts, squares = self.tally(self.weights), self.tally(self.squares)
        hits, actual, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
        either_squares = squares.sum(axis=0) + squares.sum(axis=1) - squares.diagonal()
        # F rises with the share of hits among those who are in the class or said to be.
        overlap = np.array(weighted_share(hits, actual + predicted - hits, either_squares))
        share_said = predicted / predicted.sum()
        return {
            "class": self.target.classes,
            **with_interval("precision", weighted_share(hits, predicted, squares.sum(axis=0))),
            **with_interval("recall", weighted_share(hits, actual, squares.sum(axis=1))),
            **with_interval("f", 2 * overlap / (1 + overlap)),
            "support": self.target.counts,
            "predicted": self.tally(np.ones(len(self.target))).sum(axis=0),
            "precision_chance": self.prevalence,
            "recall_chance": share_said,
            "f_chance": 2 * self.prevalence * share_said / (self.prevalence + share_said),
            **with_interval("auc", self.aucs),
        }

    def overall(self) -> dict[str, float]:
        classes, weights = self.by_class, self.weights
        recall = classes["recall"]
        below, above = (np.linalg.norm(classes[end] - recall) / len(recall) for end in ("recall_low", "recall_high"))
        accuracy = weighted_share(self.tally(weights).trace(), weights.sum(), self.squares.sum())
        squared_errors = ((self.forecast.scores - self.members) ** 2).sum(axis=2).mean(axis=0) / 2
        return {
            **with_interval("accuracy", accuracy),
            "accuracy_chance": self.prevalence @ classes["recall_chance"],
            **with_interval("balanced_accuracy", recall.mean() + np.array([0, -below, above])),
            "balanced_accuracy_chance": 1 / len(recall),
            "auc": self.skill(),
            "brier": np.average(squared_errors, weights=weights),
            **with_interval("skill", self.skill_interval()),
            "skill_chance": 0.5,
            "p": self.p(),
        }


class NumberScores:
    """Errors relative to guessing, which gives each patient the mean of their training folds."""

    def __init__(self, validation: Validation, forecast: Forecast) -> None:
        y, guess = validation.task.target.values, validation.forecasts[BASELINE]
        self.absolute, self.guess_absolute = (np.abs(each.said - y).mean(axis=0) for each in (forecast, guess))
        self.squared, self.guess_squared = (np.square(each.said - y).mean(axis=0) for each in (forecast, guess))
        self.is_guessing, self.n = forecast is guess, len(y) / validation.task.target.repetition

    def skill(self) -> float:
        return float(1 - np.sqrt(self.squared.sum() / self.guess_squared.sum()))

    def p(self) -> float:
        return np.nan if self.is_guessing else skill.loss_p(self.squared, self.guess_squared, self.n)

    def overall(self) -> dict[str, float]:
        rrse = np.sqrt(skill.loss_ratio(self.squared, self.guess_squared, self.n))
        return {
            **with_interval("mae", _mean(self.absolute, self.n)),
            "mae_chance": self.guess_absolute.mean(),
            **with_interval("rmse", np.sqrt(_mean(self.squared, self.n))),
            "rmse_chance": np.sqrt(self.guess_squared.mean()),
            **with_interval("rae", skill.loss_ratio(self.absolute, self.guess_absolute, self.n)),
            "rae_chance": 1.0,
            **with_interval("rrse", rrse),
            "rrse_chance": 1.0,
            **with_interval("skill", 1 - rrse[[0, 2, 1]]),
            "skill_chance": 0.0,
            "p": self.p(),
        }


def scores_of(validation: Validation, forecast: Forecast) -> ClassScores | NumberScores:
    return (NumberScores if validation.task.target.is_numeric else ClassScores)(validation, forecast)


def stacked(parts: dict[str, dict[str, Any]], key: str = "learner") -> pd.DataFrame:
    """One table from each learner's columns."""
    return pd.concat([pd.DataFrame({key: name, **columns}) for name, columns in parts.items()], ignore_index=True)


def _mean(losses: np.ndarray, n: float) -> np.ndarray:
    return np.maximum([losses.mean(), *mean_interval(losses.mean(), losses.std(ddof=1), n)], 0)
