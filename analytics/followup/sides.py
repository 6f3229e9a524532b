"""The two sets of patients that a follow-up sets side by side."""

from dataclasses import dataclass, replace

import numpy as np

from analytics import wording
from analytics.cohort.comparison import REST
from analytics.core import Context, Note
from analytics.errors import NotEnoughData
from analytics.rules.attributes import Attribute
from analytics.rules.outcomes import describe_consequent, event_consequent
from analytics.study import ALL, EVERYONE, AllOf, Condition, Known, Study, Subgroup


@dataclass(frozen=True, eq=False)
class Sides:
    study: Study
    """Everyone who could be on either side."""
    split: Condition
    labels: tuple[str, str]
    """Those who meet the split, then those who don't."""
    filters: tuple[Condition | None, Condition | None]
    """What narrows the subgroup to each side. None for a side that lies outside it."""

    def members(self) -> tuple[np.ndarray, np.ndarray]:
        """A patient for whom the split is unknown is on neither side."""
        return self.split.holds(self.study.patients), (~self.split).holds(self.study.patients)

    def notes(self, *measured: str) -> list[Note]:
        study, notes = self.study, []
        if unknown := int(self.split.test(study.patients).isna().sum()):
            notes.append(Note(text=f"Left out, since their side is unknown: {study.count(unknown)}."))
        defining = self.split.variables
        if tied := [name for name in measured if any(study.share_an_ingredient(name, other) for other in defining)]:
            labels = wording.listing(wording.in_sentence(study.variables[name].label) for name in tied)
            text = f"The sides are defined partly by {labels}, so they may differ by construction."
            notes.append(Note(text=text, level="caution"))
        return notes


def sides_of(context: Context, split: Condition | None) -> Sides:
    """A split divides the subgroup. Without one, the subgroup stands against the rest.

    So a rule's patients stand against the others of their group, and a named group against everyone else. A whole
    study, which has no rest, is divided by its outcome.
    """
    cohort, subgroup = context.cohort, context.subgroup
    if split is not None:
        return _divided(context.study, split)
    if subgroup.where:
        return _by_filters(cohort, subgroup)
    if subgroup.group != ALL:
        group = cohort.group(subgroup.group)
        return Sides(cohort, group.condition, (group.label, REST), (EVERYONE, None))
    return _by_outcome(cohort)


def _by_filters(cohort: Study, subgroup: Subgroup) -> Sides:
    """A filter that only asks for a value to be known holds for both sides, so that unknown is never taken for no."""
    tests = AllOf.of(*subgroup.where)
    parts = tests.parts if isinstance(tests, AllOf) else (tests,)
    dividing = [part for part in parts if not isinstance(part, Known)] or parts
    both = Subgroup(group=subgroup.group, where=tuple(part for part in parts if part not in dividing))
    return replace(_divided(both.select(cohort), AllOf.of(*dividing)), filters=(EVERYONE, None))


def _by_outcome(study: Study) -> Sides:
    name = study.default_outcome
    if name in study.events:
        return _divided(*event_consequent(study, name, study.events[name].usual_horizon))
    if not (categories := Attribute.of(study, name, bins=2).categories):
        raise NotEnoughData("Give a condition that divides the subgroup in two.")
    return _divided(study, categories[-1])


def _divided(study: Study, split: Condition) -> Sides:
    split.test(study.patients)  # names a wrong variable or category before it is described
    others = f"The other {study.about.people}"
    return Sides(study, split, (wording.capitalised(describe_consequent(study, split)), others), (split, ~split))
