"""One cell of the window-length table: the event rate by bin of an aggregate, and its tests."""

from typing import Any

import numpy as np
import pandas as pd

from analytics.stats.clustered import BinTest, equal_count_bins, rate_interval, two_sided
from analytics.study import Study
from analytics.trends.labelling import Labelled
from analytics.trends.measurements import entry_ages

FEWEST_CASES = 5
"""Patients on each side, below which a normal approximation says nothing."""
RATE_COLUMNS = ("bin", "lowest", "highest", "windows", "patients", "case_windows", "cases", "rate", "low", "high")


def rates_and_tests(study: Study, windows: Labelled, bins: int) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """A row for each bin that holds a window, and one row of tests. `z_age` allows for age at the window's end."""
    binned = equal_count_bins(windows.value, bins)
    rates = [{"bin": level + 1, **_rate(windows, binned == level)} for level in np.unique(binned)]
    age = entry_ages(study)[windows.patient] + windows.windows.end
    aged = ~np.isnan(age)
    plain = _test(binned, windows.case, windows.patient)
    adjusted = _test(binned[aged], windows.case[aged], windows.patient[aged], age[aged])
    z, z_age = (test.z if test else np.nan for test in (plain, adjusted))
    return rates, {
        **_counts(windows.case, windows.patient),
        "z": z,
        "p": float(two_sided(z)),
        "z_age": z_age,
        "p_age": float(two_sided(z_age)),
        "p_any_shape": plain.p_any_shape if plain else np.nan,
    }


def _test(bins: np.ndarray, case: np.ndarray, patient: np.ndarray, age: np.ndarray | None = None) -> BinTest | None:
    if min(_distinct(patient[case]), _distinct(patient[~case])) < FEWEST_CASES:
        return None
    return BinTest.of(bins, case, patient, age)


def _rate(windows: Labelled, rows: np.ndarray) -> dict[str, Any]:
    value, case, patient = windows.value[rows], windows.case[rows], windows.patient[rows]
    low, high = rate_interval(case, patient)
    return {"lowest": value.min(), "highest": value.max(), **_counts(case, patient), "low": low, "high": high}


def _counts(case: np.ndarray, patient: np.ndarray) -> dict[str, Any]:
    return {
        "patients": _distinct(patient),
        "windows": len(case),
        "cases": _distinct(patient[case]),
        "case_windows": int(case.sum()),
        "rate": case.mean() if len(case) else np.nan,
    }


def _distinct(patient: np.ndarray) -> int:
    return len(pd.unique(patient))
