"""Derived variables. The name is the recipe, as in `within(cvd, 10)`, so it fits any field, filter or link."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from analytics import wording
from analytics.errors import UserError
from analytics.study.study import Study
from analytics.study.variable import AFTERWARDS, Variable

Recipe = Callable[..., tuple[Variable, Any]]
"""Takes the study, the name of a source and numbers. Returns the variable, and a value for each patient."""

NO_YES = ("no", "yes")
CALL = re.compile(r"(?P<recipe>\w+)\((?P<source>.+?)(?P<numbers>(?:, *\d+(?:\.\d+)?)*)\)")


def recipe_name(recipe: str, source: str, *numbers: float) -> str:
    return f"{recipe}({', '.join([source, *map(wording.exact, numbers)])})"


def derive(study: Study, names: Iterable[str], recipes: Mapping[str, Recipe]) -> Study:
    """The study with a variable for each of the names that is a recipe. Other names are passed over."""
    for name in names:
        call = CALL.fullmatch(name)
        if call and call["recipe"] in recipes and name not in study.variables:
            recipe = recipes[call["recipe"]]
            arguments = (study, call["source"], *map(float, call["numbers"].split(",")[1:]))
            try:
                inspect.signature(recipe).bind(*arguments)
            except TypeError:
                raise UserError(f"“{name}” has the wrong count of numbers for “{call['recipe']}”.") from None
            variable, values = recipe(*arguments)
            study = study.with_variable(variable.model_copy(update={"name": name}), values)
    return study


def within(study: Study, event: str, years: float, start: float = 0) -> tuple[Variable, pd.Categorical]:
    """Whether the event happened within so many years of entry, or of a later start. Lost earlier is unknown."""
    source = replace(study.event(event), start=start)
    since = f" of year {start:g}" if start else ""
    variable = Variable(
        name=recipe_name("within", event, years, *([start] if start else [])),
        label=f"{source.label} within {wording.years(years)}{since}",
        kind="nominal",
        categories=NO_YES,
        known_at=AFTERWARDS,
        derived_from=(event,),
    )
    return variable, pd.Categorical.from_codes(source.within(years).to_numpy("int8", na_value=-1), NO_YES)
