"""The difference between two weighted means, with a covariate held equal."""

import numpy as np
from scipy import special

FEWEST_A_SIDE = 5
UNTESTED = dict.fromkeys(("difference", "low", "high", "p"), np.nan)


def adjusted_difference(
    value: np.ndarray, case: np.ndarray, covariate: np.ndarray, weight: np.ndarray
) -> dict[str, float]:
    """Cases minus others, by weighted least squares with the HC3 variance. A row is a patient.

    The degrees of freedom are the smaller side's, which errs towards caution.
    """
    smaller = min(case.sum(), (~case).sum())
    if smaller < FEWEST_A_SIDE or np.ptp(value.round(9)) == 0:
        return UNTESTED
    root = np.sqrt(weight)
    design = np.column_stack([case, np.ones(len(case)), covariate - covariate.mean()]) * root[:, None]
    if np.linalg.matrix_rank(design) == np.linalg.matrix_rank(design[:, 1:]):
        return UNTESTED  # the covariate alone tells the sides apart
    influence = np.linalg.pinv(design)
    coefficients = influence @ (root * value)
    leverage = np.minimum((design * influence.T).sum(axis=1), 1 - 1e-9)
    left_out = (root * value - design @ coefficients) / (1 - leverage)
    difference, error = coefficients[0], np.linalg.norm(influence[0] * left_out)
    half = special.stdtrit(smaller - 1, 0.975) * error
    p = 2 * special.stdtr(smaller - 1, -abs(difference) / max(error, 1e-300))
    return {"difference": difference, "low": difference - half, "high": difference + half, "p": float(p)}
