"""The two inner loops of windowing."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True, error_model="numpy")
def aggregate(time: np.ndarray, value: np.ndarray, first: np.ndarray, last: np.ndarray, held: np.ndarray) -> np.ndarray:
    """Rows of mean, sd, gradient, intercept and correlation, with a column for each window `first..last`.

    Past row `held`, its value is carried forward. Each window is summed afresh, from its own first point: running
    sums would lose digits, and would give a flat series a gradient that is not quite zero.
    """
    result = np.empty((5, len(first)))
    for window in range(len(first)):
        start, stop = first[window], last[window] + 1
        t0, y0, n = time[start], value[start], stop - start
        sum_t = sum_y = tt = ty = yy = 0.0
        for row in range(start + 1, stop):
            t, y = time[row] - t0, value[min(row, held[window])] - y0
            sum_t += t
            sum_y += y
            tt += t * t
            ty += t * y
            yy += y * y
        mean_t, mean_y = sum_t / n, sum_y / n
        tt, ty, yy = tt - sum_t * mean_t, ty - sum_t * mean_y, yy - sum_y * mean_y
        gradient = ty / tt
        result[0, window] = y0 + mean_y
        result[1, window] = np.sqrt(yy / (n - 1))
        result[2, window] = gradient
        result[3, window] = y0 + mean_y - gradient * (t0 + mean_t)
        result[4, window] = ty / np.sqrt(tt * yy)
    return result


@njit(cache=True, nogil=True)
def span_starts(patient: np.ndarray, time: np.ndarray, years: float, slack: float) -> np.ndarray:
    """For each row, the patient's first row at most `years` earlier; −1 where the series is not yet that long."""
    first = np.empty(len(time), np.int64)
    origin = start = 0
    for row in range(len(time)):
        if patient[row] != patient[origin]:
            origin = start = row
        while time[row] - time[start] > years + slack:
            start += 1
        first[row] = start if time[row] - time[origin] >= years - slack else -1
    return first
