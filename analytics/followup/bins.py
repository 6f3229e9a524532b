"""Where a number is cut into categories."""

import numpy as np
import pandas as pd

from analytics.study import Variable


def cuts_of(variable: Variable, values: pd.Series) -> tuple[float, ...]:
    """Clinical thresholds, or else the values that start the upper two thirds."""
    distinct = np.unique(values.dropna())
    if variable.cuts or len(distinct) < 2:
        return variable.cuts
    return tuple(np.unique(np.maximum(values.quantile([1 / 3, 2 / 3], interpolation="higher"), distinct[1])).tolist())
