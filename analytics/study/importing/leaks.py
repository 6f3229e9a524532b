"""Finds the columns that an outcome was made from, as a diagnosis is from the finding in each artery.

Numbers alone can't tell a definition from a very good predictor, so there must be two signs: the columns reproduce the
outcome, and their wording says that they are of its kind.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from analytics.study.importing.categories import is_stock_answer
from analytics.study.importing.names import words
from analytics.study.importing.pairing import names_outcome
from analytics.study.importing.suggesting import names_target
from analytics.study.recipes import NO_YES
from analytics.study.study import FEW_CATEGORIES, Study
from analytics.study.variable import Variable

SLIPS = 0.02
"""The share of patients for whom a definition may have been applied wrongly."""
CHANCE = 0.001
FEWEST = 20
_ARTERIES = {"lad", "lcx", "rca", "lmca"}


class Outcome(NamedTuple):
    name: str
    label: str
    classes: tuple[str, ...]
    codes: np.ndarray
    """Each patient's place among the classes, or −1."""

    @classmethod
    def of(cls, study: Study) -> Self | None:
        """The one that the pages open on, if it has a few classes."""
        name = study.default_outcome
        if event := study.events.get(name):
            return cls(name, event.label, NO_YES, np.where(event.at_risk, event.incident, -1))
        variable = study.variables[name]
        if 2 <= len(variable.categories) <= FEW_CATEGORIES:
            return cls(name, variable.label, variable.categories, study.patients[name].array.codes)
        return None


def parts_of(study: Study, outcome: Outcome) -> list[str]:
    """Columns of the outcome's kind, any of which settles one of its classes, and which together give all of it."""
    known = outcome.codes >= 0
    akin = {
        name: study.patients[name].array.codes[known]
        for name, variable in study.variables.items()
        if name != outcome.name and 2 <= len(variable.categories) <= FEW_CATEGORIES and _is_akin(variable, outcome)
    }
    found: set[str] = set()
    for place in range(len(outcome.classes)) if akin else ():
        found.update(_making(outcome.codes[known] == place, akin))
    return [name for name in akin if name in found]


def _is_akin(variable: Variable, outcome: Outcome) -> bool:
    """It is named as an outcome or a coronary artery is, or shares a telling word or category with this outcome."""
    own, outcomes = ({word for word in words(each.name).split() if len(word) > 2} for each in (variable, outcome))
    shared = {each.casefold() for each in variable.categories} & {each.casefold() for each in outcome.classes}
    named = names_outcome(variable.name) or names_target(variable.name) or own & (outcomes | _ARTERIES)
    return bool(named) or not all(map(is_stock_answer, shared))


def _making(cases: np.ndarray, columns: dict[str, np.ndarray]) -> Iterator[str]:
    if min(cases.sum(), (~cases).sum()) < FEWEST:
        return
    settled = {name: _settled(cases, codes) for name, codes in columns.items()}
    if np.logical_or.reduce(list(settled.values()))[cases].mean() >= 1 - SLIPS:
        yield from (name for name, rows in settled.items() if rows.any())


def _settled(cases: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The patients in categories that hold all but only cases, and too many of them for chance."""
    places = codes + 1
    sizes = np.bincount(places)
    others = np.bincount(places[~cases], minlength=len(sizes))
    certain = (others <= SLIPS * np.minimum(sizes, others.sum())) & (cases.mean() ** sizes < CHANCE)
    return certain[places] & (codes >= 0)
