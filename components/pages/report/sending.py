"""The buttons that present a deck or export it."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update

from analytics import UserError
from components import web
from components.pages.report.decks import deck_named, once_more
from components.report.deck import ready
from components.report.export import export_action, report_html
from components.widgets import message
from components.widgets.elements import data, icon

DECKS = {
    "pins": ("Your findings", "The pins that are ticked below, in order, with their notes, counts and methods."),
    "tour": ("The tour", "A ready talk computed from this study: groups, trends, rules, classifiers and one case."),
}


def layout() -> html.Div:
    patients = dbc.Switch(id="export-patients", label="Keep individual patients' values in the file", value=False)
    heading = dbc.Input(id="export-title", placeholder="Title of the file", size="sm", maxLength=200)
    extras = [html.Label([html.Span("Title of the file", className="visually-hidden"), heading]), patients]
    offers = [_offer(name, title, text, extras if name == "pins" else []) for name, (title, text) in DECKS.items()]
    return html.Div(
        [html.Div(offers, className="cards"), html.Div(id="export-status"), dcc.Store("exporting")], className="decks"
    )


def _offer(name: str, title: str, text: str, extras: list[Any]) -> html.Section:
    buttons = [
        html.Button([icon("play-fill"), " Present"], className="btn btn-primary btn-sm", **data(present=name)),
        html.Button(
            [icon("download"), " Export HTML"], id=f"export-{name}", className="btn btn-outline-primary btn-sm"
        ),
        *extras,
    ]
    content = [html.H2(title), html.P(text, className="sentence"), html.Div(buttons, className="buttons")]
    return html.Section(content, className="answer half", id=f"deck-{name}")


def register(app: Dash) -> None:
    app.callback(
        Output("download", "data", allow_duplicate=True),
        [Output("export-status", "children"), Output("exporting", "data")],
        [
            *(Input(f"export-{name}", "n_clicks") for name in DECKS),
            Input({"type": "export", "tick": ALL}, "n_intervals"),
        ],
        [
            State("exporting", "data"),
            State("export-patients", "value"),
            State("export-title", "value"),
            State("scope", "data"),
        ],
        prevent_initial_call=True,
    )(export)


def export(*values: Any) -> list[Any]:
    waiting_for, patients, typed, scope = values[-4:]
    if not any(trigger["value"] for trigger in ctx.triggered):
        return [no_update] * 3
    name = ctx.triggered_id.removeprefix("export-") if isinstance(ctx.triggered_id, str) else waiting_for
    patients = patients and name == "pins"
    try:
        title, entries = deck_named(name, scope)
        if (deck := ready(entries)) is None:
            return [
                no_update,
                [message("Computing the slides. The file follows by itself."), once_more("export")],
                name,
            ]
        text = report_html(title or (typed or "").strip(), deck, patients=patients)
    except UserError as error:
        return [no_update, message(str(error), "caution"), None]
    for study in {slide.provenance.study for _, slide in deck}:
        web.audit(export_action(patients), study)
    return [dcc.send_string(text, f"cohortlens-{'findings' if name == 'pins' else name}.html"), None, None]
