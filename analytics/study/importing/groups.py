"""Named groups: from a column, from conditions, or adapted from STULONG's published definitions."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import UserError, unknown
from analytics.study.about import Group
from analytics.study.condition import AnyOf, Between, Condition, OneOf
from analytics.study.importing.categories import yes_among
from analytics.study.importing.description import Groups
from analytics.study.importing.limits import MOST_GROUPS
from analytics.study.importing.variables import Read
from analytics.study.subgroup import ALL
from analytics.study.variable import AT_ENTRY, Variable

FACTORS = {
    "hypertension": ("systolic", "diastolic", "hypertension"),
    "high cholesterol": ("cholesterol", "high_cholesterol"),
    "high triglycerides": ("triglycerides",),
    "smoking": ("cigarettes", "smoker"),
    "overweight": ("weight", "height", "bmi"),
    "family history": ("family_history",),
}
BROCA = "broca_index"
OVERWEIGHT = 115
ADAPTED = "The groups are adapted from STULONG's definitions"


def read_groups(choices: Groups, found: dict[str, Read], notes: list[str]) -> dict[str, Group]:
    """Adapted groups add the Broca index to the variables, and say in the notes what they rest on."""
    groups = [
        *(_adapted(choices, found, notes) if choices.adapted else ()),
        *(_of_column(choices.column, found) if choices.column else ()),
        *(Group(name=name, label=name, condition=Condition.parse(text)) for name, text in choices.where.items()),
    ]
    names = [group.name for group in groups]
    if len(names) > MOST_GROUPS:
        raise UserError(f"That makes {len(names)} groups, and {MOST_GROUPS} is the limit. Use a filter for finer ones.")
    if taken := [name for name in names if name in (ALL, "") or names.count(name) > 1]:
        raise UserError(f"Each group needs a name of its own, and “{taken[0]}” is taken.")
    nobody = pd.DataFrame({name: read.values[:0] for name, read in found.items()}) if groups else None
    for group in groups:
        group.condition.test(nobody)
    return dict(zip(names, groups, strict=True))


def adapted_from(found: Mapping[str, Read]) -> list[str]:
    """The variables that NG, RG and PG could rest on."""
    measures = {"disease", *(measure for each in FACTORS.values() for measure in each)}
    return [name for name, read in found.items() if read.measure in measures and read.variable.known_at == AT_ENTRY]


def _of_column(name: str, found: Mapping[str, Read]) -> Iterator[Group]:
    if name not in found:
        raise unknown("variable", name, found)
    variable = found[name].variable
    if variable.is_numeric:
        raise UserError(f"“{name}” holds numbers. Make it categories, or define the groups by conditions.")
    for category in variable.categories:
        bare = category.isdigit() or category == ALL or yes_among(variable.categories)
        title = f"{variable.label} {category}" if bare else category
        yield Group(name=title, label=title, condition=OneOf(name, (category,)))


def _adapted(choices: Groups, found: dict[str, Read], notes: list[str]) -> Iterator[Group]:
    """In order: manifest disease, any risk factor, neither. With no factor present and one unknown, no group."""
    usable = [found[name] for name in adapted_from(found) if name not in choices.ignoring]
    factors = {factor: _signs(usable, measures) for factor, measures in FACTORS.items()}
    if counted := _signs(usable, ("cigarettes",)):
        factors["smoking"] = counted
    if broca := _broca({read.measure: read for read in reversed(usable)}):
        found[BROCA] = broca
        factors["overweight"] = [Between(BROCA, OVERWEIGHT, includes_low=False)]
    else:
        factors["overweight"] = [Between(read.variable.name, 30) for read in usable if read.measure == "bmi"]
    if not any(factors.values()):
        raise UserError(
            f"NG, RG and PG need at least one of {wording.listing(FACTORS, 'or')}. Say what each column measures."
        )
    at_risk, disease = AnyOf.of(*(sign for each in factors.values() for sign in each)), _signs(usable, ("disease",))
    ill = AnyOf.of(*disease)
    notes.append(
        _account(factors | {"manifest disease": disease}, {name: read.variable for name, read in found.items()})
    )
    yield Group(name="NG", label="Normal group, adapted", condition=~ill & ~at_risk if disease else ~at_risk)
    yield Group(name="RG", label="Risk group, adapted", condition=~ill & at_risk if disease else at_risk)
    if disease:
        yield Group(name="PG", label="Pathological group, adapted", condition=ill)


def _signs(usable: list[Read], measures: tuple[str, ...]) -> list[Condition]:
    return [
        Between(read.variable.name, read.scale.risk)
        if read.scale and read.scale.risk
        else OneOf(read.variable.name, (yes_among(read.variable.categories),))
        for read in usable
        if read.measure in measures and read.measure not in FACTORS["overweight"]
    ]


def _broca(by_measure: Mapping[str, Read]) -> Read | None:
    if not {"weight", "height"} <= set(by_measure):
        return None
    weight, height = by_measure["weight"], by_measure["height"]
    ideal = height.values * (100 if height.variable.unit == "m" else 1) - 100
    variable = Variable(
        name=BROCA,
        label="Broca index",
        kind="numeric",
        cuts=(OVERWEIGHT,),
        block="body",
        related="build",
        derived_from=(weight.variable.name, height.variable.name),
        description="100 × weight in kg / (height in cm − 100).",
    )
    return Read(variable, 100 * weight.values / np.where(ideal > 0, ideal, np.nan))


def _account(factors: Mapping[str, list[Condition]], catalogue: Mapping[str, Variable]) -> str:
    used = "; ".join(f"{name}: {AnyOf.of(*signs).describe(catalogue)}" for name, signs in factors.items() if signs)
    lacking = [name for name, signs in factors.items() if not signs]
    without = f" This study lacks {wording.listing(lacking)}." if lacking else ""
    return f"{ADAPTED}, and use {used}.{without}"
