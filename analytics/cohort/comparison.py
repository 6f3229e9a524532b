"""The sets of patients that a question compares."""

from dataclasses import dataclass, replace

import numpy as np

from analytics import wording
from analytics.core import Context, Note
from analytics.errors import NotEnoughData, UserError
from analytics.study import ALL, Condition, OneOf, Study, Subgroup

MOST_SETS = 8
REST = "Everyone else"


@dataclass(frozen=True)
class Comparison:
    sets: dict[str, np.ndarray]
    """For each name, true for the cohort's patients who belong. No patient is in two."""
    defined_by: tuple[str, ...]
    """The variables that decide which set a patient is in."""
    remark: str = ""
    across_groups: bool = False
    beyond: str = ""
    """A warning, where the sets reach outside the chosen group."""

    @property
    def cautions(self) -> tuple[Note, ...]:
        return (Note(text=self.beyond, level="caution"),) if self.beyond else ()

    def once_each(self, study: Study) -> list[np.ndarray]:
        """The sets for a test: a person with several rows is in one of them, by their first that is compared."""
        if study.persons is None:
            return list(self.sets.values())
        first = np.any(list(self.sets.values()), axis=0)
        first[first] = study.take(first).first_rows
        return [members & first for members in self.sets.values()]

    def is_circular(self, study: Study, name: str) -> bool:
        """Whether the variable went into making the sets, so that a difference in it is no finding."""
        return any(study.share_an_ingredient(name, source) for source in self.defined_by)


def compared(context: Context, compare: str) -> Comparison:
    """`compare` is "groups", "rest", "arms", "none" or a categorical variable.

    "auto" sets a subgroup against the rest, and shows the whole study by group.
    """
    study, subgroup = context.cohort, context.subgroup
    if compare == "auto":
        compare = "rest" if not subgroup.is_everyone else "groups" if study.main_groups else "none"
    name = subgroup.group if not subgroup.where else "Subgroup"
    match compare:
        case "none":
            return Comparison({name: subgroup.members(study)}, ())
        case "rest":
            return _against_the_rest(study, subgroup, name)
        case "groups":
            return _by_group(study, subgroup, [group.name for group in study.main_groups])
        case "arms":
            return _by_group(study, subgroup, list(study.about.suggested.arms))
    return _by_category(study, subgroup, compare)


def group_labels(study: Study) -> dict[str, str]:
    """For a legend, which has room to spell a group's name out."""
    return {name: f"{group.label} ({name})" for name, group in study.groups.items() if group.label != name}


def _against_the_rest(study: Study, subgroup: Subgroup, name: str) -> Comparison:
    condition = subgroup.condition(study)
    sets = {name: condition.holds(study.patients), REST: (~condition).holds(study.patients)}
    return _without_empty_sets(
        study, sets, condition.variables, np.ones(len(study), bool), "can't be placed either way"
    )


def _by_group(study: Study, subgroup: Subgroup, names: list[str]) -> Comparison:
    if not names:
        raise NotEnoughData("This study has no such groups to compare.")
    sets = {name: subgroup.in_group(name).members(study) for name in names}
    if (np.sum(list(sets.values()), axis=0) > 1).any():
        raise NotEnoughData("These groups overlap, so they can't be compared. Set one against everyone else.")
    conditions: list[Condition] = [study.group(name).condition for name in names]
    defined_by = tuple(variable for condition in conditions for variable in condition.variables)
    pool = subgroup.in_group(ALL).members(study)
    comparison = _without_empty_sets(study, sets, defined_by, pool, "in none of these groups")
    inside = subgroup.members(study)[np.any(list(sets.values()), axis=0)].all()
    beyond = "" if inside else f"This compares {wording.listing(comparison.sets)}, although {subgroup.group} is chosen."
    return replace(comparison, beyond=beyond, across_groups=True)


def _by_category(study: Study, subgroup: Subgroup, name: str) -> Comparison:
    variable, members = study.variable(name), subgroup.members(study)
    if variable.is_numeric or len(variable.categories) > MOST_SETS:
        raise UserError(f"To compare by a variable, choose one with at most {MOST_SETS} categories.")
    sets = {
        f"{variable.label}: {category}": members & OneOf(name, (category,)).holds(study.patients)
        for category in variable.categories
    }
    return _without_empty_sets(study, sets, (name,), members, f"{wording.in_sentence(variable.label)} unknown")


def _without_empty_sets(
    study: Study, sets: dict[str, np.ndarray], defined_by: tuple[str, ...], pool: np.ndarray, why: str
) -> Comparison:
    sets = {name: members for name, members in sets.items() if members.any()}
    if not sets:
        raise NotEnoughData("Nobody in this subgroup belongs to the sets being compared.")
    left_out = int(pool.sum() - sum(members.sum() for members in sets.values()))
    return Comparison(sets, defined_by, f"Not compared: {study.count(left_out)} ({why})." if left_out else "")
