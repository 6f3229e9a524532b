"""How close the trees' splits come to the cuts that clinicians know."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.followup.trees.contest import Contest
from analytics.followup.trees.entries import Entry


def split_table(contest: Contest, entries: Mapping[str, Entry]) -> pd.DataFrame:
    """`moved` is the share of known values that a split and the nearest familiar cut put on different sides.

    Familiar cuts are the question's own, or else clinical ones. Both columns are undefined for a number with neither.
    """
    rows = [{"method": method, **_split(contest, *each)} for method in entries for each in entries[method].thresholds]
    return pd.DataFrame(rows, columns=["method", "target", "variable", "threshold", "nearest_cut", "moved"])


def split_sentence(contest: Contest, splits: pd.DataFrame) -> str:
    made, moved = f"The trees split a number {wording.count(len(splits), 'time')}", splits["moved"].dropna()
    if moved.empty:
        return f"{made}, never one that has a clinical or chosen cut to compare with."
    return (
        f"{made}. Of the {len(moved):,} with a clinical or chosen cut to compare with, {(moved == 0).sum():,} "
        f"matched it; the median one put {wording.percent(moved.median())} of {contest.study.about.people} on its "
        "other side."
    )


def _split(contest: Contest, target: str, name: str, threshold: float) -> dict[str, Any]:
    variables, values = contest.study.variables, contest.study.patients[name].dropna().to_numpy()
    familiar = contest.cuts.get(name) or variables[name].cuts
    distances = [(np.mean((values > threshold) != (values >= cut)), cut) for cut in familiar]
    moved, cut = min(distances, default=(np.nan, np.nan))
    names = {"target": variables[target].label, "variable": variables[name].title}
    return {**names, "threshold": threshold, "nearest_cut": cut, "moved": moved}
