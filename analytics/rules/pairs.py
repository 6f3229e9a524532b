"""The two groups that a contrast compares."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from analytics.core import Context
from analytics.errors import NotEnoughData, UserError, unknown
from analytics.rules.attributes import Attribute
from analytics.study import ALL, Condition, OneOf, Study

THE_REST = "the rest"


@dataclass(frozen=True)
class Pair:
    study: Study
    """The patients of either group."""
    names: list[str]
    members: list[np.ndarray]
    remark: str
    across_groups: bool


def usual_pair(study: Study) -> tuple[Condition | str, Condition | str]:
    """The first two groups; or the first variable with two categories; or the top of a number, and the rest."""
    if len(study.main_groups) > 1:
        return study.main_groups[0].name, study.main_groups[1].name
    names = study.safe_predictors(study.default_outcome)
    for name in names:
        if len(categories := study.variables[name].categories) == 2:
            return OneOf(name, categories[:1]), OneOf(name, categories[1:])
    for band in top_bands(study, names):
        return band, THE_REST
    raise NotEnoughData("This study has no two groups to compare.")


def top_bands(study: Study, names: Iterable[str]) -> Iterator[Condition]:
    """For each number among the variables: from its highest clinical cut, or else from its median."""
    for name in names:
        if study.variables[name].is_numeric and len(bands := Attribute.of(study, name, bins=2).categories) > 1:
            yield bands[-1]


def pair_of(context: Context, first: Condition | str | None, second: Condition | str | None) -> Pair:
    """Named groups take the place of the subgroup's own group. Its filters always apply."""
    if first is None:
        first, usual_second = usual_pair(context.cohort)
        second = second or usual_second
    second = None if second == THE_REST else second
    named = isinstance(first, str) or isinstance(second, str)
    pool = context.subgroup.in_group(ALL).select(context.cohort) if named else context.study
    one, name = _group(pool, first)
    other, other_name = (~one, THE_REST) if second is None else _group(pool, second)
    names, members = [name, other_name], [each.holds(pool.patients) for each in (one, other)]
    if (members[0] & members[1]).any():
        raise UserError(
            f"“{name}” and “{other_name}” share some {pool.about.people}. Choose two that don't overlap, "
            f"or “{THE_REST}” as the second."
        )
    for each, chosen in zip(names, members, strict=True):
        if not chosen.any():
            raise NotEnoughData(f"Nobody here is in “{each}”. Remove a filter or choose another group.")
    sizes = [pool.count(chosen.sum()) for chosen in members]
    either = members[0] | members[1]
    remark = f"Compared: {name} ({sizes[0]}) and {other_name} ({sizes[1]})."
    return Pair(pool.take(either), names, [chosen[either] for chosen in members], remark, named)


def _group(study: Study, chosen: Condition | str) -> tuple[Condition, str]:
    if chosen in study.groups:
        return study.groups[str(chosen)].condition, str(chosen)
    if isinstance(chosen, str) and chosen.isidentifier():
        raise unknown("group", chosen, study.groups)
    condition = Condition.parse(chosen)
    condition.test(study.patients.head(0))  # names an unknown variable, which `describe` would not
    return condition, f"those whose {condition.describe(study.variables)}"
