"""The dialogs behind every card's Pin and “Question as code” buttons."""

from collections.abc import Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, State, dcc, html, no_update

from analytics import UserError
from analytics.export import csv_bytes
from analytics.workspace import findings
from components.report.as_code import as_command, as_python, as_toml
from components.report.slides import make_slide
from components.widgets import button, go, message
from components.widgets.downloads import notify
from components.widgets.panel import PanelRequest


def layout() -> html.Div:
    note = [
        html.Label("Note (optional)", htmlFor="pin-note", className="control-label"),
        dbc.Textarea(id="pin-note", rows=3, placeholder="What should the audience take from this?"),
        html.Div(id="pin-error"),
    ]
    save = dbc.ModalFooter(html.Button("Pin to the report", id="pin-save", className="btn btn-primary"))
    return html.Div(
        [_dialog("pin", "Pin this finding", note, save), _dialog("code", "The question as code", size="lg")]
    )


def _dialog(name: str, title: str, body: Any = None, footer: Any = None, **options: Any) -> dbc.Modal:
    header = dbc.ModalHeader(dbc.ModalTitle(title, id=f"{name}-title", class_name="fs-5"))
    parts = [header, dbc.ModalBody(body, id=f"{name}-body"), footer]
    return dbc.Modal(parts, id=f"{name}-dialog", labelledby=f"{name}-title", fade=False, **options)


def register(app: Dash) -> None:
    app.clientside_callback(
        "() => [true, '', null]",
        [Output("pin-dialog", "is_open"), Output("pin-note", "value"), Output("pin-error", "children")],
        Input("pin-request", "data"),
        prevent_initial_call=True,
    )
    app.callback(
        Output("pin-dialog", "is_open", allow_duplicate=True),
        Output("pin-error", "children", allow_duplicate=True),
        Input("pin-save", "n_clicks"),
        [State("pin-request", "data"), State("pin-note", "value")],
        running=[(Output("pin-save", "disabled"), True, False)],
        prevent_initial_call=True,
    )(pin)
    app.callback(
        [Output("code-dialog", "is_open"), Output("code-body", "children")],
        Input("code-request", "data"),
        prevent_initial_call=True,
    )(show_code)


def pin(_: int, sent: Mapping[str, Any], note: str | None) -> list[Any]:
    try:
        wanted = PanelRequest(sent)
        asked = wanted.asked()
        answer, view = asked.answer(), asked.panel.view(sent["view"])
        finding = findings.Finding(
            panel=asked.panel.name,
            view=view.name,
            settings={**asked.question.model_dump(mode="json"), **asked.options},
            study=wanted.address.source(),
            group=asked.subgroup.group,
            where=answer.provenance.where,
        )
        slide = make_slide(asked, view.name, answer, sent["rows"])
        findings.add(finding, slide, note or "", csv_bytes(answer.tables[view.table], answer.provenance))
    except UserError as error:
        return [no_update, message(str(error), "error")]
    notify(["Pinned. ", button("Open the report", go(page="report"), "link")])
    return [False, None]


def show_code(sent: Mapping[str, Any]) -> list[Any]:
    try:
        wanted = PanelRequest(sent)
        source, study = wanted.asked().answer().provenance, wanted.address.source()
    except UserError as error:
        return [True, message(str(error), "error")]
    listings = {
        "Save this as question.toml": as_toml(source),
        "and run": as_command(source, study),
        "Or in Python": as_python(source, study),
    }
    return [True, [_listing(label, text) for label, text in listings.items()]]


def _listing(label: str, text: str) -> html.Div:
    heading = html.Div([label, dcc.Clipboard(content=text, title="Copy")], className="control-label")
    return html.Div([heading, html.Pre(text, tabIndex=0)], className="listing")
