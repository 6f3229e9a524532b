"""The header, and the page that the address names."""

from collections.abc import Mapping, Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import ClientsideFunction, Dash, Input, Output, State, dcc, get_relative_path, html
from flask import current_app

from analytics import Study, UserError, open_study
from analytics.opening import stored_studies
from components import web
from components.address import Address, go
from components.frame import subgroup_bar
from components.widgets import Page, button, embed, message
from components.widgets.elements import aria, data, icon
from components.widgets.markup import packed

_STORES = ("address", "route", "scope", "move", "download-request", "pin-request", "code-request")


def layout(pages: Sequence[Page], root: str) -> html.Div:
    brand = html.Span([html.Span(className="logo"), "CohortLens"], className="brand")
    header = html.Header(
        [brand, html.Nav(id="navigation", **aria(label="Pages")), html.Div(id="study-menu")], className="masthead"
    )
    offline = message("The server is not answering. Check that CohortLens is running, then reload.", "error")
    frame = [
        *(dcc.Store(name) for name in _STORES),
        dcc.Store("root", data=root),
        dcc.Download("download"),
        header,
        subgroup_bar.layout(),
        html.Main([html.Div(offline, className="offline"), html.Div(id="content")]),
        dbc.Toast(id="notice", is_open=False, duration=6000, className="notice"),
        *(page.everywhere() for page in pages if page.everywhere),
    ]
    return html.Div([packed(frame)])


def register(app: Dash, pages: Sequence[Page]) -> None:
    app.clientside_callback(ClientsideFunction("address", "start"), Output("address", "data"), Input("root", "data"))
    app.clientside_callback(ClientsideFunction("address", "go"), Input("move", "data"), prevent_initial_call=True)
    app.clientside_callback(
        ClientsideFunction("address", "split"),
        [Output("route", "data"), Output("scope", "data")],
        Input("address", "data"),
        [State("route", "data"), State("scope", "data")],
    )

    @app.callback(
        [Output(name, "children") for name in ("navigation", "study-menu", "content")],
        Output("subgroup-bar", "hidden"),
        Input("route", "data"),
        prevent_initial_call=True,
    )
    def show_page(route: Mapping[str, str]) -> list[Any]:
        address = Address(route["query"])
        page = next((page for page in pages if page.path == (route["page"] or pages[0].path)), None)
        links = [_link(each.title, each.path, go(page=each.path), current=each is page) for each in pages]
        try:
            study = address.study()
        except UserError as error:
            mistake = message([str(error), button("Open the default study", go(study=""))], "error")
            return [*map(packed, (links, _study_menu("Choose a study"), mistake)), True]
        content = _content(page, study, address) if page else message("There is no such page. Choose one above.")
        return [*map(packed, (links, _study_menu(study.about.title), content)), not (page and page.uses_subgroup)]


def _content(page: Page, study: Study, address: Address) -> list[Any]:
    title = html.Div([html.H1(page.title), html.P(page.question)], className="page-title")
    top = [_simulated() if study.about.simulated else None, title]
    if page.layout:
        return [*top, html.Div(page.layout(study))]
    tab = next((tab for tab in page.tabs if tab.name == address.get("tab")), page.tabs[0])
    links = [
        _link(each.title, f"{page.path}?tab={each.name}", go(tab=each.name), current=each is tab) for each in page.tabs
    ]
    tabs = html.Nav(links, className="tabs", **aria(label="Views"))
    return [*top, tabs, html.Div([embed(panel) for panel in tab.panels], key=f"{page.path} {tab.name}")]


def _link(label: str, path: str, move: str, *, current: bool) -> html.A:
    return html.A(label, href=get_relative_path(f"/{path}"), **data(go=move), **aria(current=current and "page"))


def _simulated() -> html.Div:
    how: list[Any] = [
        " Nothing here says anything about real patients. For the real STULONG cohort, run ",
        html.Code("cohortlens fetch stulong"),
        " or ",
        button("use the Data page", go(page="data"), "link"),
        ".",
    ]
    return html.Div(
        [icon("cone-striped"), html.Span([html.Strong("These data are simulated."), *how])], className="simulated"
    )


def _study_menu(current: str) -> list[Any]:
    studies, default = stored_studies(), current_app.config["STUDY"]
    if default not in studies:
        studies = {"": open_study(default).about.title, **studies}
    items = [button(title, go(study=name), "menu-item") for name, title in studies.items()]
    items.append(button([icon("plus"), "Bring your own"], go(page="data"), "menu-item"))
    summary = html.Summary([icon("database"), html.Span(current), icon("chevron-down")], title="Choose a study")
    menu = html.Details([summary, html.Div(items, className="menu-items")], className="menu")
    if not (user := web.signed_in_user()):
        return [menu]
    leave = html.Button([icon("box-arrow-right"), "Sign out"], className="quiet", title=f"Signed in as {user}")
    return [menu, html.Form(leave, action=get_relative_path("/sign-out"), method="POST")]
