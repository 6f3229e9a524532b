"""The patients under study: a named group, narrowed by filters."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict

from analytics.study.condition import AllOf, Condition
from analytics.study.study import Study

ALL = "All"


class Loss(NamedTuple):
    """Who one step of the selection left out, among those who had passed the earlier steps."""

    step: str
    no: int
    unknown: int


@dataclass(frozen=True)
class Attrition:
    start: int
    losses: tuple[Loss, ...]
    remaining: int


class Subgroup(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    group: str = ALL
    where: tuple[Condition, ...] = ()

    @property
    def is_everyone(self) -> bool:
        return self.group == ALL and not self.where

    def in_group(self, group: str) -> "Subgroup":
        """The same filters in another named group."""
        return Subgroup(group=group, where=self.where)

    def condition(self, study: Study) -> Condition:
        return AllOf(self._steps(study))

    def members(self, study: Study) -> np.ndarray:
        """True for each patient known to belong."""
        return self.condition(study).holds(study.patients)

    def select(self, study: Study) -> Study:
        return study if self.is_everyone else study.take(self.members(study))

    def one_row_each(self, study: Study) -> Study:
        """The whole study with a row for each person: their first in this subgroup, or else their first of all."""
        if study.persons is None:
            return study
        order, kept = np.argsort(~self.members(study), kind="stable"), np.zeros(len(study), dtype=bool)
        kept[order[np.unique(study.persons[order], return_index=True)[1]]] = True
        return study.take(kept)

    def describe(self, study: Study) -> str:
        name = f"All {study.about.people}" if self.group == ALL else f"{study.group(self.group).label} ({self.group})"
        if self.group != ALL and study.group(self.group).label == self.group:
            name = self.group
        return f"{name} where {AllOf.of(*self.where).describe(study.variables)}" if self.where else name

    def attrition(self, study: Study) -> Attrition:
        remaining = np.ones(len(study), dtype=bool)
        losses = []
        for position, step in enumerate(self._steps(study)):
            result = step.test(study.patients)
            passed, unknown = result.to_numpy(dtype=bool, na_value=False), result.isna()
            named = position == 0 and self.group != ALL
            name = f"in {self.group}" if named else f"meeting “{step.describe(study.variables)}”"
            losses.append(Loss(name, int((remaining & ~passed & ~unknown).sum()), int((remaining & unknown).sum())))
            remaining &= passed
        return Attrition(len(study), tuple(losses), int(remaining.sum()))

    def _steps(self, study: Study) -> tuple[Condition, ...]:
        return self.where if self.group == ALL else (study.group(self.group).condition, *self.where)
