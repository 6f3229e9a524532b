"""The habits of STULONG's raw tables."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def short_year(date: ArrayLike) -> np.ndarray:
    """The last two digits of a decimal year's year."""
    return np.floor(np.asarray(date)) % 100


def month(date: ArrayLike) -> np.ndarray:
    return np.floor(np.asarray(date) % 1 * 12) + 1


def yes_no(flags: ArrayLike) -> np.ndarray:
    return np.where(flags, 1, 2)


def as_text(values: ArrayLike) -> pd.Series:
    """Numbers stored as text, as in “3” and “1.25”, with a gap left empty."""
    codes, distinct = pd.factorize(np.asarray(values, dtype=float))
    return pd.Series(pd.Categorical.from_codes(codes, [f"{value:g}" for value in distinct])).astype("str")
