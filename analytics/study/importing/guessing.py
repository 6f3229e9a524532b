"""A first description of tables that came without one."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import UserError
from analytics.study.importing.categories import yes_among
from analytics.study.importing.cells import Cells
from analytics.study.importing.description import Description, EventChoices, Patients, Source, Visits
from analytics.study.importing.kinds import holds_dates, kind_of
from analytics.study.importing.names import may_name_identifier, named_time_unit, words
from analytics.study.importing.pairing import names_follow_up, names_time, paired, stem
from analytics.study.importing.table import Table
from analytics.study.importing.tables import Tables

MOST_EVENTS = 20
_ENTRY = re.compile(r"entry|baseline|enrol|inclusion|index|start|admission|admit|recruit|randomi|consent|vstup")
_OF_VISIT = re.compile(r"(visit|exam|examination|study|measurement|sample|lab)?")
_DEAD = re.compile(r"dead|died|death|deceased", re.IGNORECASE)
_LABELS = {
    "cvd": "Cardiovascular disease",
    "mi": "Myocardial infarction",
    "chd": "Coronary heart disease",
    "anychd": "Any coronary heart disease",
    "hospmi": "Infarction in hospital",
    "mi_fchd": "Infarction or fatal coronary disease",
    "hyperten": "Hypertension",
}


def guess(tables: Tables, given: Description, *, reviewed: bool = False) -> Description:
    """Fills in the patients, visits and events. A flat table's columns become events only if someone will review them."""
    sources = [source for source in tables.sources if _readable(tables, source)] if len(tables.sources) > 1 else []
    home = given.patients if given.patients.table else _patients_table(tables, sources or tables.sources)
    table = tables[home]
    name = given.patients.id or identifier_of(table)
    found = given.but(patients=Patients(file=home.file, table=home.table, id=name))
    if name and not table.frame[name].is_unique:
        visits = _visits(table, name, Source(), given)
        found = found.but(visits=visits) if visits else found.but(patients=found.patients.but(id=given.patients.id))
    others = [each for each in sources if tables[each] is not table and found.patients.id in tables[each].frame]
    for source in others:
        if not found.visits and not _is_dated_rows(tables[source], name, given):
            found = found.but(visits=_visits(tables[source], name, source, given))
    if not (found.visits or others or reviewed):
        return found
    dates = [column for column in table.frame if holds_dates(Cells(table, column, given.column(column)))]
    entry = next((column for column in dates if _ENTRY.search(words(column))), "")
    found = found.but(patients=found.patients.but(entry=entry))
    events = dict(_column_events(table, found, dates))
    for source in others:
        events = dict(_row_events(tables[source], source, found, events, dates)) | events
    return found.but(events=events)


def _readable(tables: Tables, source: Source) -> bool:
    """Among several sheets, an empty one or a page of notes is passed over. A whole file never is."""
    try:
        return tables[source].frame.shape[1] > 1
    except UserError:
        if source.table:
            return False
        raise


def _patients_table(tables: Tables, sources: list[Source]) -> Source:
    def fitness(source: Source) -> tuple[bool, bool, int]:
        frame, name = tables[source].frame, identifier_of(tables[source])
        return bool(name), bool(name) and frame[name].is_unique, frame[name].nunique() if name else frame.size

    if not sources:
        raise UserError("There is no table to import.")
    return sources[0] if len(sources) == 1 else max(sources, key=fitness)


def identifier_of(table: Table) -> str:
    """The first column that is named like one and has no gaps. A mere row number comes last."""
    named = sorted(filter(may_name_identifier, table.frame), key=lambda name: words(name).startswith(("row", "visit")))
    complete = (name for name in named if table.frame[name].notna().all() and kind_of(Cells(table, name)) == "ignored")
    return table.identifier or next(complete, "")


def _time_of(table: Table, given: Description, identifier: str) -> str:
    """The column that says when a row was measured: it differs between a patient's rows."""
    frame = table.frame
    columns = [Cells(table, name, given.column(name)) for name in frame if name != identifier]
    times = [each.name for each in columns if _is_time(each)]
    repeats = frame[identifier].duplicated().sum()
    varying = [name for name in times if frame.duplicated([identifier, name]).sum() < max(repeats * 0.9, 1)]
    plain = [name for name in varying if _OF_VISIT.fullmatch(stem(name)) or holds_dates(Cells(table, name))]
    return next(iter(plain), "")


def _is_time(cells: Cells) -> bool:
    return (
        (names_time(cells.name) and cells.holds_numbers)
        or (not cells.holds_numbers and holds_dates(cells))
        or (names_time(cells.name) and _kind(cells) == "numeric")
    )


def _kind(cells: Cells) -> str:
    try:
        return kind_of(cells)
    except UserError:
        return "numeric"


