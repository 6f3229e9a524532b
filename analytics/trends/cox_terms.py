"""Covariates as the columns of a Cox model. What can't be fitted is left out, by name and with the reason."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import NotEnoughData
from analytics.stats.cox import CoxFit, NoFiniteFit, fit_cox
from analytics.study import Event, Study, Variable

MOST_CATEGORIES = 30
_ROUND_STEPS = np.array([1, 2, 5, 10])


@dataclass(frozen=True)
class Term:
    """A numeric covariate, or one category of another against its reference."""

    variable: Variable
    category: str = ""
    reference: str = ""

    def column(self, patients: pd.DataFrame) -> np.ndarray:
        values = patients[self.variable.name]
        return (values if self.variable.is_numeric else values == self.category).to_numpy(float)


@dataclass(frozen=True)
class Model:
    fit: CoxFit
    terms: list[Term]
    rows: np.ndarray
    """True for the patients in the fit."""
    remarks: list[str] = field(default_factory=list)


class _CannotFit(Exception):
    def __init__(self, variable: Variable, reason: str) -> None:
        super().__init__(f"{variable.label} can't be fitted: {reason}.")
        self.variable = variable


def fit_what_can_be(study: Study, event: Event, variables: list[Variable]) -> Model:
    refusals: list[str] = []
    while variables:
        try:
            model = _fit(study, event, variables)
        except _CannotFit as error:
            refusals.append(str(error))
            variables = [each for each in variables if each is not error.variable]
        else:
            return Model(model.fit, model.terms, model.rows, refusals + model.remarks)
    raise NotEnoughData(" ".join(refusals) or "This study has no covariate that is known before the event.")


def round_step(values: pd.Series) -> float:
    """The 1, 2 or 5 times a power of ten that is nearest to the standard deviation, so that ratios are comparable."""
    spread = values.std()
    steps = _ROUND_STEPS * 10.0 ** np.floor(np.log10(spread))
    return float(f"{steps[np.abs(np.log(steps / spread)).argmin()]:.0e}")


def _fit(study: Study, event: Event, variables: list[Variable]) -> Model:
    known = study.patients[[each.name for each in variables]].notna()
    rows = event.at_risk & known.all(axis=1).to_numpy()
    if not (rows & event.incident).any():
        scarcest = study.variable(known[event.incident].sum().idxmin())
        raise _CannotFit(scarcest, "no case has it recorded together with the other covariates")
    terms, remarks = [], []
    for variable in variables:
        if not variable.is_numeric:
            rows, said = _without_eventless(study, event, variable, rows)
            remarks += said
    patients = study.patients[rows]
    for variable in variables:
        terms += _terms(variable, patients[variable.name])
    columns = np.column_stack([term.column(patients) for term in terms])
    _refuse_copies(terms, columns)
    try:
        return Model(fit_cox(event.years[rows], event.incident[rows], columns), terms, rows, remarks)
    except NoFiniteFit as error:
        reason = "it separates the cases from the others completely, or there are too few events"
        raise _CannotFit(terms[error.column].variable, reason) from None


def _without_eventless(
    study: Study, event: Event, variable: Variable, rows: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """A category without events has a hazard ratio of zero, and its patients then have no say in the other ratios."""
    values = study.patients[variable.name]
    present, with_events = values[rows].value_counts(sort=False), values[rows & event.incident].unique()
    if (present > 0).sum() > MOST_CATEGORIES:
        raise _CannotFit(variable, f"it has more than {MOST_CATEGORIES} categories")
    if len(with_events) == 1 and (present > 0).sum() > 1:
        raise _CannotFit(variable, f"every case falls in the category “{with_events[0]}”")
    remarks = [
        f"{variable.label} “{category}” can't be fitted, having no events: {study.count(n)} left out."
        for category, n in present.items()
        if n and category not in with_events
    ]
    return rows & values.isin(with_events).to_numpy(), remarks


def _terms(variable: Variable, values: pd.Series) -> list[Term]:
    if values.nunique() < 2:
        raise _CannotFit(variable, "it has the same value for everyone in the model")
    if variable.is_numeric:
        return [Term(variable)]
    counts = values.value_counts(sort=False).loc[lambda n: n > 0]
    reference = counts.index[0] if variable.kind == "ordinal" or len(counts) == 2 else counts.idxmax()
    return [Term(variable, category, reference) for category in counts.index if category != reference]


def _refuse_copies(terms: list[Term], columns: np.ndarray) -> None:
    standard = (columns - columns.mean(axis=0)) / columns.std(axis=0) / np.sqrt(len(columns))
    unexplained = np.abs(np.diag(np.linalg.qr(standard, mode="r")))
    for position, term in enumerate(terms):
        if position >= len(unexplained) or unexplained[position] < 1e-6:
            weights = np.linalg.lstsq(standard[:, :position], standard[:, position])[0]
            sources = dict.fromkeys(terms[at].variable.label for at in np.flatnonzero(np.abs(weights) > 1e-6))
            raise _CannotFit(term.variable, f"it follows from {wording.listing(map(wording.in_sentence, sources))}")
