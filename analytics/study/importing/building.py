"""Puts a study together from its tables and its description."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import UserError, unknown
from analytics.study.about import About
from analytics.study.event import Event
from analytics.study.importing.cells import Cells
from analytics.study.importing.dates import decimal_years
from analytics.study.importing.description import Description
from analytics.study.importing.events import read_events
from analytics.study.importing.formulas import compute
from analytics.study.importing.groups import read_groups
from analytics.study.importing.kinds import holds_dates, kind_of
from analytics.study.importing.names import may_name_identifier
from analytics.study.importing.pairing import names_follow_up, paired
from analytics.study.importing.roster import Roster
from analytics.study.importing.suggesting import suggestions
from analytics.study.importing.table import Table
from analytics.study.importing.tables import Tables
from analytics.study.importing.variables import Read, described, read_variable, spelling_note
from analytics.study.importing.visits import Schedule, measured_columns
from analytics.study.recipes import NO_YES
from analytics.study.study import Study
from analytics.study.variable import AFTERWARDS

ENTRY_YEAR = "entry_year"


@dataclass(frozen=True)
class Imported:
    study: Study
    description: Description
    variables: dict[str, Read]
    measurements: dict[str, Read]
    warnings: tuple[str, ...]


def build(description: Description, tables: Tables, notes: Iterable[str] = ()) -> Imported:
    builder = _Builder(description, tables)
    builder.roster.notes += notes
    return builder.imported()


def data_columns(description: Description, tables: Tables) -> Iterator[tuple[Cells, bool]]:
    """Each column that is not an identifier, a time or a status, and whether it is measured at visits."""
    patients, visits = tables[description.patients], description.visits
    repeated = list(measured_columns(tables[description.located(visits)], visits)) if visits else []
    once = [] if description.is_long else [(patients, name) for name in patients.frame]
    if description.is_long and visits and visits.name:
        repeated += [
            (patients, name) for name in patients.frame if name not in (visits.time, visits.name, visits.value)
        ]
    for columns, at_visits in ((once, False), (repeated, True)):
        for table, name in columns:
            if name != description.patients.id and name not in _spoken_for(description, tables, table):
                yield Cells(table, name, description.column(name)), at_visits


def _spoken_for(description: Description, tables: Tables, table: Table) -> set[str]:
    events = description.events.values()
    own = {name for each in events if tables[description.located(each)] is table for name in (each.time, each.status)}
    is_patients = table is tables[description.patients]
    return own | ({description.patients.entry, *(each.until for each in events)} if is_patients else set())


class _Builder:
    def __init__(self, description: Description, tables: Tables) -> None:
        self.description, self.roster = description, Roster(description, tables)
        self.schedule = Schedule(self.roster, description.visits) if description.visits else None
        self.variables: dict[str, Read] = {}
        self.measurements: dict[str, Read] = {}

    def imported(self) -> Imported:
        description, roster = self.description, self.roster
        events = read_events(roster)
        self._add_columns()
        self._add_history(events)
        for name, derived in description.derived.items():
            self._derive(name, derived.formula)
        self._check(events)
        groups = read_groups(description.groups, self.variables, roster.notes)
        patients = pd.DataFrame({name: read.values for name, read in self.variables.items()}, copy=False)
        measured = {name: read.values for name, read in self.measurements.items()}
        study = Study(
            about=self._about(events),
            patients=patients.set_axis(roster.identifiers),
            variables={name: read.variable for name, read in self.variables.items()},
            measurements={name: read.variable for name, read in self.measurements.items()},
            events=events,
            groups=groups,
            **({"visits": self.schedule.frame(measured)} if self.schedule else {}),
        )
        return Imported(study, description, self.variables, self.measurements, tuple(roster.warnings))

    def _about(self, events: dict[str, Event]) -> About:
        description, roster = self.description, self.roster
        return About(
            title=description.title or "Table",
            credit=description.credit,
            assumptions=(*roster.notes, *roster.warnings),
            age=next((name for name, read in self.variables.items() if read.measure == "age"), ""),
            entry_year=ENTRY_YEAR if roster.entry is not None else "",
            suggested=suggestions(description.outcome, self.variables, self.measurements, events),
            visit_repairs=self.schedule.repairs if self.schedule else {},
        )

    def _add_columns(self) -> None:
        left_out = []
        for cells, repeated in data_columns(self.description, self.roster.tables):
            kind = kind_of(cells)
            if kind in ("ignored", "date"):
                left_out += [] if cells.choices.kind else [f"“{cells.name}”"]
                self._warn_of_duplicates(cells)
                continue
            read = read_variable(cells, kind)
            self.roster.notes += spelling_note(cells)
            if repeated and self.schedule:
                self._add_measurement(self.schedule, cells, read)
            else:
                self.variables[cells.name] = read
        if left_out:
            self.roster.notes.append(f"Left out as identifiers, dates or free text: {wording.listing(left_out)}.")
        if self.description.events:
            self._hide_follow_up()

    def _warn_of_duplicates(self, cells: Cells) -> None:
        if not self.description.patients.id and may_name_identifier(cells.name):
            if repeats := int(cells.raw.dropna().duplicated().sum()):
                self.roster.warn(
                    f"“{cells.name}” has duplicate identifiers: {wording.count(repeats, 'row')} with one already seen. "
                    "Each row is counted as a patient of its own."
                )

    def _add_measurement(self, schedule: Schedule, cells: Cells, read: Read) -> None:
        values = schedule.at_visits(cells, read.values)
        if self.description.is_long and (fixed := schedule.fixed(values)) is not None:
            self.variables[cells.name] = read._replace(values=fixed)
            return
        name = f"{cells.name} (measured)" if cells.name in ("patient", "time") else cells.name
        read = read._replace(variable=read.variable.model_copy(update={"name": name}), values=values)
        self.measurements[name] = read
        if name not in self.variables and not pd.isna(at_entry := schedule.at_entry(values)).all():
            self.variables[name] = read._replace(values=at_entry)

    def _hide_follow_up(self) -> None:
        """Columns that look like the time and status of an event that was not chosen must not predict one that was."""
        once = {name: read.variable for name, read in self.variables.items() if name not in self.measurements}
        times = [name for name in self.roster.table.frame if name not in once or once[name].is_numeric]
        pairs = paired(times, (name for name, each in once.items() if len(each.categories) == 2))
        later = [name for name in once if name in pairs or name in pairs.values() or names_follow_up(name)]
        later = [name for name in later if "afterwards" not in self.description.column(name).model_fields_set]
        for name in later:
            variable = once[name].model_copy(update={"known_at": AFTERWARDS})
            self.variables[name] = self.variables[name]._replace(variable=variable)
        if later:
            self.roster.notes.append(f"Taken as known only afterwards, so never predictors: {wording.listing(later)}.")

    def _add_history(self, events: dict[str, Event]) -> None:
        for event in events.values():
            if (
                event.prevalent.any()
                and event.name != "death"
                and (name := f"prior_{event.name}") not in self.variables
            ):
                codes = np.where(np.isnan(event.time), -1, event.prevalent)
                if any(
                    np.array_equal(getattr(read.values, "codes", ()), codes)
                    for read in self.variables.values()
                    if not read.variable.derived_from
                ):
                    continue
                details: dict[str, Any] = {"label": f"{event.label} before entry", "derived_from": (event.name,)}
                choices = self.description.column(name)
                choices = choices.but(block=choices.block or "history")
                self.variables[name] = described(name, pd.Categorical.from_codes(codes, NO_YES), choices, **details)
        if self.roster.entry is not None:
            choices = self.description.column(ENTRY_YEAR)
            self.variables[ENTRY_YEAR] = described(
                ENTRY_YEAR, decimal_years(self.roster.entry), choices, label="Year of entry"
            )

    def _derive(self, name: str, formula: str) -> None:
        """At entry, and also at each visit if an ingredient is measured there."""
        if name in self.variables or name in self.measurements or name in ("patient", "time", ""):
            raise UserError(f"The name “{name}” is taken. Give the derived variable another.")
        used: dict[str, Any] = {}

        def at_entry(source: str) -> Any:
            used[source] = self._ingredient(source)
            return used[source]

        def at_visits(source: str) -> Any:
            return self.measurements[source].values if source in self.measurements else used[source][visited]

        values, choices = compute(formula, at_entry), self.description.column(name)
        if any(self.variables[source].variable.known_at == AFTERWARDS for source in used if source in self.variables):
            choices = choices.but(afterwards=True)
        details: dict[str, Any] = {"derived_from": tuple(used), "description": f"Derived as {formula}."}
        self.variables[name] = described(name, values, choices, **details)
        if self.schedule and not self.measurements.keys().isdisjoint(used):
            visited = self.schedule.patient
            self.measurements[name] = described(name, compute(formula, at_visits), choices, **details)

    def _ingredient(self, name: str) -> Any:
        """A column of dates counts in years, so that one less another is an age."""
        roster = self.roster
        if name in self.variables:
            return self.variables[name].values
        if name in self.measurements and self.schedule:
            return self.schedule.at_entry(self.measurements[name].values)
        follow_up = {column for each in self.description.events.values() for column in (each.time, each.until)}
        if name in roster.table.frame and name not in follow_up and holds_dates(cells := roster.cells(name)):
            return decimal_years(roster.each(np.fmin, cells.days, roster.own_rows))
        raise unknown("variable", name, [*self.variables, *self.measurements])

    def _check(self, events: dict[str, Event]) -> None:
        if not self.variables:
            raise UserError(
                f"No column of {self.roster.table.name} holds numbers or categories that are known at entry."
            )
        if shared := [name for name in events if name in self.variables]:
            raise UserError(f"“{shared[0]}” is both a column and an event. Give the event another name.")
        named = {*self.variables, *self.measurements}
        named |= (
            {cells.name for cells, _ in data_columns(self.description, self.roster.tables)}
            if self.description.columns
            else set()
        )
        named |= {*self.roster.table.frame, *(self.schedule.table.frame if self.schedule else ())}
        for name in self.description.columns:
            if name not in named:
                self.roster.warn(f"The description has choices for “{name}”, and no table has such a column.")
