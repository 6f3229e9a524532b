"""One class against the rest, at every threshold; and whether its scores can be read as risks."""

from typing import Any

import numpy as np

from analytics.models.scoring import weighted_share, with_interval
from analytics.models.task import Task

STEPS = 100
MOST_BINS, FEWEST_IN_A_BIN = 10, 30


def threshold_counts(scores: np.ndarray, is_case: np.ndarray, task: Task, wins_ties: bool) -> dict[str, Any]:
    """The four-fold table when scores above a threshold are flagged. `scores` has a row for each repeat.

    Thresholds are every hundredth, and every percentile of the scores so that the curves are smooth where they crowd.
    A score at the threshold counts only for the class that `wins_ties`, as it does when the highest score decides.
    """
    grid = np.arange(STEPS + 1) / STEPS
    thresholds = np.union1d(grid, np.quantile(scores, grid, method="lower"))
    reached = np.searchsorted(thresholds, scores.ravel(), side="right" if wins_ties else "left")

    def flagged(counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        totals = np.bincount(reached, np.tile(counted, len(scores)), len(thresholds) + 1) / len(scores)
        return totals[::-1].cumsum()[::-1][1:], totals.cumsum()[:-1]

    (tp, fn), (fp, tn) = flagged(task.weights * is_case), flagged(task.weights * ~is_case)
    (tp2, fn2), (fp2, tn2) = flagged(task.squares * is_case), flagged(task.squares * ~is_case)
    return {
        "threshold": thresholds,
        **{"tp": tp, "fp": fp, "fn": fn, "tn": tn},
        **with_interval("recall", weighted_share(tp, tp + fn, tp2 + fn2)),
        **with_interval("specificity", weighted_share(tn, tn + fp, tn2 + fp2)),
        **with_interval("precision", weighted_share(tp, tp + fp, tp2 + fp2)),
    }


def calibration(scores: np.ndarray, is_case: np.ndarray, task: Task) -> dict[str, Any]:
    """The mean score and the share of cases, in up to ten bins of equal count. Tied scores share a bin."""
    repeats, bins = len(scores), int(np.clip(len(is_case) // FEWEST_IN_A_BIN, 2, MOST_BINS))
    edges = np.quantile(scores, np.arange(1, bins) / bins, method="lower")
    position = np.unique(np.searchsorted(edges, scores.ravel()), return_inverse=True)[1]

    def total(values: np.ndarray | float) -> np.ndarray:
        return np.bincount(position, np.broadcast_to(values, scores.shape).ravel()) / repeats

    weights = task.weights
    return {
        "score": total(scores * weights) / total(weights),
        **with_interval("observed", weighted_share(total(weights * is_case), total(weights), total(task.squares))),
        "patients": total(1.0),
        "cases": total(is_case),
    }
