"""Puts a study together from its tables and its description."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from analytics import wording
from analytics.errors import UserError
from analytics.study.about import About
from analytics.study.event import Event
from analytics.study.importing.catalogue import ENTRY_YEAR, Catalogue
from analytics.study.importing.description import NO_CHOICES, ColumnKind, Description
from analytics.study.importing.events import read_events
from analytics.study.importing.groups import read_groups
from analytics.study.importing.leaks import Outcome, parts_of
from analytics.study.importing.roster import Roster
from analytics.study.importing.suggesting import suggestions
from analytics.study.importing.tables import Tables
from analytics.study.importing.variables import Read
from analytics.study.study import Study


@dataclass(frozen=True)
class Imported:
    study: Study
    description: Description
    variables: dict[str, Read]
    measurements: dict[str, Read]
    kinds: dict[str, ColumnKind]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def settled(self) -> Description:
        """The description with every guessed kind written down, so that a newer export is read the same way."""
        columns = self.description.columns
        kinds = {name: columns.get(name, NO_CHOICES).but(kind=kind) for name, kind in self.kinds.items() if kind}
        return self.description.but(columns=columns | kinds)


def build(description: Description, tables: Tables, notes: Sequence[str] = ()) -> Imported:
    """Columns that turn out to be parts of the outcome are recorded as such, unless the description speaks of them."""
    imported = _build(description, tables, notes)
    if not (outcome := Outcome.of(imported.study)):
        return imported
    columns = description.columns
    parts = [name for name in parts_of(imported.study, outcome) if not description.column(name).part_of]
    parts = [name for name in parts if not imported.study.leaks(name, outcome.name)]
    recorded = {name: columns.get(name, NO_CHOICES).but(part_of=outcome.name) for name in parts}
    return _build(description.but(columns=columns | recorded), tables, notes) if parts else imported


def _build(description: Description, tables: Tables, notes: Sequence[str]) -> Imported:
    roster = Roster(description, tables)
    roster.notes += notes
    events = read_events(roster)
    found = _catalogue(roster, events)
    groups = read_groups(description.groups, found.variables, roster.notes)
    patients = pd.DataFrame({name: read.values for name, read in found.variables.items()}, copy=False)
    study = Study(
        about=_about(found, events),
        patients=patients.set_axis(roster.identifiers),
        variables={name: read.variable for name, read in found.variables.items()},
        measurements={name: read.variable for name, read in found.measurements.items()},
        events=events,
        groups=groups,
        persons=found.persons,
    )
    if found.schedule:
        study = replace(
            study, visits=found.schedule.frame({name: each.values for name, each in found.measurements.items()})
        )
    return Imported(
        study,
        description,
        found.variables,
        found.measurements,
        found.kinds,
        tuple(roster.notes),
        tuple(roster.warnings),
    )


def _catalogue(roster: Roster, events: Mapping[str, Event]) -> Catalogue:
    found = Catalogue(roster)
    found.add_columns()
    found.hide_follow_up()
    for event in events.values():
        found.add_history(event)
    if roster.entry is not None:
        found.add_entry_year(roster.entry)
    for name, derived in roster.description.derived.items():
        found.derive(name, derived.formula)
    found.note_parts(events)
    if not found.variables:
        raise UserError(f"No column of {roster.table.name} holds numbers or categories that are known at entry.")
    if shared := [name for name in events if name in found.variables]:
        raise UserError(f"“{shared[0]}” is both a column and an event. Give the event another name.")
    present = {*found.kinds, *found.variables, *roster.columns_read}
    if absent := [f"“{name}”" for name in roster.description.columns if name not in present]:
        roster.warn(f"There are choices for {wording.listing(absent)}, which no table has.")
    return found


def _about(found: Catalogue, events: Mapping[str, Event]) -> About:
    description, roster = found.description, found.roster
    return About(
        title=description.title or "Table",
        credit=description.credit,
        assumptions=(*roster.notes, *roster.warnings),
        age=next((name for name, read in found.variables.items() if read.measure == "age"), ""),
        entry_year=ENTRY_YEAR if roster.entry is not None else "",
        suggested=suggestions(description.outcome, found.variables, found.measurements, events),
        visit_repairs=found.schedule.repairs if found.schedule else {},
    )
