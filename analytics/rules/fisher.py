"""Fisher's exact test for millions of tables, on the log scale so that tiny p-values still rank."""

import math
from functools import lru_cache

import numpy as np
from numba import njit
from scipy import special

from analytics.rules.quantifiers import Fourfold

NEGLIGIBLE = 1e-13


def log_fisher(tables: Fourfold, lower: bool = False) -> np.ndarray:
    """The log of the one-sided p that a is this large, or this small if `lower`."""
    a, b, c, d = (np.ascontiguousarray(cell, dtype=np.int64) for cell in tables)
    factorials = _log_factorials(int(tables.n.max(initial=0)).bit_length())
    return _upper_tails(b, a, d, c, factorials) if lower else _upper_tails(a, b, c, d, factorials)


@lru_cache(maxsize=4)
def _log_factorials(bits: int) -> np.ndarray:
    return special.gammaln(np.arange(1, 2**bits + 1))


@njit(cache=True, nogil=True, error_model="numpy")
def _upper_tails(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray, factorials: np.ndarray) -> np.ndarray:
    tails = np.zeros(len(a))
    for i in range(len(a)):
        if a[i] == 0 or d[i] == 0:
            continue
        # Terms shrink only away from the mode, so below it the other tail is summed.
        above = a[i] * d[i] > b[i] * c[i]
        w, x, y, z = (a[i], b[i], c[i], d[i]) if above else (b[i] + 1, a[i] - 1, d[i] - 1, c[i] + 1)
        first = factorials[w + x] + factorials[y + z] + factorials[w + y] + factorials[x + z]
        first -= factorials[w + x + y + z] + factorials[w] + factorials[x] + factorials[y] + factorials[z]
        term = total = 1.0
        while term > NEGLIGIBLE:
            w, z = w + 1, z + 1
            term *= (x * y) / (w * z)
            x, y = x - 1, y - 1
            total += term
        tails[i] = first + math.log(total) if above else math.log1p(-math.exp(first) * total)
    return tails
