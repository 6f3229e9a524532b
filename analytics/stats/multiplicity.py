"""P-values adjusted for the number of tests made."""

import numpy as np
from numpy.typing import ArrayLike

ALPHA = 0.05
HOLDS, HINT, CHANCE, UNTESTED = "holds", "may be chance", "no clear sign", "not tested"


def holm(p: ArrayLike) -> np.ndarray:
    """Holm's adjustment, valid under any dependence. A test that couldn't be made (NaN) doesn't count."""
    adjusted = np.array(p, dtype=float)
    made = np.flatnonzero(~np.isnan(adjusted))
    ranked = made[np.argsort(adjusted[made])]
    adjusted[ranked] = np.minimum(np.maximum.accumulate(adjusted[ranked] * np.arange(len(made), 0, -1)), 1)
    return adjusted


def evidence(p: ArrayLike, adjusted: ArrayLike) -> np.ndarray:
    """A finding holds if it survives adjustment, and is a hint if it passes only alone."""
    p, adjusted = np.asarray(p, dtype=float), np.asarray(adjusted, dtype=float)
    return np.select([adjusted < ALPHA, p < ALPHA, p >= ALPHA], [HOLDS, HINT, CHANCE], UNTESTED)
