"""Two measurements of the same thing in the same patients."""

import json
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import NotEnoughData, UserError
from analytics.followup.choices import numeric
from analytics.study import Study, Variable
from analytics.study.recipes import recipe_name

YEARS_EITHER_SIDE = 1
USUAL_YEAR = 10
MOST_PAIRS = 100
_STEM_AND_SUFFIX = re.compile(r"(.+)[_ .-]([^_ .-]+)")


@dataclass(frozen=True, eq=False)
class Pair:
    first: str
    second: str
    """The labels of the two measurements."""
    unit: str
    before: np.ndarray
    after: np.ndarray
    name: str
    """The derived variable that holds the differences."""
    year: float = 0
    """When the second was measured, for a change since entry."""

    @property
    def complete(self) -> np.ndarray:
        return ~np.isnan(self.before + self.after)

    @property
    def differences(self) -> np.ndarray:
        return (self.after - self.before)[self.complete]

    def as_variable(self, label: str, known_at: float, sources: tuple[str, ...]) -> tuple[Variable, np.ndarray]:
        """Rounded, so that 5.3 − 5.2 and 4.1 − 4.0 fall in one bar."""
        variable = Variable(
            name=self.name, label=label, kind="numeric", unit=self.unit, known_at=known_at, derived_from=sources
        )
        return variable, (self.after - self.before).round(10)


def pairs_of(study: Study, first: tuple[str, ...], second: tuple[str, ...], year: float | None) -> list[Pair]:
    if not first:
        first, second = _suggested(study)
    if len(first) > MOST_PAIRS:
        raise UserError(f"Choose at most {MOST_PAIRS} pairs of measurements, not {len(first):,}.")
    if second:
        pairs = [_two_variables(study, *names) for names in dict.fromkeys(zip(first, second, strict=True))]
    else:
        pairs = [_since_entry(study, name, year) for name in dict.fromkeys(first)]
    _common_unit(*(pair.unit for pair in pairs))
    return pairs


def change(study: Study, name: str, year: float) -> tuple[Variable, np.ndarray]:
    """The recipe `change(systolic, 10)`: a repeated measurement near that year, minus its value at entry."""
    if not year:
        raise UserError(f"A change is to a year after entry, as in {recipe_name('change', name, USUAL_YEAR)}.")
    pair, measurement = _since_entry(study, name, year), study.measurement(name)
    label = f"Change in {wording.in_sentence(measurement.label)} by year {year:g}"
    return pair.as_variable(label, year + YEARS_EITHER_SIDE, (name, *measurement.derived_from))


def difference(study: Study, names: str) -> tuple[Variable, np.ndarray]:
    """The recipe `difference("stress", "rest")`. The quotes let a name hold anything."""
    try:
        second, first = map(str, json.loads(f"[{names}]"))
    except (ValueError, RecursionError):
        raise UserError('A difference takes two names in quotes, as in difference("stress", "rest").') from None
    pair = _two_variables(study, first, second)
    known_at = max(study.variables[name].known_at for name in (first, second))
    return pair.as_variable(f"{pair.second} minus {wording.in_sentence(pair.first)}", known_at, (first, second))


def _two_variables(study: Study, first: str, second: str) -> Pair:
    one, other = numeric(study, first), numeric(study, second)
    if first == second:
        raise UserError(f"{one.label} is paired with itself. Choose two different measurements.")
    before, after = study.patients[first].to_numpy(), study.patients[second].to_numpy()
    return Pair(
        one.label,
        other.label,
        _common_unit(one.unit, other.unit),
        before,
        after,
        recipe_name("difference", json.dumps([second, first], ensure_ascii=False)[1:-1]),
    )


def _since_entry(study: Study, name: str, year: float | None) -> Pair:
    """The value at entry, and the known value nearest to the year, the earlier of a tie."""
    if name not in study.measurements:
        raise UserError(f"{study.variable(name).label} was measured only once. Choose a second measurement for it.")
    measurement = study.measurements[name]
    if not measurement.is_numeric:
        raise UserError(f"{measurement.label} holds categories, and this needs a number. Choose a measurement.")
    known = study.examinations.dropna(subset=name)
    year = year or _usual_year(known)
    nearest = _around(known, year).sort_values("time", key=lambda time: (time - year).abs(), kind="stable")
    before, after = (
        rows.groupby("patient")[name].first().reindex(range(len(study))).to_numpy()
        for rows in (known[known["time"] == 0], nearest)
    )
    label = measurement.label
    return Pair(
        f"{label} at entry",
        f"{label} at year {year:g}",
        measurement.unit,
        before,
        after,
        recipe_name("change", name, year),
        year,
    )


def _around(visits: pd.DataFrame, year: float) -> pd.DataFrame:
    return visits[(visits["time"] > 0) & ((visits["time"] - year).abs() <= YEARS_EITHER_SIDE)]


def _usual_year(visits: pd.DataFrame) -> float:
    """The year nearest to ten at which at least half as many patients were seen as in the best-attended one."""
    years = sorted(range(1, 4 * USUAL_YEAR), key=lambda year: abs(year - USUAL_YEAR))
    seen = {year: _around(visits, year)["patient"].nunique() for year in years}
    return next(year for year in years if 2 * seen[year] >= max(seen.values()))


def _common_unit(*units: str) -> str:
    if len(stated := sorted(set(units) - {""})) > 1:
        raise UserError(f"A paired test needs one unit, and these measurements are in {wording.listing(stated)}.")
    return "".join(stated)


def _suggested(study: Study) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A repeated measurement that was taken at entry, or else the twins among the columns."""
    at_entry = study.examinations[study.examinations["time"] == 0]
    for name in (*study.about.suggested.trends, *study.measurements):
        if study.measurements[name].is_numeric and at_entry[name].notna().any():
            return (name,), ()
    if twins := _twins(study):
        first, second = zip(*twins, strict=True)
        return first, second
    raise NotEnoughData("Choose two measurements of the same thing, such as one at rest and one under stress.")


def _twins(study: Study) -> list[list[str]]:
    """Columns named like `flow_rest` and `flow_stress`: the largest family with the same two endings and unit."""
    by_stem: dict[tuple[str, str], dict[str, str]] = {}
    for name, variable in study.variables.items():
        if variable.is_numeric and (parts := _STEM_AND_SUFFIX.fullmatch(name)):
            by_stem.setdefault((parts[1], variable.unit), {})[parts[2]] = name
    families: dict[tuple[str, ...], list[list[str]]] = {}
    for (_, unit), endings in by_stem.items():
        if len(endings) == 2:
            families.setdefault((unit, *endings), []).append(list(endings.values()))
    return max(families.values(), key=len, default=[])
