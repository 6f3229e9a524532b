"""The published global approach, which aggregates each whole series, and the evidence that it misleads."""

from typing import Any

import numpy as np
import pandas as pd

from analytics.stats.intervals import Z95
from analytics.stats.pearson import pearson
from analytics.study import Event, Study
from analytics.trends.labelling import Labelled
from analytics.trends.measurements import Aggregate
from analytics.trends.windows import Series, whole


def whole_series(series: Series, event: Event, aggregate: Aggregate) -> Labelled:
    """One window for each patient at risk, visits after onset included, labelled by whether the event ever came."""
    windows = whole(series)
    windows = windows.take(event.at_risk[windows.patient] & ~np.isnan(windows[aggregate]))
    case = event.incident[windows.patient]
    onset = np.where(case, event.time[windows.patient] - windows.end, np.nan)
    return Labelled(windows, windows[aggregate], case, onset, {})


def pearson_p(rates: list[dict[str, Any]]) -> float:
    """The published test: chi-squared for independence of bin and outcome."""
    size, cases = (np.array([row[column] for row in rates]) for column in ("windows", "case_windows"))
    return float(pearson([cases, size - cases]).p)


def visit_count_evidence(study: Study, event: Event) -> pd.DataFrame:
    """How well the number of visits alone tells cases from others, among patients at risk who have a visit.

    The AUC is the chance that a case has more visits than another patient, ties counting half, with DeLong's interval.
    """
    visits = np.bincount(study.visits["patient"], minlength=len(study))
    counted = event.at_risk & (visits > 0)
    cases, others = visits[counted & event.incident], visits[counted & ~event.incident]
    row: dict[str, float] = {"cases": len(cases), "others": len(others), "without_visits": int((visits == 0).sum())}
    row |= dict.fromkeys(("mean_visits_cases", "mean_visits_others", "auc", "low", "high"), np.nan)
    if min(len(cases), len(others)) > 1:
        beaten, beating = _share_below(cases, others), _share_below(others, cases)
        auc, half = beaten.mean(), Z95 * np.sqrt(beaten.var(ddof=1) / len(cases) + beating.var(ddof=1) / len(others))
        row |= {"mean_visits_cases": cases.mean(), "mean_visits_others": others.mean()}
        row |= {"auc": auc, "low": max(auc - half, 0), "high": min(auc + half, 1)}
    return pd.DataFrame([row])


def _share_below(values: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    rivals = np.sort(rivals)
    return (np.searchsorted(rivals, values, "left") + np.searchsorted(rivals, values, "right")) / (2 * len(rivals))
