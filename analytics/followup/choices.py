"""What a follow-up looks at when the question does not say."""

from collections.abc import Iterable

from analytics.errors import NotEnoughData, UserError
from analytics.study import Study, Variable


def numeric(study: Study, name: str) -> Variable:
    variable = study.variable(name)
    if not variable.is_numeric:
        raise UserError(f"{variable.label} holds categories, and this needs a number. Choose a measurement.")
    return variable


def default_number(study: Study, apart_from: Iterable[str] = ()) -> str:
    """A measurement that varies: a key one if possible, and then one that has nothing to do with the named ones."""
    taken, key = list(apart_from), study.about.suggested.key_variables
    names = [
        name
        for name in dict.fromkeys([*key, *study.variables])
        if study.variables[name].is_numeric and name not in taken and study.patients[name].nunique() > 1
    ]
    if not names:
        raise NotEnoughData("This needs a measurement that varies, and there is none left to choose here.")
    return min(
        names, key=lambda name: (name not in key, any(study.share_an_ingredient(name, other) for other in taken))
    )
