"""P-values adjusted for the number of tests made."""

import numpy as np
from numpy.typing import ArrayLike

ALPHA = 0.05


def holm(p: ArrayLike) -> np.ndarray:
    """Holm's adjustment, valid under any dependence. A test that couldn't be made (NaN) doesn't count."""
    adjusted = np.array(p, dtype=float)
    made = np.flatnonzero(~np.isnan(adjusted))
    ranked = made[np.argsort(adjusted[made])]
    adjusted[ranked] = np.minimum(np.maximum.accumulate(adjusted[ranked] * np.arange(len(made), 0, -1)), 1)
    return adjusted
