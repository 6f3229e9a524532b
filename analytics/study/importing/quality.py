"""Faults that an imported study may have, and that only its owner can judge. Nothing here changes a value."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics import wording
from analytics.stats.multiplicity import ALPHA, holm
from analytics.study.event import HAPPENED
from analytics.study.importing.clinical import MEASURES, Scale, measure_named
from analytics.study.importing.events import DEATH
from analytics.study.importing.leaks import Outcome
from analytics.study.study import Study
from analytics.study.variable import AFTERWARDS, Variable

MISSING_CODES = (-9999, -999, -99, -9, -1, 9, 88, 98, 99, 99.9, 777, 888, 998, 999, 999.9, 8888, 9999, 99999)
ROWS_COMPARED = 100_000
SMALLEST_GAP = 0.05
"""A difference in the share missing that is worth a word, however sure it is."""


class Finding(NamedTuple):
    text: str
    column: str = ""
    codes: tuple[str, ...] = ()
    """Values that would be better read as missing."""
    gives_away: bool = False
    """The column may be part of the outcome, and so no predictor of it."""


def findings(study: Study, scales: Mapping[str, Scale | None] | None = None) -> list[Finding]:
    """`scales` holds the range of each known measure; without it, a measure is known by its name."""
    columns = {name: (each, study.patients[name]) for name, each in study.variables.items()}
    columns |= {name: (each, study.visits[name]) for name, each in study.measurements.items()}
    found: list[Finding] = []
    for name, (variable, column) in columns.items():
        found += _odd_values(variable, column, scales.get(name) if scales is not None else _scale(variable))
    outcome = Outcome.of(study)
    return [
        *found,
        *_visits_after_death(study),
        *(_telling_gaps(study, outcome) if outcome else ()),
        *(_giveaways(study, outcome) if outcome else ()),
    ]


def _scale(variable: Variable) -> Scale | None:
    measure = MEASURES.get(measure_named(variable.name))
    return measure.scale(np.empty(0), variable.unit) if measure else None


def _odd_values(variable: Variable, column: pd.Series, scale: Scale | None) -> Iterator[Finding]:
    if variable.is_numeric:
        values = column.to_numpy()
    elif len(variable.categories) > 2 and all(each.lstrip("-").isdecimal() for each in variable.categories):
        if not _stray_codes(numbers := np.array(variable.categories, dtype=float)):
            return
        values = np.append(numbers, np.nan)[column.array.codes]
    else:
        return
    codes = _stray_codes(values)
    for code in codes:
        rows = wording.count(int(np.sum(values == code)), "row")
        text = f"{variable.label} is {code:g} in {rows}, far from its other values. That may be a code for “missing”."
        yield Finding(text, variable.name, (wording.exact(code),))
    if scale:
        low, high = scale.possible
        impossible = values[(values < low) | (values > high)]
        if len(impossible := impossible[~np.isin(impossible, codes)]):
            distinct = tuple(map(wording.exact, np.unique(impossible)))
            shown = ", ".join(distinct[:5]) + (" and others" if len(distinct) > 5 else "")
            yield Finding(
                f"{variable.label} has {wording.count(len(impossible), 'impossible value')}, "
                f"outside {low:g} to {high:g} {variable.unit}: {shown}.",
                variable.name,
                distinct if len(distinct) <= 50 else (),
            )


def _stray_codes(values: np.ndarray) -> list[float]:
    """Usual codes for “missing” that lie at an end of a column, well apart from everything else."""
    ends = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not any(end in MISSING_CODES for end in ends):
        return []
    distinct = np.sort(pd.unique(values))
    distinct = distinct[~np.isnan(distinct)]
    usual = np.isin(distinct, MISSING_CODES)
    if len(rest := distinct[~usual]) < 2:
        return []
    reach = max((rest[-1] - rest[0]) / 4, 2 * np.diff(rest).max() if len(rest) < 10 else 0)
    far = (distinct > rest[-1] + reach) | (distinct < (0 if rest[0] >= 0 else rest[0] - 4 * reach))
    return distinct[usual & far].tolist()


def _visits_after_death(study: Study) -> Iterator[Finding]:
    if death := study.events.get(DEATH):
        patient = study.visits["patient"].to_numpy()
        late = (death.status[patient] == HAPPENED) & (study.visits["time"].to_numpy() > death.time[patient])
        if late.any():
            first = study.patients.index[patient[late][0]]
            yield Finding(
                f"Dated after the patient's death: {wording.count(late.sum(), 'visit')}, as for patient {first}."
            )


def _giveaways(study: Study, outcome: Outcome) -> Iterator[Finding]:
    """A large category in which the outcome is all but certain, though it is far from certain overall."""
    rows = np.flatnonzero(outcome.codes >= 0)[:: len(study) // ROWS_COMPARED + 1]
    classes, width = outcome.codes[rows], len(outcome.classes)
    open_question = np.bincount(classes, minlength=width) <= 0.8 * len(rows)
    for name in study.safe_predictors(outcome.name):
        variable = study.variables[name]
        if variable.is_numeric:
            continue
        cells = (study.patients[name].array.codes[rows].astype(int) + 1) * width + classes
        table = np.bincount(cells, minlength=(len(variable.categories) + 1) * width).reshape(-1, width)[1:]
        sizes = table.sum(axis=1, keepdims=True)
        for category, told in np.argwhere((table >= 0.98 * sizes) & (sizes >= max(50, len(rows) / 4)) & open_question)[
            :1
        ]:
            yield Finding(
                f"Where {wording.in_sentence(variable.label)} is {variable.categories[category]}, "
                f"{wording.in_sentence(outcome.label)} is all but always {outcome.classes[told]}. "
                "If it is part of the outcome, models that use it will look too good.",
                name,
                gives_away=True,
            )


def _telling_gaps(study: Study, outcome: Outcome) -> Iterator[Finding]:
    """Variables that are missing more often with the outcome or without it: a χ² test each, with Holm's correction."""
    _, label, classes, codes = outcome
    known = codes >= 0
    sizes = np.bincount(codes[known], minlength=len(classes))
    tested = {}
    for name, variable in study.variables.items():
        gaps = study.patients[name].isna().to_numpy() & known
        if (
            variable.known_at != AFTERWARDS
            and 10 <= np.count_nonzero(gaps) <= sizes.sum() - 10
            and np.count_nonzero(sizes) > 1
        ):
            tested[variable] = np.bincount(codes[gaps], minlength=len(classes))
    if not any(np.ptp(missing[sizes > 0] / sizes[sizes > 0]) >= SMALLEST_GAP for missing in tested.values()):
        return
    for (variable, missing), p in zip(tested.items(), holm([_p(each, sizes) for each in tested.values()]), strict=True):
        shares = missing / np.where(sizes, sizes, np.nan)
        most, least = np.nanargmax(shares), np.nanargmin(shares)
        if p < ALPHA and shares[most] - shares[least] >= SMALLEST_GAP:
            yield Finding(
                f"{variable.label} is missing for {wording.percent(shares[most])} where {wording.in_sentence(label)} "
                f"is {classes[most]}, and {wording.percent(shares[least])} where it is {classes[least]} "
                f"({wording.p_value(p, 'adjusted p')}). Results on those who have it may mislead.",
                variable.name,
            )


def _p(missing: np.ndarray, sizes: np.ndarray) -> float:
    from analytics.stats.pearson import pearson

    return float(pearson([missing, sizes - missing]).p)
