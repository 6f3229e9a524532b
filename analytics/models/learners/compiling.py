"""How the learners' inner loops are compiled: kept on disk, and free of the interpreter's lock."""

from numba import njit

kernel = njit(cache=True, nogil=True, error_model="numpy")
