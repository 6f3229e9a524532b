"""A first description of tables that came without one."""

import re
from collections.abc import Iterator

from analytics import wording
from analytics.errors import UserError
from analytics.study.importing.description import Column, Description, EventChoices, Patients, Source, Visits
from analytics.study.importing.names import words
from analytics.study.importing.pairing import names_follow_up, names_outcome, paired, stem
from analytics.study.importing.survey import DEAD, Survey, identifier_of, tells_rows_apart
from analytics.study.importing.tables import Tables

MOST_EVENTS = 20
_ENTRY = re.compile(r"entry|baseline|enrol|inclusion|index|start|admission|admit|recruit|randomi|consent|vstup")
_VISIT_NUMBER = re.compile(r"(period|visit|exam|wave)[ _.]?(no|nr|num|number)?", re.IGNORECASE)
_LABELS = {
    "cvd": "Cardiovascular disease",
    "mi": "Myocardial infarction",
    "chd": "Coronary heart disease",
    "anychd": "Any coronary heart disease",
    "hospmi": "Infarction in hospital",
    "mi_fchd": "Infarction or fatal coronary disease",
    "hyperten": "Hypertension",
}
Events = Iterator[tuple[str, EventChoices]]


def guess(tables: Tables, given: Description, *, reviewed: bool = False) -> Description:
    """Fills in patients, visits and events. A flat table's columns become events only if someone will review them."""
    sources = _usable(tables)
    home = given.located(given.patients) if given.patients.table else _patients_table(tables, sources)
    own = Survey(home, tables[home], given, identifier_of(tables[home]))
    repeats = bool(own.identifier) and not tells_rows_apart(own.table, own.identifier)
    visits = _visits(own, Source()) if repeats and own.looks_long else None
    shared = any(tables[each] is not own.table and own.identifier in tables[each].columns for each in sources)
    identifier = "" if repeats and not visits and not shared else own.identifier
    linked = (each for each in sources if tables[each] is not own.table and identifier in tables[each].columns)
    others = [Survey(each, tables[each], given, identifier) for each in linked]
    for other in others:
        visits = visits or (None if other.event_column else _visits(other, other.source))
    found = given.but(patients=Patients(**home.model_dump(), id=identifier), visits=visits)
    if visits:
        counters = filter(_VISIT_NUMBER.fullmatch, tables[found.located(visits)].columns)
        found = found.but(columns=dict.fromkeys(counters, Column(kind="ignored")) | found.columns)
    return _with_events(found, own, others) if visits or others or reviewed else found


def _usable(tables: Tables) -> list[Source]:
    """Among several sheets, an empty one or a page of notes is passed over. A whole file never is."""
    usable = []
    for source in tables.sources:
        try:
            usable += [source] if len(tables[source].columns) > 1 or not source.table else []
        except UserError:
            if not source.table:
                raise
    return usable or tables.sources[:1]


def _patients_table(tables: Tables, sources: list[Source]) -> Source:
    """The one that knows the most patients, and best with a row for each."""

    def fitness(source: Source) -> tuple[bool, bool, int]:
        frame, name = tables[source].frame, identifier_of(tables[source])
        return bool(name), tells_rows_apart(tables[source], name), frame[name].nunique() if name else frame.size

    if not sources:
        raise UserError("There is no table to import.")
    return sources[0] if len(sources) == 1 else max(sources, key=fitness)


def _visits(survey: Survey, source: Source) -> Visits | None:
    if not (time := survey.time_of_row):
        return None
    visits = Visits(**source.model_dump(), time=time, time_unit=survey.unit(time))
    value = next((name for name in survey.rest if words(name) in ("value", "result", "hodnota")), "")
    names = [name for name in survey.rest if value and name != value and survey.kinds[name] == "nominal"]
    names.sort(key=lambda name: survey.sample.duplicated([survey.identifier, time, name]).sum())
    return visits.but(name=names[0], value=value) if names else visits


def _with_events(found: Description, own: Survey, others: list[Survey]) -> Description:
    names = own.unchanging() if found.is_long else list(own.kinds)
    entry = next((name for name in names if own.is_date(name) and _ENTRY.search(words(name))), "")
    dated = bool(entry or (found.visits and not found.visits.time_unit))
    names = [name for name in names if name != entry and (dated or not own.is_date(name))]
    until = next((name for name in names if own.is_time(name) and names_follow_up(name)), "")
    events = dict(_column_events(own, names, until, found.visits.time_unit if found.visits and found.is_long else ""))
    ends = [each.until or each.time for name, each in events.items() if name in ("death", "event")]
    until = next(iter(ends), until)
    for other in others:
        events = dict(_row_events(other, until, own.unit(until) if until else "")) | events
    taken = {column for each in events.values() for column in (each.time, each.status) if not each.file}
    events = {f"{name}_event" if name in own.kinds.keys() - taken else name: each for name, each in events.items()}
    return found.but(patients=found.patients.but(entry=entry), events=events)


def _name(text: str) -> str:
    return "death" if stem(text) == "death" else "event" if not stem(text) else words(text).replace(" ", "_")


def _column_events(own: Survey, names: list[str], until: str, usual_unit: str) -> Events:
    times = [name for name in names if own.is_time(name)]
    values = {name: own.happened(name) for name in names if times and name not in times}
    pairs = paired(times, filter(values.get, values))
    for status, time in pairs.items():
        name = "death" if DEAD.fullmatch(values[status]) else _name(status)
        timing = {"time": time, "time_unit": own.unit(time) or ("" if own.is_date(time) else usual_unit)}
        end = until if until != time and own.has_gaps(time) else ""
        yield name, EventChoices(**timing, label=_LABELS.get(name, ""), status=status, value=values[status], until=end)
    for time in times:
        if until and own.is_date(time) and time not in (until, *pairs.values()) and names_outcome(time):
            yield _name(stem(time)), EventChoices(label=_LABELS.get(stem(time), ""), time=time, until=until)


def _row_events(survey: Survey, until: str, until_unit: str) -> Events:
    if not (status := survey.event_column):
        return
    timing = {"time": survey.time_of_row, "time_unit": survey.unit(survey.time_of_row)}
    common = survey.source.model_dump() | timing | {"status": status, "until": until, "until_unit": until_unit}
    for value in survey.cells[status].categorical().value_counts().sort_values(ascending=False).index[:MOST_EVENTS]:
        name = _name(value)
        yield name, EventChoices(**common, label=_LABELS.get(name, wording.capitalised(value)), value=value)
