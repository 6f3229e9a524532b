"""The forms that open over the page. One that is refused opens again with what was typed."""

from collections.abc import Callable, Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import html

from analytics import wording
from analytics.study.importing.clinical import MEASURES
from analytics.study.importing.description import EventChoices
from analytics.study.importing.review import ColumnReview, Review, review
from analytics.study.importing.variables import NOTHING
from analytics.workspace import studies
from components.pages.data import edits, parts
from components.pages.data.actions import Request
from components.pages.data.columns import CATEGORIES_SHOWN, KINDS, is_afterwards
from components.pages.data.forms import PRIMARY, act, folded, form, lines, select, switch, text, ticks
from components.widgets import message
from components.widgets.elements import data

Dialog = tuple[str, list[Any]]
_BACKTICKS = "Put `backticks` around a name that has spaces or signs."


def dialog(request: Request, kind: str, fault: str = "") -> html.Div:
    title, fields = _DIALOGS[kind](request)
    label, look = ("Delete", "btn btn-danger") if kind == "delete" else ("Apply", PRIMARY)
    parts = [
        dbc.ModalHeader(dbc.ModalTitle(title, id="data-dialog-title")),
        dbc.ModalBody([message(fault, "error") if fault else None, html.Div(fields, className="fields")]),
        dbc.ModalFooter(
            [act("Cancel", "close", "quiet"), act(label, kind, f"{look} submit", name=request.name, dialog=kind)]
        ),
    ]
    return html.Div(parts, className="data-dialog", **data(form=""))


def _typed(request: Request, /, **saved: Any) -> Mapping[str, Any]:
    return saved | dict(request.fields)


def _column(request: Request) -> Dialog:
    found = review(request.description, request.tables)
    column = edits.column_named(found, request.name)
    choices, variable = column.cells.choices, column.variable
    now = _typed(
        request,
        **edits.column_fields(column),
        afterwards=is_afterwards(request.name, found) or bool(choices.afterwards),
    )
    how = "One to a line, in order. To rename or merge, write 1 = male. Among numbers, write <5 = 2.5."
    chosen = any(now.get(key) for key in ("block", "cuts", "measures", "dates", "decimal", "part_of", "afterwards"))
    details = html.Div(_column_details(column, found, now), className="fields")
    return f"Column “{request.name}”", [
        message(column.problem, "caution") if column.problem else None,
        text("label", "Label", now["label"], placeholder=variable.label if variable else request.name),
        select("kind", "Kind", KINDS, now["kind"]),
        text("unit", "Unit", now["unit"], placeholder=variable.unit if variable else ""),
        text("missing", "Missing codes", now["missing"], "Between semicolons, as in 999; not done"),
        lines("values", "Categories, or cells to recode", now["values"], how),
        folded("Block, thresholds, format and use as a predictor", details, opened=chosen or bool(column.problem)),
    ]


def _column_details(column: ColumnReview, found: Review, now: Mapping[str, Any]) -> list[Any]:
    block, cuts = (column.variable.block, column.variable.cuts) if column.variable else ("", ())
    measures = {key: each.label for key, each in MEASURES.items()} | {NOTHING: "None of these"}
    outcomes = parts.outcomes_of(found.imported.study) if found.imported else {}
    wholes = {NOTHING: "Nothing"} | {name: label for name, label in outcomes.items() if name != column.cells.name}
    recognised = measures[column.measure] if column.measure else "Not recognised"
    usual = "; ".join(map(wording.exact, cuts))
    uses, leak = "For thresholds, impossible values and groups", "An outcome made from it, which it must not predict"
    return [
        text("block", "Block", now["block"], placeholder=block),
        text("cuts", "Clinical thresholds", now["cuts"], "Between semicolons", placeholder=usual),
        select("measures", "It measures", measures, now["measures"], none=recognised, hint=uses),
        select("dates", "Dates", parts.DATE_ORDERS, now["dates"], none="As the dates show")
        if column.kind == "date"
        else select("decimal", "Decimal mark", parts.DECIMAL_MARKS, now["decimal"], none="As the numbers show"),
        select("part_of", "It is part of", wholes, now["part_of"], none="Whatever the data show", hint=leak),
        switch("afterwards", "Known only after entry, so it must never be a predictor", now["afterwards"]),
    ]


