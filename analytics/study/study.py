"""A cohort: patients, their visits and events, and the catalogue that says what each column means."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import unknown
from analytics.study.about import About, Group
from analytics.study.event import Event
from analytics.study.variable import AFTERWARDS, AT_ENTRY, Variable

FEW_CATEGORIES = 6


def _no_visits() -> pd.DataFrame:
    return pd.DataFrame({"patient": np.empty(0, np.int64), "time": np.empty(0)})


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Immutable: its tables are never changed in place."""

    about: About
    patients: pd.DataFrame
    """One row each, indexed by identifier, with a column for each of `variables`."""
    variables: Mapping[str, Variable]
    visits: pd.DataFrame = field(default_factory=_no_visits)
    """`patient` (row number in `patients`), `time` (years since entry) and `measurements`; sorted by the first two."""
    measurements: Mapping[str, Variable] = field(default_factory=dict)
    events: Mapping[str, Event] = field(default_factory=dict)
    groups: Mapping[str, Group] = field(default_factory=dict)
    persons: np.ndarray | None = None
    """Only where a flat table repeats an identifier: a number for each row, the same for the rows of one person."""

    def __len__(self) -> int:
        return len(self.patients)

    def __repr__(self) -> str:
        return f"<Study {self.about.title}: {self.count(len(self))}, {wording.count(len(self.visits), 'visit')}>"

    def count(self, n: float) -> str:
        """As in “859 men”."""
        return wording.count(n, self.about.person, self.about.people)

    def variable(self, name: str) -> Variable:
        return _find("variable", name, self.variables)

    def measurement(self, name: str) -> Variable:
        return _find("repeated measurement", name, self.measurements)

    def event(self, name: str) -> Event:
        return _find("event", name, self.events)

    def group(self, name: str) -> Group:
        return _find("group", name, self.groups)

    @property
    def main_groups(self) -> list[Group]:
        return [group for group in self.groups.values() if not group.parent]

    @property
    def first_rows(self) -> np.ndarray:
        """Marks one row for each person."""
        return np.ones(len(self), bool) if self.persons is None else ~pd.Index(self.persons).duplicated()

    def once_each(self, among: np.ndarray | None = None) -> np.ndarray | None:
        """The rows `among` (None is all) that a test may take as independent: each person's first."""
        if self.persons is None:
            return among
        return self.first_rows if among is None else self.first_rows & among

    @property
    def repeated_rows(self) -> int:
        """How many rows belong to a person who already has one."""
        return len(self) - int(self.first_rows.sum())

    @property
    def default_outcome(self) -> str:
        """The suggested outcome, else the first event, else the last variable with a few categories, else the last."""
        few = [name for name, variable in self.variables.items() if 2 <= len(variable.categories) <= FEW_CATEGORIES]
        return self.about.suggested.outcome or next(iter(self.events), "") or (few or list(self.variables))[-1]

    @cached_property
    def blocks(self) -> dict[str, list[str]]:
        return _blocks(self.variables)

    def expand(self, names: Iterable[str], *, repeated: bool = False) -> list[str]:
        """Variables (or repeated measurements) by their own or their block's name, each once."""
        catalogue = self.measurements if repeated else self.variables
        members = _blocks(catalogue) | {name: [name] for name in catalogue}
        what = "repeated measurement or block" if repeated else "variable or block"
        return list(dict.fromkeys(member for name in names for member in _find(what, name, members)))

    def predictors(self, names: Iterable[str] = ()) -> list[str]:
        """The named variables and blocks. If none is named, all that describe the patient and not the study."""
        return self.expand(names) or [name for name, each in self.variables.items() if not each.administrative]

    def leaks(self, name: str, target: str) -> bool:
        """Whether a variable gives a target (variable or event) away: it is known later, or shares an ingredient."""
        known_at = self.variable(name).known_at
        later = target in self.variables and known_at > self.variables[target].known_at
        return later or known_at == AFTERWARDS or self.share_an_ingredient(name, target)

    def share_an_ingredient(self, one: str, other: str) -> bool:
        """Whether one derives from the other, or both from a third."""
        return bool(self._lineage(one) & self._lineage(other))

    def safe_predictors(self, target: str) -> list[str]:
        return [name for name in self.predictors() if not self.leaks(name, target)]

    def _lineage(self, name: str) -> set[str]:
        found, waiting = set(), [name]
        while waiting:
            found.add(each := waiting.pop())
            waiting += set(self.variables[each].derived_from) - found if each in self.variables else ()
        return found

    @cached_property
    def examinations(self) -> pd.DataFrame:
        """The visits with entry as each patient's first examination, unless a visit already stands at time zero."""
        at_entry = [
            name
            for name, measurement in self.measurements.items()
            if (variable := self.variables.get(name))
            and variable.known_at == AT_ENTRY
            and variable.categories == measurement.categories
        ]
        if not at_entry:
            return self.visits
        entry = self.patients[at_entry].reset_index(drop=True).assign(patient=np.arange(len(self)), time=0.0)
        entry = entry.drop(self.visits["patient"][self.visits["time"] == 0].unique())
        return pd.concat([self.visits, entry]).sort_values(["patient", "time"], kind="stable", ignore_index=True)

    def take(self, chosen: np.ndarray) -> Self:
        """The study of the patients marked true."""
        if chosen.all():
            return self
        visits = self.visits[chosen[self.visits["patient"].to_numpy()]].reset_index(drop=True)
        visits["patient"] = (np.cumsum(chosen) - 1)[visits["patient"].to_numpy()]
        events = {name: event.take(chosen) for name, event in self.events.items()}
        persons = None if self.persons is None else self.persons[chosen]
        return replace(self, patients=self.patients[chosen], visits=visits, events=events, persons=persons)

    def with_variable(self, variable: Variable, values: Any) -> Self:
        """A study with one more variable, given in the order of `patients`."""
        patients = self.patients.copy(deep=False)
        patients[variable.name] = values
        return replace(self, patients=patients, variables={**self.variables, variable.name: variable})

    def from_landmark(self, years: float) -> Self:
        """The same study, with every event's clock started this many years after entry."""
        return replace(self, events={name: replace(event, start=years) for name, event in self.events.items()})

    def description(self) -> dict[str, Any]:
        """Everything but the data, as JSON values."""
        return {
            "about": self.about.model_dump(mode="json"),
            "variables": [each.model_dump() for each in self.variables.values()],
            "measurements": [each.model_dump() for each in self.measurements.values()],
            "groups": [each.model_dump(mode="json") for each in self.groups.values()],
            "events": [
                {name: value for name, value in vars(each).items() if name not in ("time", "status")}
                for each in self.events.values()
            ],
        }

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a value, an identifier or the description does."""
        digest = hashlib.sha256(json.dumps(self.description()).encode())
        digest.update(pd.util.hash_pandas_object(self.patients.index, categorize=False).to_numpy())
        for table in (self.patients, self.visits):
            for _, column in table.items():
                digest.update(_bytes(column.array.codes if column.dtype == "category" else column.to_numpy()))
        for event in self.events.values():
            digest.update(_bytes(event.time))
            digest.update(_bytes(event.status.astype(np.int8)))
        if self.persons is not None:
            digest.update(_bytes(self.persons))
        return digest.hexdigest()[:32]


def _bytes(values: np.ndarray) -> memoryview:
    # NaN has many bit patterns, and storage does not keep them.
    return np.ascontiguousarray(np.where(np.isnan(values), np.nan, values) if values.dtype.kind == "f" else values).data


def _blocks(catalogue: Mapping[str, Variable]) -> dict[str, list[str]]:
    blocks: dict[str, list[str]] = {}
    for variable in catalogue.values():
        if variable.block:
            blocks.setdefault(variable.block, []).append(variable.name)
    return blocks


def _find(what: str, name: str, choices: Mapping[str, Any]) -> Any:
    if name not in choices:
        raise unknown(what, name, choices)
    return choices[name]
