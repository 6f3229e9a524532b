"""The Data page: stored studies, and the import of a new one.

Nothing here has a callback of its own. assets/upload.js turns a click or a choice into a request, `actions` carries it
out on the draft in the workspace, and the page is drawn again from that draft.
"""

from collections.abc import Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import ClientsideFunction, Dash, Input, Output, State, dcc, get_relative_path, html, no_update

from analytics import Study, UserError
from analytics.study.importing.limits import MOST_BYTES
from analytics.workspace.drafts import Draft
from components.pages.data import dialogs
from components.pages.data.actions import Request, carry_out
from components.pages.data.library import library
from components.pages.data.review import review_of
from components.web import upload
from components.widgets import Page, message
from components.widgets.elements import aria, data


def layout(_: Study) -> html.Div:
    progress = html.Div([html.Span(), html.Progress(max="1", **aria(label="Upload"))], id="upload-progress")
    return html.Div(
        [
            *(dcc.Store(name) for name in ("data-opened", "data-request")),
            progress,
            html.Div(id="data-fault"),
            html.Div(id="data-body"),
            dbc.Modal(
                id="data-dialog", labelledby="data-dialog-title", is_open=False, scrollable=True, fade=False, size="lg"
            ),
        ],
        id="data-page",
        **data(upload=get_relative_path("/upload"), limit=MOST_BYTES),
    )


def register(app: Dash) -> None:
    upload.register(app.server)
    app.clientside_callback(
        ClientsideFunction("data", "start"), Output("data-request", "data"), Input("data-opened", "data")
    )
    app.callback(
        Output("data-body", "children"),
        Output("data-fault", "children"),
        Output("data-dialog", "children"),
        Output("data-dialog", "is_open"),
        Input("data-request", "data"),
        State("route", "data"),
        prevent_initial_call=True,
    )(respond)


def respond(sent: Mapping[str, Any], route: Mapping[str, str]) -> tuple[Any, ...]:
    request = Request(
        sent["action"], Draft.find(sent.get("draft")), sent.get("name", ""), sent.get("fields", {}), route
    )
    fault = None
    try:
        if request.action == "open":
            return no_update, None, dialogs.dialog(request, sent["dialog"]), True
        if not carry_out(request):
            return no_update, None, no_update, no_update
    except UserError as error:
        if sent.get("dialog") and request.action != "open":
            return no_update, None, dialogs.dialog(request, sent["dialog"], str(error)), True
        fault = message(str(error), "error")
    draft = Draft.find(sent.get("draft"))
    return review_of(draft, sent.get("first", 0)) if draft else library(), fault, None, False


PAGE = Page(
    path="data",
    title="Data",
    question="How do I bring my own cohort?",
    layout=layout,
    register=register,
    uses_subgroup=False,
)
