"""How uncertain each measurement is: estimated from repeated visits, assumed from its range, or fitted."""

import numpy as np
import pandas as pd

from analytics.explain.judge import Judge
from analytics.explain.patient_model import USUAL_SHARE
from analytics.models.table import Table
from analytics.study import Study

LONGEST_GAP = 2
"""Years between two visits, beyond which their difference is more change than noise."""
FEWEST_PAIRS = 30
SHARES_TRIED = np.linspace(0, 0.1, 11)
MOST_FITTED_ROWS = 300
FITTING_DRAWS = 10


def spread_table(study: Study, table: Table) -> pd.DataFrame:
    """For each predictor: its range, the `span` that shares of uncertainty apply to, and the spread from `visits`.

    Categories, age and the date of entry are taken as exact, so their span is 0.
    """
    frame = pd.DataFrame(table.values)
    low, high = frame.min().to_numpy(), frame.max().to_numpy()
    is_noisy = (table.sizes == 0) & ~np.isin(table.names, [study.about.age, study.about.entry_year])
    span = np.where(is_noisy, np.nan_to_num(high - low), 0)
    visits = [visit_spread(study, name) if noisy else np.nan for name, noisy in zip(table.names, is_noisy, strict=True)]
    return pd.DataFrame({"variable": table.names, "low": low, "high": high, "span": span, "visits": visits})


def visit_spread(study: Study, name: str) -> float:
    """The standard deviation of one reading, from differences between successive visits. NaN with too few pairs.

    It is their mean absolute size times √π / 2, which a few wild readings sway less than a root mean square.
    """
    if name not in study.measurements or not study.measurements[name].is_numeric:
        return np.nan
    steps = study.examinations[["patient", "time", name]].dropna().diff()
    differences = steps[name][(steps["patient"] == 0) & (steps["time"] <= LONGEST_GAP)]
    return float(differences.abs().mean() * np.sqrt(np.pi) / 2) if len(differences) >= FEWEST_PAIRS else np.nan


def standard_spreads(spreads: pd.DataFrame, source: str, fitted_share: float = 0) -> np.ndarray:
    """Rounded to two figures, so that the spread that is shown is the one that is used."""
    chosen = spreads["span"].to_numpy() * (fitted_share if source == "fitted" else USUAL_SHARE)
    if source == "visits":
        chosen = np.where(spreads["visits"].isna(), chosen, spreads["visits"])
    return np.array([float(f"{each:.2g}") for each in chosen])


def fitted_shares(
    judges: list[Judge], rows: np.ndarray, patients: pd.DataFrame, spans: np.ndarray, *, balanced: bool
) -> list[float]:
    """For each fold, the share of the range at which the other folds' held-out chances have least squared error."""
    actual, folds = patients["actual"].array.codes, patients["fold"].to_numpy()
    known, weights = actual >= 0, patients["weight"].to_numpy()
    if balanced:
        weights = weights / np.bincount(actual[known], weights[known])[actual]
    errors = np.empty((len(judges), len(SHARES_TRIED)))
    for fold, judge in enumerate(judges):
        own = np.random.default_rng(0).permutation(np.flatnonzero(known & (folds == fold)))[:MOST_FITTED_ROWS]
        truth = np.eye(len(judge.classes))[actual[own]]
        errors[fold] = [weights[own] @ _errors(judge, rows[own], share * spans, truth) for share in SHARES_TRIED]
    return SHARES_TRIED[(errors.sum(axis=0) - errors).round(12).argmin(axis=1)].round(3).tolist()


def _errors(judge: Judge, rows: np.ndarray, spreads: np.ndarray, truth: np.ndarray) -> np.ndarray:
    chances = judge.chances(rows, spreads, FITTING_DRAWS)
    # Few draws add their own variance to the error, which would favour too little uncertainty.
    sampling = 0 if judge.is_exact else chances * (1 - chances) / (FITTING_DRAWS - 1)
    return ((chances - truth) ** 2 - sampling).sum(axis=1)
