"""Gathers a study's variables and repeated measurements: from columns, from events and from formulas."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import UserError, unknown
from analytics.study.event import Event
from analytics.study.importing.cells import Cells, side_by_side
from analytics.study.importing.dates import decimal_years
from analytics.study.importing.description import ColumnKind
from analytics.study.importing.events import DEATH
from analytics.study.importing.formulas import compute
from analytics.study.importing.kinds import holds_dates, kind_of
from analytics.study.importing.layout import data_columns
from analytics.study.importing.limits import check_shape
from analytics.study.importing.pairing import names_follow_up, names_outcome, paired
from analytics.study.importing.roster import Roster
from analytics.study.importing.survey import identifier_of
from analytics.study.importing.variables import NOTHING, Read, described, read_variable, spelling_note
from analytics.study.importing.visits import Schedule
from analytics.study.recipes import NO_YES
from analytics.study.variable import AFTERWARDS

ENTRY_YEAR = "entry_year"
PARTS = "Taken as part of"
_RESERVED = ("patient", "time")


def _read(cells: Cells) -> tuple[ColumnKind, Read | None]:
    kind = kind_of(cells)
    return kind, None if kind in ("ignored", "date") else read_variable(cells, kind)


class Catalogue:
    def __init__(self, roster: Roster) -> None:
        self.roster, self.description = roster, roster.description
        self.schedule = Schedule(roster, self.description.visits) if self.description.visits else None
        self.variables: dict[str, Read] = {}
        self.measurements: dict[str, Read] = {}
        self.kinds: dict[str, ColumnKind] = {}
        """How each column was read, unless it was empty."""
        self.persons: np.ndarray | None = None

    def add_columns(self) -> None:
        left_out = []
        columns = dict(data_columns(self.description, self.roster.tables))
        for (cells, repeated), (kind, read) in zip(columns.items(), side_by_side(_read, list(columns)), strict=True):
            if read is None:
                left_out += [] if cells.choices.kind else [f"“{cells.name}”"]
                self._note_persons(cells)
            elif repeated and self.schedule:
                self._add_measurement(self.schedule, cells, read)
            else:
                self.variables[cells.name] = read
            self.kinds[cells.name] = "" if kind == "numeric" and np.isnan(cells.numbers).all() else kind
            self.roster.notes += spelling_note(cells)
        if left_out:
            self.roster.notes.append(f"Left out as identifiers, dates or free text: {wording.listing(left_out)}.")

    def _note_persons(self, cells: Cells) -> None:
        """A flat table may repeat an identifier. A row with none is a person of its own."""
        if self.description.patients.id or cells.name != identifier_of(cells.table):
            return
        codes, _ = cells.raw.replace("", None).factorize()
        persons = np.where(codes < 0, -1 - np.arange(len(codes)), codes)
        if repeats := len(persons) - len(np.unique(persons)):
            self.persons = persons
            self.roster.warn(
                f"“{cells.name}” has duplicate identifiers: {wording.count(repeats, 'row')} with one already seen. "
                "Each row is counted, but tests and intervals take only a person's first."
            )

    def _add_measurement(self, schedule: Schedule, cells: Cells, read: Read) -> None:
        check_shape(schedule.table.name, len(schedule.time), len(self.measurements) + 1)
        values = schedule.at_visits(cells, read.values)
        if self.description.is_long and cells.table is self.roster.table:
            if (fixed := schedule.fixed(values)) is not None:
                self.variables[cells.name] = read._replace(values=fixed)
                return
        elif cells.name in self.variables and schedule.repeats(values, self.variables[cells.name].values):
            return
        name = f"{cells.name} (measured)" if cells.name in _RESERVED else cells.name
        read = read.changed(name=name)._replace(values=values)
        self.measurements[name] = read
        if name not in self.variables and not pd.isna(at_entry := schedule.at_entry(values)).all():
            self.variables[name] = read._replace(values=at_entry)

    def hide_follow_up(self) -> None:
        """The time and status of an event that was not chosen must not predict one that was, nor each other."""
        once = {name: read.variable for name, read in self.variables.items() if name not in self.measurements}
        times = [name for name in self.roster.table.columns if name not in once or once[name].is_numeric]
        pairs = paired(times, (name for name, each in once.items() if len(each.categories) == 2))
        if not self.description.events and not any(map(names_outcome, pairs)):
            return
        later = [name for name in once if name in pairs or name in pairs.values() or names_follow_up(name)]
        later = [name for name in later if self.description.column(name).afterwards is None]
        self.variables |= {name: self.variables[name].changed(known_at=AFTERWARDS) for name in later}
        if later:
            self.roster.notes.append(f"Taken as known only afterwards, so never predictors: {wording.listing(later)}.")

    def note_parts(self, events: Mapping[str, Event]) -> None:
        labels = {name: read.variable.label for name, read in self.variables.items()}
        labels |= {name: event.label for name, event in events.items()}
        wholes = {name: self.description.column(name).part_of for name in self.variables}
        for whole in dict.fromkeys(each for each in wholes.values() if each not in ("", NOTHING)):
            parts = wording.listing([labels[name] for name in wholes if wholes[name] == whole])
            if whole in labels:
                self.roster.notes.append(f"{PARTS} {labels[whole]}, so never used to predict it: {parts}.")
            else:
                self.roster.warn(f"There is no variable or event “{whole}” for {parts} to be part of.")

    def add_history(self, event: Event) -> None:
        """Who had the event before entry, unless a column already says just that."""
        name, codes = f"prior_{event.name}", np.where(np.isnan(event.time), -1, event.prevalent)
        if event.name == DEATH or not event.prevalent.any() or name in self.variables:
            return
        columns = (read.values for read in self.variables.values() if not read.variable.derived_from)
        if any(isinstance(each, pd.Categorical) and np.array_equal(each.codes, codes) for each in columns):
            return
        choices = self.description.column(name)
        choices = choices.but(block=choices.block or "history", label=choices.label or f"{event.label} before entry")
        values = pd.Categorical.from_codes(codes, NO_YES)
        self.variables[name] = described(name, values, choices, derived_from=(event.name,))

    def add_entry_year(self, days: np.ndarray) -> None:
        choices = self.description.column(ENTRY_YEAR)
        choices = choices.but(label=choices.label or "Year of entry")
        self.variables[ENTRY_YEAR] = described(ENTRY_YEAR, decimal_years(days), choices)

    def derive(self, name: str, formula: str) -> None:
        """At entry, and also at each visit if an ingredient is measured there."""
        if name in (*self.variables, *self.measurements, *_RESERVED, ""):
            raise UserError(f"The name “{name}” is taken. Give the derived variable another.")
        used: dict[str, Any] = {}

        def at_entry(source: str) -> Any:
            used[source] = self._ingredient(source)
            return used[source]

        def at_visits(source: str) -> Any:
            return self.measurements[source].values if source in self.measurements else used[source][visited]

        values, choices = compute(formula, at_entry), self.description.column(name)
        if any(self.variables[each].variable.known_at == AFTERWARDS for each in used if each in self.variables):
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
        if name in roster.table.columns and name not in follow_up and holds_dates(cells := roster.cells(name)):
            return decimal_years(roster.each(np.fmin, cells.days, roster.own_rows))
        raise unknown("variable", name, [*self.variables, *self.measurements])
