"""The list of pins, which can be ordered, edited and removed."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, MATCH, Dash, Input, Output, State, ctx, dcc, html, no_update

from analytics import Study, UserError, wording
from analytics.workspace import findings
from components import web
from components.address import Address
from components.report.deck import Entry, pinned
from components.report.layout import slide_body, slide_methods
from components.widgets import message
from components.widgets.downloads import notify
from components.widgets.elements import aria, icon
from components.widgets.footer import source_line

EMPTY = "Nothing is pinned yet. Press Pin on any chart, table or rule, and it appears here as it was then."
MOST_OPENED = 3
"""A longer list starts folded, so that it can be taken in and reordered."""


def listing(study: Study) -> list[Any]:
    deck = pinned(left_out_too=True)
    for title in {entry.pin.slide.provenance.study for entry in deck if entry.pin and entry.pin.slide.with_patients}:
        web.audit("opened patient-level data", title)
    damaged = [
        message(f"The pin {name} is damaged, or was made by a newer version. Its file is left as it is.", "caution")
        for name in findings.unreadable()
    ]
    cards: list[Any] = [_card(entry, opened=len(deck) <= MOST_OPENED) for entry in deck]
    return [*damaged, _strangers_notice(study), *(cards or [message(EMPTY)])]


def _strangers(study: Study) -> list[findings.Pin]:
    """The report's pins from other studies than the open one."""
    return [entry.pin for entry in pinned() if entry.pin and entry.fingerprint_now() != study.fingerprint]


def _strangers_notice(study: Study) -> html.Div | None:
    if not (pins := _strangers(study)):
        return None
    titles = wording.listing(dict.fromkeys(pin.slide.provenance.study for pin in pins))
    text = f"The report holds {wording.count(len(pins), 'pin')} from {titles}, not from the study that is open. "
    return message([text, _action("", "strangers", "Leave out of the report", "link")], "caution")


def _action(pin: str, name: str, label: Any, look: str = "quiet", **more: Any) -> html.Button:
    return html.Button(label, id={"type": "pin-action", "pin": pin, "do": name}, className=look, **more)


def _card(entry: Entry, *, opened: bool) -> html.Article:
    assert entry.pin
    pin, warning = entry.pin, entry.warning()
    action = partial(_action, pin.id)

    def text(field: str, box: Any, label: str, **more: Any) -> html.Label:
        identity, value = {"pin": pin.id, "field": field}, getattr(pin, field)
        widget = box(id={"type": "pin-text", **identity}, value=value, debounce=True, **more)
        seen = dcc.Store({"type": "pin-seen", **identity}, data=value)
        return html.Label([html.Span(label, className="visually-hidden"), widget, seen], className=f"pin-{field}")

    removing = html.Div(action("remove", "Yes, remove this pin", "menu-item"), className="menu-items")
    tick = [icon("check-square" if pin.included else "square"), "In the report"]
    actions = [
        action("exclude" if pin.included else "include", tick, **aria(pressed=pin.included)),
        action("up", icon("arrow-up"), title="Move up", **aria(label="Move up")),
        action("down", icon("arrow-down"), title="Move down", **aria(label="Move down")),
        action("table", [icon("download"), "Table"], title="The table as it was pinned, as CSV"),
        html.Details([html.Summary([icon("trash"), "Remove"], className="quiet"), removing], className="menu"),
    ]
    source = source_line(pin.slide.provenance, pin.slide.analysed)
    finding = [*slide_body(pin.slide, patients=True), slide_methods(pin.slide)]
    return html.Article(
        [
            html.Header([icon("pencil"), text("title", dbc.Input, "Title"), html.Div(actions, className="actions")]),
            text("note", dbc.Textarea, "Note", rows=min(pin.note.count("\n") + 1, 6), placeholder="Add a note"),
            message(warning, "caution") if warning else None,
            html.Details([html.Summary(source), *finding], className="expert", open=opened),
        ],
        className="answer slide pin" if pin.included else "answer slide pin left-out",
        key=pin.id,
    )


def register(app: Dash) -> None:
    app.callback(
        [Output("pins", "children"), Output("download", "data", allow_duplicate=True)],
        Input({"type": "pin-action", "pin": ALL, "do": ALL}, "n_clicks"),
        State("scope", "data"),
        prevent_initial_call=True,
    )(act)
    text, seen = ({"type": kind, "pin": MATCH, "field": MATCH} for kind in ("pin-text", "pin-seen"))
    app.callback(
        [Output(text, "value"), Output(seen, "data")],
        Input(text, "value"),
        State(seen, "data"),
        prevent_initial_call=True,
    )(save)


def act(_: list[int | None], scope: str) -> list[Any]:
    if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"]:
        return [no_update, no_update]
    pressed: Mapping[str, str] = ctx.triggered_id
    try:
        match pressed["do"]:
            case "table":
                pin, table = findings.with_table(pressed["pin"])
                exported = "patient-level data" if pin.slide.with_patients else "a table"
                web.audit(f"exported {exported}", pin.slide.provenance.study)
                return [no_update, dcc.send_bytes(table, f"{pin.finding.panel}-{pin.finding.view}.csv")]
            case "remove":
                findings.remove(pressed["pin"])
            case "include" | "exclude" as choice:
                findings.include([pressed["pin"]], choice == "include")
            case "strangers":
                findings.include((pin.id for pin in _strangers(Address(scope).study())), False)
            case direction:
                findings.move(pressed["pin"], -1 if direction == "up" else 1)
    except UserError as error:
        notify(str(error))
    return [listing(Address(scope).study()), no_update]


def save(text: str | None, seen: str) -> list[Any]:
    text, box = text or "", ctx.triggered_id
    if text == seen:
        return [no_update, no_update]
    try:
        stored = findings.edit(box["pin"], box["field"], text, seen)
    except UserError as error:
        notify(str(error))
        return [no_update, no_update]
    notify("Saved." if stored == text else "Someone else changed this meanwhile, so both versions are kept.")
    return [no_update if stored == text else stored, stored]
