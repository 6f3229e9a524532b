"""A rule's odds ratio, alone and adjusted for covariates."""

import warnings

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Note
from analytics.errors import UserError
from analytics.rules.attributes import Attribute
from analytics.stats.intervals import Z95
from analytics.study import Condition, Study

MOST_TERMS = 100
CASES_PER_TERM = 10
HOPELESS_ERROR = 50
"""A standard error of the log odds this large means that the rule or a covariate separates the cases."""


def odds_ratios(
    study: Study, antecedent: Condition, consequent: Condition, condition: Condition, covariates: list[str]
) -> tuple[pd.DataFrame, list[Note]]:
    """Both are on the same patients: those who meet the condition, with the rule's variables and covariates known."""
    exposed, case, among = (Attribute.meeting(study, each).codes for each in (antecedent, consequent, condition))
    rows = (exposed >= 0) & (case >= 0) & (among == 1) & study.patients[covariates].notna().all(axis=1).to_numpy()
    exposed, case = exposed[rows], case[rows]
    cells = np.bincount(2 * exposed + case, minlength=4)
    with np.errstate(divide="ignore", invalid="ignore"):
        crude = np.log(cells[0] * cells[3] / (cells[1] * cells[2])), np.sqrt((1 / cells).sum())
    estimates, notes = {"Unadjusted": crude if cells.all() else (np.nan, np.nan)}, []
    if covariates:
        design = _design(study.patients.loc[rows, covariates])
        labels = wording.listing(wording.in_sentence(study.variables[name].label) for name in covariates)
        estimates[f"Adjusted for {labels}"] = _adjusted(exposed, case, design) if cells.all() else (np.nan, np.nan)
        if min(case.sum(), len(case) - case.sum()) < CASES_PER_TERM * (design.shape[1] + 1):
            text = f"There are under {CASES_PER_TERM} cases for each term, so the adjusted odds ratio is rough."
            notes.append(Note(text=text, level="caution"))
    log_odds, error = np.array(list(estimates.values())).T
    bounds = {"low": np.exp(log_odds - Z95 * error), "high": np.exp(log_odds + Z95 * error)}
    counts = {"patients": len(case), "cases": int(case.sum())}
    return pd.DataFrame({"model": list(estimates), **counts, "odds_ratio": np.exp(log_odds), **bounds}), notes


def _design(covariates: pd.DataFrame) -> np.ndarray:
    """Standardised numbers, and an indicator for each category but the first. Constant columns are dropped."""
    terms = sum(column.nunique() if column.dtype == "category" else 1 for _, column in covariates.items())
    if terms > MOST_TERMS:
        raise UserError(f"These covariates make {terms:,} terms, and the limit is {MOST_TERMS}. Choose fewer.")
    used = covariates.apply(lambda each: each.cat.remove_unused_categories() if each.dtype == "category" else each)
    design = pd.get_dummies(used, drop_first=True).astype(float)
    return ((design - design.mean()) / design.std()).dropna(axis=1).to_numpy()


def _adjusted(exposed: np.ndarray, case: np.ndarray, covariates: np.ndarray) -> tuple[float, float]:
    """The log odds ratio and its standard error; undefined if the covariates alone say who meets the rule."""
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM

    design = np.column_stack([exposed, np.ones(len(case)), covariates])
    if np.linalg.matrix_rank(design) == np.linalg.matrix_rank(design[:, 1:]):
        return np.nan, np.nan
    # A covariate's category without cases draws warnings, yet leaves the rule's own estimate sound.
    with warnings.catch_warnings(action="ignore"):
        fit = GLM(case.astype(float), design, families.Binomial()).fit()
    return (fit.params[0], fit.bse[0]) if fit.converged and fit.bse[0] < HOPELESS_ERROR else (np.nan, np.nan)
