"""Each patient's level and yearly change in the years before an anchor, and whether cases differ from others."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analytics.stats.adjusted import adjusted_difference
from analytics.trends.anchors import Anchor
from analytics.trends.windows import Series

CHANGE, LEVEL = "change", "level"
_SAME_DAY = 1e-6
"""A sum of squared years below which examinations give no slope."""


def courses(series: Series, anchor: Anchor, above: float, up_to: float) -> dict[str, pd.DataFrame]:
    """For CHANGE and LEVEL, the `value` and `weight` of each patient who has one.

    A window holds the examinations that lie more than `above` and at most `up_to` years before an anchor. Its slope
    is fitted within the window, so who comes and goes can't move it, and counts for as much as its times are spread.
    """
    patient, weight, (n, t, v, tt, tv) = _windows(series, anchor, above, max(above, up_to))
    spread, together = tt - t * t / n, tv - t * v / n
    sloped = weight * (spread > _SAME_DAY)
    return {
        CHANGE: _pooled(patient, sloped * together, sloped * spread),
        LEVEL: _pooled(patient, weight * v / n, weight),
    }


def compare(
    cases: dict[str, pd.DataFrame], others: dict[str, pd.DataFrame], age: np.ndarray | None
) -> Iterator[dict[str, Any]]:
    """A row for each measure. Where the study knows age, a patient without one is left out."""
    for measure in cases:
        both = pd.concat([cases[measure].assign(case=True), others[measure].assign(case=False)])
        both = both.assign(age=0.0 if age is None else age[both.index]).dropna(subset="age")
        row: dict[str, Any] = {"measure": measure}
        for name, side in (("cases", both[both["case"]]), ("others", both[~both["case"]])):
            mean = np.average(side["value"], weights=side["weight"]) if len(side) else np.nan
            row |= {name: len(side), f"{name}_mean": mean}
        yield row | adjusted_difference(*(both[column].to_numpy() for column in ("value", "case", "age", "weight")))


def _windows(series: Series, anchor: Anchor, above: float, up_to: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The patient, weight and sums of every distinct window.

    As the anchor moves on, each examination enters the window once and leaves it once. So running sums give every
    window, however many anchors a patient has.
    """
    time, value = series.time, series.value
    terms = np.array([np.ones(len(time)), time, value, time * time, time * value])
    patient, place = np.tile(series.patient, 2), np.r_[time + above, time + up_to]
    order = np.lexsort((place, patient))
    sums = pd.DataFrame(np.hstack([terms, -terms]).T[order]).groupby(patient[order]).cumsum().to_numpy().T
    patient, place = patient[order], place[order]
    held = np.flatnonzero(sums[0] > 0)
    return patient[held], anchor.weight(patient[held], place[held], place[held + 1]), sums[:, held]


def _pooled(patient: np.ndarray, total: np.ndarray, weight: np.ndarray) -> pd.DataFrame:
    sums = pd.DataFrame({"total": total, "weight": weight}).groupby(patient).sum()
    sums = sums[sums["weight"] > 0]
    return pd.DataFrame({"value": sums["total"] / sums["weight"], "weight": sums["weight"]})
