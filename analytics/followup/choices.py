"""What a follow-up looks at when the question does not say."""

from collections.abc import Sequence

from analytics.errors import NotEnoughData, UserError
from analytics.study import Study, Variable


def numeric(study: Study, name: str) -> Variable:
    variable = study.variable(name)
    if not variable.is_numeric:
        raise UserError(f"{variable.label} holds categories, and this needs a number. Choose a measurement.")
    return variable


def default_number(study: Study, defining: Sequence[str], taken: str = "") -> str:
    """A measurement that varies: a key one if possible, and then one that has nothing to do with the `defining`."""
    key = study.about.suggested.key_variables
    names = [
        name
        for name in dict.fromkeys([*key, *study.predictors()])
        if study.variables[name].is_numeric and name != taken and study.patients[name].nunique() > 1
    ]
    if not names:
        raise NotEnoughData("This needs a measurement that varies, and there is none left to choose here.")

    def drawbacks(name: str) -> tuple[bool, ...]:
        return name in defining, name not in key, any(study.share_an_ingredient(name, other) for other in defining)

    return min(names, key=drawbacks)
