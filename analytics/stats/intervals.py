"""95% confidence intervals, elementwise. An interval that the data can't support is NaN."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

Z95 = float(special.ndtri(0.975))


def wilson(successes: ArrayLike, trials: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's score interval for a proportion."""
    k, n = np.asarray(successes, dtype=float), np.asarray(trials, dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        centre = (k + Z95**2 / 2) / (n + Z95**2)
        half = Z95 * np.sqrt(k * (n - k) / n + Z95**2 / 4) / (n + Z95**2)
        # At 0% and 100%, rounding could leave the share just outside its interval.
        return np.clip(centre - half, 0, k / n), np.clip(centre + half, k / n, 1)


def design_effect(persons: np.ndarray | None) -> float:
    """Kish's factor on a variance if a person's rows are all alike, which is the worst case. 1 if nobody repeats."""
    return 1.0 if persons is None or not len(persons) else float(np.bincount(persons)[persons].mean())


def mean_interval(mean: ArrayLike, sd: ArrayLike, n: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Student's interval for a mean."""
    mean, sd, n = (np.asarray(each, dtype=float) for each in (mean, sd, n))
    with np.errstate(divide="ignore", invalid="ignore"):
        half = special.stdtrit(n - 1, 0.975) * sd / np.sqrt(n)
    return mean - half, mean + half
