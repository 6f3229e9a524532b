"""Finds the columns that an outcome was made from, as a diagnosis is from the finding in each artery.

Numbers alone can't tell a definition from a very good predictor, so there must be two signs: the columns reproduce the
outcome, and their wording says that they are of its kind.
"""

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
    akin = {
        name: study.patients[name].array.codes
        for name, variable in study.variables.items()
        if name != outcome.name and 2 <= len(variable.categories) <= FEW_CATEGORIES and _is_akin(variable, outcome)
    }
    certain = {name: _certain(codes, outcome) for name, codes in akin.items()}
    found: set[str] = set()
    for place in range(len(outcome.classes)):
        if parts := [name for name in akin if certain[name][:, place].any()]:
            cases = outcome.codes == place
            settled = [certain[name][akin[name][cases] + 1, place] for name in parts]
            found.update(parts if np.logical_or.reduce(settled).mean() >= 1 - SLIPS else ())
    return [name for name in akin if name in found]


def _is_akin(variable: Variable, outcome: Outcome) -> bool:
    """It is named as an outcome or a coronary artery is, or shares a telling word or category with this outcome."""
    own, outcomes = ({word for word in words(each.name).split() if len(word) > 2} for each in (variable, outcome))
    shared = {each.casefold() for each in variable.categories} & {each.casefold() for each in outcome.classes}
    named = names_outcome(variable.name) or names_target(variable.name) or own & (outcomes | _ARTERIES)
    return bool(named) or not all(map(is_stock_answer, shared))


def _certain(codes: np.ndarray, outcome: Outcome) -> np.ndarray:
    """By category (missing first) and class: whether it holds all but only that class, and too many for chance."""
    width = len(outcome.classes) + 1
    cells = (codes + 1).astype(np.int8) * width + (outcome.codes + 1).astype(np.int8)
    table = np.bincount(cells, minlength=(FEW_CATEGORIES + 1) * width).reshape(-1, width)[:, 1:]
    sizes, cases = table.sum(axis=1, keepdims=True), table.sum(axis=0)
    rest = table.sum() - cases
    certain = (sizes - table <= SLIPS * np.minimum(sizes, rest)) & ((cases / max(table.sum(), 1)) ** sizes < CHANCE)
    certain[0] = False
    return certain & (np.minimum(cases, rest) >= FEWEST)
