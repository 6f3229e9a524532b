"""How much better than guessing out-of-fold predictions are, and whether that could be luck.

Skill is the AUC for a class, where guessing scores 0.5, and 1 − RRSE for a number, where it scores 0. Unlike accuracy
and F, neither rewards a learner for a class's prevalence.
"""

import numpy as np
from scipy import special

from analytics.stats.intervals import Z95

SHARED_FOLDS = 2.0
"""In cross-validation each of two patients helps to predict the other, so one coincidence counts twice. That doubles
the variance of a score under chance, and a test that ignores it finds skill in noise."""


def shares_below(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each score in each column, the weighted share of patients who score lower, ties counting half."""
    if scores.shape[1] == 2:
        # Scores near 1 round to a tie. Log odds keep their order, and give both classes the same AUC.
        with np.errstate(divide="ignore"):
            second = shares_below(np.diff(np.log(scores)), weights)
        return np.hstack([1 - second, second])
    shares = np.empty(scores.shape)
    for position, column in enumerate(scores.T):
        tie = np.unique(column, return_inverse=True)[1]
        tied = np.bincount(tie, weights)
        shares[:, position] = (tied.cumsum() - tied / 2)[tie]
    return shares / weights.sum()


def class_aucs(ranks: np.ndarray, members: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each class against the rest, from `shares_below` and a 0/1 column for each class."""
    return np.clip(0.5 + ((ranks - 0.5) * _contrasts(members, weights)).sum(axis=0), 0, 1)


def auc_p(ranks: np.ndarray, members: np.ndarray, weights: np.ndarray, repetition: float = 1) -> float:
    """The one-sided p-value of the classes' mean AUC, weighted by their size.

    It matches three moments of the permutation distribution to a gamma curve, since a normal one is far too kind to a
    lucky hit on a rare class.
    """
    n, counted = len(ranks), SHARED_FOLDS * repetition
    a, b = ranks - ranks.mean(axis=0), _contrasts(members, weights) * (weights @ members / weights.sum())
    variance = counted * ((a.T @ a) * (b.T @ b)).sum() / (n - 1)
    if variance < 1e-20:
        return 1.0
    cubes = sum((((a.T * x) @ a) * ((b.T * y) @ b)).sum() for x, y in zip(a.T, b.T, strict=True))
    skewness = counted**2 * cubes * n / ((n - 1) * (n - 2)) / variance**1.5
    z, shape = (a * b).sum() / np.sqrt(variance), 4 / max(skewness, 1e-3) ** 2
    return float(special.gammaincc(shape, max(shape + z * np.sqrt(shape), 0)))


def auc_correlations(ranks: np.ndarray, members: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How the classes' AUCs would vary together if labels were shuffled. With two classes they are one number."""
    a, b = ranks - ranks.mean(axis=0), _contrasts(members, weights)
    covariance = (a.T @ a) * (b.T @ b)
    scale = np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    return np.divide(covariance, scale, out=np.ones(scale.shape), where=scale > 1e-20)


def auc_interval(auc: np.ndarray, cases: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Newcombe's 95% score interval. Unlike DeLong's, it stays wide when two cases happen to rank first."""
    extra = (cases + others) / 2 - 1
    near, far = np.array([auc, auc], dtype=float), np.array([np.zeros_like(auc), np.ones_like(auc)])
    for _ in range(20):
        bound = (near + far) / 2
        spread = bound * (1 - bound) * (1 + extra * ((1 - bound) / (2 - bound) + bound / (1 + bound)))
        inside = (bound - auc) ** 2 <= Z95**2 * spread / (cases * others)
        near, far = np.where(inside, bound, near), np.where(inside, far, bound)
    return near[0], near[1]


def loss_ratio(loss: np.ndarray, guessing: np.ndarray, n: float) -> np.ndarray:
    """The total loss as a share of guessing's, and its 95% interval by the delta method on an effective count."""
    ratio = loss.sum() / guessing.sum()
    error = (loss - ratio * guessing).std(ddof=1) / guessing.mean() / np.sqrt(n)
    return np.maximum(ratio + np.array([0, -Z95, Z95]) * error, 0)


def loss_p(loss: np.ndarray, guessing: np.ndarray, n: float) -> float:
    """The one-sided p-value of a paired t-test that the loss is below guessing's."""
    saved = guessing - loss
    error = np.sqrt(SHARED_FOLDS * saved.var(ddof=1) / n)
    return float(special.stdtr(n - 1, -saved.mean() / error)) if error else float(saved.mean() <= 0)


def _contrasts(members: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each patient's share of the class less their share of the rest."""
    inside, outside = members * weights[:, None], (1 - members) * weights[:, None]
    with np.errstate(invalid="ignore"):
        return inside / inside.sum(axis=0) - outside / outside.sum(axis=0)
