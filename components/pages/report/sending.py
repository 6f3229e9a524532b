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
from components.widgets.elements import OUTLINE, data, icon

DECKS = {
    "pins": ("Your findings", "The pins that are ticked below, in order, with their notes, counts and methods."),
    "tour": ("The tour", "A ready talk computed from this study: groups, trends, rules, classifiers and one case."),
}


def layout() -> html.Div:
    patients = dbc.Switch(id="export-patients", label="Keep individual patients' values in the file", value=False)
    cover = [_cover_line("title", "Title", "Named after the study"), _cover_line("author", "Author", "None")]
    offers = [_offer(name, title, text, patients if name == "pins" else None) for name, (title, text) in DECKS.items()]
    parts = [html.Div(cover, className="panel-form"), html.Div(offers, className="cards")]
    return html.Div([*parts, html.Div(id="export-status"), dcc.Store("exporting")], className="decks")


def _cover_line(name: str, label: str, unset: str) -> html.Label:
    """For the opening slide and the file. The browser's tab remembers it while more is pinned."""
    box = dbc.Input(id=f"deck-{name}", placeholder=unset, maxLength=200, persistence=True, persistence_type="session")
    return html.Label([html.Span(label, className="control-label"), box], className="control control-text")


def _offer(name: str, title: str, text: str, extra: Any) -> html.Section:
    buttons = [
        html.Button([icon("play-fill"), " Present"], className="btn btn-primary btn-sm", **data(present=name)),
        html.Button([icon("download"), " Export HTML"], id=f"export-{name}", className=OUTLINE),
        extra,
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
            State("deck-title", "value"),
            State("deck-author", "value"),
            State("scope", "data"),
        ],
        prevent_initial_call=True,
    )(export)


def export(*values: Any) -> list[Any]:
    waiting_for, patients, title, author, scope = values[-5:]
    if not any(trigger["value"] for trigger in ctx.triggered):
        return [no_update] * 3
    name = ctx.triggered_id.removeprefix("export-") if isinstance(ctx.triggered_id, str) else waiting_for
    patients = patients and name == "pins"
    try:
        if (deck := ready(deck_named(name, scope))) is None:
            return [
                no_update,
                [message("Computing the slides. The file follows by itself."), once_more("export")],
                name,
            ]
        text = report_html((title or "").strip(), deck, author=author or "", patients=patients)
    except UserError as error:
        return [no_update, message(str(error), "caution"), None]
    for study in {slide.provenance.study for _, slide in deck}:
        web.audit(export_action(patients), study)
    return [dcc.send_string(text, f"cohortlens-{'findings' if name == 'pins' else name}.html"), None, None]