def _event(request: Request) -> Dialog:
    description, tables = request.description, request.tables
    saved = description.events.get(request.name, EventChoices(time=""))
    source = parts.source_key(description.located(saved))
    label = saved.label or wording.capitalised(request.name.replace("_", " "))
    now = _typed(
        request,
        **saved.model_dump() | {"source": source, "label": label, "value": "; ".join(saved.value), "closing": ""},
    )
    names, own = (
        parts.column_names(tables, edits.source_of(now["source"])),
        parts.column_names(tables, description.patients),
    )
    until, closing = (now["until"], now["closing"]) if now["until"] in ("", *own) else ("", now["until"])
    sources = parts.source_options(tables)
    elsewhere = form([select("source", "Table", sources, now["source"])], "open", dialog="event", name=request.name)
    fields = [
        text("label", "Name", now["label"], "Call death “Death”, so that it ends the risk of other events"),
        elsewhere if len(sources) > 1 else html.Div(),
        select(
            "time", "Time", names, now["time"], none="Choose a column", hint="Of the event, or of the end of follow-up"
        ),
        select("time_unit", "That time is in", parts.TIME_UNITS, now["time_unit"], none="Dates"),
        select("status", "Status", names, now["status"], none="None: it happened wherever it has a time"),
        text(
            "value",
            "Status that means “happened”",
            now["value"],
            "Any other means that follow-up ended without it",
            placeholder="1 or yes",
        ),
        select(
            "until",
            "End of follow-up",
            own,
            until,
            none="The same column as the time",
            hint="For those who have no time above",
        ),
        text("closing", "Or one closing date", closing, placeholder="2020-12-31"),
    ]
    return "Event", fields


def _variables(request: Request) -> html.P:
    """With their categories, which a condition must spell as they are."""
    columns = [each for each in review(request.description, request.tables).columns if each.kind != "ignored"]
    names = [
        f"{each.cells.name} ({', '.join(few)})"
        if each.variable and 0 < len(few := each.variable.categories) <= CATEGORIES_SHOWN
        else each.cells.name
        for each in columns
    ]
    return html.P(f"Variables: {', '.join([*request.description.derived, *names][:200])}", className="aside wide")


def _group(request: Request) -> Dialog:
    now = _typed(request, name=request.name, where=request.description.groups.where.get(request.name, ""))
    how = f'For example, age >= 60 and smoker == "yes". {_BACKTICKS}'
    condition = text("where", "Condition", now["where"], how, wide=True)
    return "Group", [text("name", "Name", now["name"]), condition, _variables(request)]


def _formula(request: Request) -> Dialog:
    saved = request.description.derived.get(request.name)
    now = _typed(
        request,
        name=request.name,
        formula=saved.formula if saved else "",
        unit=request.description.column(request.name).unit,
    )
    how = f"Use + − * / ^, log, sqrt, abs, min, max and mean, or a condition for a yes or no. {_BACKTICKS}"
    formula = text("formula", "Formula", now["formula"], how, placeholder="weight / (height / 100) ^ 2", wide=True)
    return "Derived variable", [
        text("name", "Name", now["name"], placeholder="BMI"),
        text("unit", "Unit", now["unit"]),
        formula,
        _variables(request),
    ]


def _block(request: Request) -> Dialog:
    variables = edits.variables_of(review(request.description, request.tables))
    now = _typed(
        request,
        name=request.name,
        members=[name for name, each in variables.items() if each.block and each.block == request.name],
    )
    labels = {name: each.label for name, each in variables.items()}
    return "Block", [
        text("name", "Name", now["name"], placeholder="lifestyle"),
        ticks("members", "Variables", labels, now["members"]),
    ]


def _rename(request: Request) -> Dialog:
    now = _typed(request, title=studies.find(request.name).title)
    return "Rename the study", [text("title", "Title", now["title"], "Links to it keep working.", wide=True)]


def _delete(request: Request) -> Dialog:
    warning = "Its data and cached answers are removed. Its pinned findings, and the files it came from, stay."
    return f"Delete “{studies.find(request.name).title}”?", [html.P(warning, className="wide")]


_DIALOGS: dict[str, Callable[[Request], Dialog]] = {
    "column": _column,
    "event": _event,
    "group": _group,
    "formula": _formula,
    "block": _block,
    "rename": _rename,
    "delete": _delete,
}
