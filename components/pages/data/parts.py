"""The cards in which a draft's shape, events, groups, derived variables and blocks are chosen."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dash import html

from analytics import Study, UserError
from analytics.study.importing import Description, Tables
from analytics.study.importing.description import Source
from analytics.study.importing.formats.delimited import ENCODINGS
from analytics.study.importing.groups import ADAPTED, adapted_from
from analytics.study.importing.limits import MOST_GROUPS
from analytics.study.importing.review import Review
from components.pages.data.forms import act, buttons, card, folded, form, opens, select, switch, table, ticks
from components.widgets.elements import icon

TIME_UNITS = {
    "days": "Days since entry",
    "weeks": "Weeks since entry",
    "months": "Months since entry",
    "years": "Years since entry",
}
DATE_ORDERS = {"day-first": "Day first: 31/12/2020", "month-first": "Month first: 12/31/2020"}
DECIMAL_MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


def source_key(source: Source) -> str:
    return json.dumps([source.file, source.table])


def source_options(tables: Tables) -> dict[str, str]:
    return {source_key(each): ": ".join(filter(None, [each.file, each.table])) for each in tables.sources}


def column_names(tables: Tables, source: Source) -> list[str]:
    with suppress(UserError):
        return list(tables[source].columns)
    return []


def _reading(description: Description) -> html.Div:
    fields = [
        select("encoding", "Encoding", ENCODINGS, description.encoding),
        select("decimal", "Decimal mark", DECIMAL_MARKS, description.decimal, none="As the numbers show"),
        select("dates", "Dates", DATE_ORDERS, description.dates, none="As the dates show"),
    ]
    return form(fields, "reading")


def reading(description: Description) -> html.Section:
    return card("How are the files written?", _reading(description))


def shape(description: Description, tables: Tables, problem: str) -> html.Section:
    patients, sources = description.patients, source_options(tables)
    own, home = column_names(tables, patients), source_key(description.located(patients))
    layouts = {
        key: "In this table: a row for each visit" if key == home else f"In {shown}" for key, shown in sources.items()
    }
    chosen = source_key(description.located(description.visits)) if description.visits else ""
    fields = [
        select("patients", "Patients", sources, home) if len(sources) > 1 else None,
        select("id", "Identifier", own, patients.id, none="None: number the rows"),
        select("entry", "Date of entry", own, patients.entry, none="None, or the first visit"),
        select("visits", "Visits", layouts, chosen, none="None: a row for each patient"),
        *_visit_fields(description, tables),
    ]
    asked = "day-first" in problem or "decimal mark" in problem or bool(description.dates or description.decimal)
    writing = folded("Encoding, decimal mark and dates", _reading(description), opened=asked)
    return card("Who are the patients, and when were they seen?", form(fields, "shape"), writing, half=True)


def _visit_fields(description: Description, tables: Tables) -> Iterator[Any]:
    if not (visits := description.visits):
        return
    names = column_names(tables, description.located(visits))
    if description.patients.id not in names or visits.id:
        yield select("visit_id", "Identifier of the patient", names, visits.id, none="The same column")
    yield select("time", "Time of visit", names, visits.time, none="Choose a column")
    yield select("time_unit", "That time is in", TIME_UNITS, visits.time_unit, none="Dates")
    yield select("name", "Name of the measurement", names, visits.name, none="Each has its own column")
    if visits.name:
        yield select("value", "Its value", names, visits.value, none="Choose a column")


def _changes(what: str, name: str) -> html.Div:
    return buttons(
        opens(icon("pencil"), what, name, "quiet", f"Edit the {what} {name}"),
        act(icon("x-lg"), "remove", "quiet", title=f"Remove the {what} {name}", name=name, fields={"what": what}),
    )


def _add(label: str, dialog: str) -> html.Button:
    return opens([icon("plus"), label], dialog)


def outcomes_of(study: Study) -> dict[str, str]:
    labels = {name: event.label for name, event in study.events.items()}
    return labels | {name: variable.label for name, variable in study.variables.items()}


def events(description: Description, study: Study | None) -> html.Section:
    rows = []
    for name, choices in description.events.items():
        event = study.events[name] if study else None
        counts = [f"{each.sum():,}" for each in (event.incident, event.prevalent)] if event else ["", ""]
        said = f"{choices.status} is {' or '.join(choices.value) or 'yes'}, at " if choices.status else ""
        source = html.Small(f"{said}{choices.time}{f' ({choices.time_unit})' if choices.time_unit else ''}")
        rows.append(
            [[html.Strong(event.label if event else choices.label or name), source], *counts, _changes("event", name)]
        )
    outcomes = outcomes_of(study) if study else {"": "The likeliest one"}
    chosen = description.outcome or (study.default_outcome if study else "")
    return card(
        "What happened to them?",
        form([select("outcome", "Outcome that the pages open on", outcomes, chosen)], "outcome") if chosen else None,
        table(["Event", "New", "Before entry", ""], rows, figures=[1, 2])
        if rows
        else html.P("With the time of an event, such as death, you also get survival curves.", className="aside"),
        actions=[_add("Event", "event")],
        half=True,
    )


def groups(description: Description, found: Review) -> html.Section:
    chosen, study = description.groups, found.imported.study if found.imported else None
    variables = study.variables if study else {}
    few = {name: each.label for name, each in variables.items() if 2 <= len(each.categories) <= MOST_GROUPS}
    factors = {name: variables[name].label for name in adapted_from(found.imported.variables)} if found.imported else {}
    meaning = "Normal (no risk factor), risk (at least one) and pathological (already has the disease)"
    fields = [
        select("column", "From a column", few, chosen.column, none="None"),
        switch("adapted", "NG, RG and PG, adapted from STULONG's risk factors", chosen.adapted, meaning),
        ticks("using", "Using", factors, set(factors) - set(chosen.ignoring)) if chosen.adapted and factors else None,
    ]
    rows = [[html.Strong(name), "", _changes("group", name)] for name in chosen.where]
    if study:
        rows = [
            [
                [html.Strong(name), html.Small(chosen.where.get(name) or (group.label if group.label != name else ""))],
                f"{group.condition.holds(study.patients).sum():,}",
                _changes("group", name) if name in chosen.where else None,
            ]
            for name, group in study.groups.items()
        ]
    notes = [note for note in found.imported.notes if note.startswith(ADAPTED)] if found.imported else []
    return card(
        "Which groups should be compared?",
        form(fields, "groups"),
        table(["Group", "Patients", ""], rows, figures=[1]) if rows else None,
        *(html.P(note, className="aside") for note in notes),
        actions=[_add("Group", "group")],
        half=True,
    )


def additions(description: Description, study: Study | None) -> html.Section:
    derived = [
        [[html.Strong(name), html.Small(each.formula)], _changes("formula", name)]
        for name, each in description.derived.items()
    ]
    variables = {**study.variables, **study.measurements} if study else {}
    blocks = [
        [
            [html.Strong(name), html.Small(", ".join(each.label for each in variables.values() if each.block == name))],
            opens(icon("pencil"), "block", name, "quiet", f"Edit the block {name}"),
        ]
        for name in dict.fromkeys(each.block for each in variables.values() if each.block)
    ]
    return card(
        "What should be derived or kept together?",
        html.P(
            "A formula makes a new variable, such as BMI. A block lets you choose several at once.", className="aside"
        ),
        table(["Derived variable", ""], derived) if derived else None,
        table(["Block", ""], blocks) if blocks else None,
        actions=[_add("Formula", "formula"), _add("Block", "block")],
        half=True,
    )