def _unit(cells: Cells) -> Any:
    """Only days run to such numbers. Smaller ones could be anything, so the user is asked."""
    if holds_dates(cells):
        return ""
    return named_time_unit(cells.name) or (
        "days" if cells.holds_numbers and np.nanmax(cells.numbers, initial=0) > 2200 else ""
    )


def _rest(table: Table, given: Description, *taken: str) -> dict[str, str]:
    kinds = {name: _kind(Cells(table, name, given.column(name))) for name in table.frame if name not in taken}
    return {name: kind for name, kind in kinds.items() if kind != "ignored"}


def _visits(table: Table, identifier: str, source: Source, given: Description) -> Visits | None:
    if not (time := _time_of(table, given, identifier)):
        return None
    visits = Visits(file=source.file, table=source.table, time=time, time_unit=_unit(Cells(table, time)))
    value = next((name for name in table.frame if words(name) in ("value", "result", "hodnota")), "")
    names = (
        [name for name, kind in _rest(table, given, identifier, time, value).items() if kind == "nominal"]
        if value
        else []
    )
    names.sort(key=lambda name: table.frame.duplicated([identifier, time, name]).sum())
    return visits.but(name=names[0], value=value) if names else visits


def _is_dated_rows(table: Table, identifier: str, given: Description) -> bool:
    time = _time_of(table, given, identifier)
    rest = _rest(table, given, identifier, time)
    return bool(time) and list(rest.values()) == ["nominal"] and not Cells(table, next(iter(rest))).holds_numbers


def _event_name(text: str, table: Table, own: str = "") -> str:
    name = "death" if stem(text) == "death" else words(text).replace(" ", "_") or "event"
    return f"{name}_event" if name in table.frame and name != own else name


def _column_events(table: Table, found: Description, dates: list[str]) -> Iterator[tuple[str, EventChoices]]:
    frame, patients = table.frame, found.patients
    columns = {
        name: Cells(table, name, found.column(name)) for name in frame if name not in (patients.id, patients.entry)
    }
    if found.is_long:
        changes = frame.groupby(patients.id, sort=False).nunique().max()
        columns = {name: cells for name, cells in columns.items() if changes[name] <= 1}
    if not (patients.entry or (found.visits and not found.visits.time_unit)):
        columns = {name: cells for name, cells in columns.items() if name not in dates}
    times = [name for name, cells in columns.items() if _is_time(cells)]
    values = {name: _happened(cells) for name, cells in columns.items() if times and name not in times}
    until = next((name for name in times if names_follow_up(name)), "")
    pairs = paired(times, filter(values.get, values))
    for status, time in pairs.items():
        name = "death" if _DEAD.fullmatch(values[status]) else _event_name(status, table, status)
        name = "event" if name == "status" and "event" not in frame else name
        unit = _unit(columns[time]) or (
            found.visits.time_unit if found.is_long and found.visits and time not in dates else ""
        )
        end = until if until != time and frame[time].replace("", None).hasnans else ""
        yield (
            name,
            EventChoices(
                label=_LABELS.get(name, ""),
                time=time,
                time_unit=unit,
                status=status,
                value=(values[status],),
                until=end,
            ),
        )
    for time in times:
        if (
            until
            and time in dates
            and time not in (until, *pairs.values())
            and stem(time)
            and frame[time].replace("", None).hasnans
        ):
            name = _event_name(stem(time), table)
            yield name, EventChoices(label=_LABELS.get(name, ""), time=time, until=until)


def _happened(cells: Cells) -> str:
    """The value of a column with two that plainly means an event."""
    if _kind(cells) != "nominal":
        return ""
    categories = cells.categorical().categories.tolist()
    return next(filter(_DEAD.fullmatch, categories), "") or yes_among(categories)


def _row_events(
    table: Table, source: Source, found: Description, events: dict[str, EventChoices], dates: list[str]
) -> Iterator[tuple[str, EventChoices]]:
    identifier = found.patients.id
    if not _is_dated_rows(table, identifier, found):
        return
    time = _time_of(table, found, identifier)
    status = next(iter(_rest(table, found, identifier, time)))
    ends = [(each.until or each.time, each.time_unit) for name, each in events.items() if name in ("death", "event")]
    until, unit = next(iter(ends + [(name, "") for name in dates if names_follow_up(name)]), ("", ""))
    counts = pd.Series(Cells(table, status).categorical()).value_counts()
    for value in counts.index[:MOST_EVENTS]:
        name = words(value).replace(" ", "_") or "event"
        yield (
            name,
            EventChoices(
                file=source.file,
                table=source.table,
                label=_LABELS.get(name, wording.capitalised(value)),
                time=time,
                time_unit=_unit(Cells(table, time)),
                status=status,
                value=(value,),
                until=until,
                until_unit=unit,
            ),
        )
