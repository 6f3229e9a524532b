"""The form that adds a filter to the subgroup."""

import math
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, State, dcc, html, no_update, set_props

from analytics import Condition, Subgroup, UserError
from analytics.questions import with_recipes
from analytics.study import Between, OneOf
from components.address import Address, go
from components.widgets import options
from components.widgets.elements import icon


def layout() -> html.Details:
    bounds = [
        _labelled("At least", dbc.Input(id="filter-low", type="number", step="any")),
        _labelled("Below", dbc.Input(id="filter-high", type="number", step="any")),
    ]
    form = [
        _labelled("Variable", dcc.Dropdown(id="filter-variable", placeholder="Choose…", maxHeight=300)),
        html.Div(bounds, id="filter-bounds", className="pair", hidden=True),
        dbc.Checklist(id="filter-categories"),
        _labelled("Or type a condition", dbc.Input(id="filter-text", placeholder="age >= 48 and bmi < 30")),
        html.Div(id="filter-error", className="text-danger small", role="alert"),
        html.Button("Apply", id="filter-apply", className="btn btn-primary btn-sm"),
    ]
    summary = html.Summary([icon("funnel"), "Add filter"], id="filter-open", className="chip add")
    return html.Details([summary, html.Div(form, className="filter-form")], className="menu")


def register(app: Dash) -> None:
    @app.callback(
        Output("filter-variable", "options"),
        Input("filter-open", "n_clicks"),
        State("scope", "data"),
        prevent_initial_call=True,
    )
    def list_variables(_: int, scope: str) -> Any:
        return [{"value": name, "label": label} for name, label in options.variables(Address(scope).study()).items()]

    @app.callback(
        [
            Output("filter-bounds", "hidden"),
            Output("filter-categories", "options"),
            Output("filter-categories", "value"),
        ],
        [Output(f"filter-{end}", part) for part in ("placeholder", "value") for end in ("low", "high")],
        Input("filter-variable", "value"),
        State("scope", "data"),
        prevent_initial_call=True,
    )
    def offer_values(name: str | None, scope: str) -> list[Any]:
        set_props("filter-error", {"children": ""})
        variable = Address(scope).study().variables.get(name or "")
        unit = variable.unit if variable else ""
        return [
            not (variable and variable.is_numeric),
            list(variable.categories) if variable else [],
            [],
            unit,
            unit,
            "",
            "",
        ]

    @app.callback(
        [Output("filter-error", "children"), Output("filter-variable", "value"), Output("filter-text", "value")],
        [Input("filter-apply", "n_clicks"), *(Input(f"filter-{name}", "n_submit") for name in ("text", "low", "high"))],
        [State(f"filter-{name}", "value") for name in ("variable", "categories", "low", "high", "text")],
        State("scope", "data"),
        prevent_initial_call=True,
    )
    def apply(*values: Any) -> list[Any]:
        *fields, scope = values[4:]
        try:
            condition = _condition(*fields)
            subgroup = Subgroup(where=(condition,))
            subgroup.members(with_recipes(Address(scope).study(), subgroup))
        except UserError as error:
            return [str(error), no_update, no_update]
        set_props("move", {"data": go(where=condition)})
        return ["", None, ""]


def _condition(variable: str | None, categories: list[str] | None, low: Any, high: Any, text: str | None) -> Condition:
    low, high = (bound if isinstance(bound, int | float) else None for bound in (low, high))
    if text and text.strip():
        return Condition.parse(text)
    if variable and categories:
        return OneOf(variable, tuple(categories))
    if not variable or (low is None and high is None):
        raise UserError("Choose a variable and the values to keep, or type a condition.")
    if low is not None and high is not None and low >= high:
        raise UserError("The lower bound must be less than the upper one.")
    return Between(variable, -math.inf if low is None else low, math.inf if high is None else high)


def _labelled(label: str, control: Any) -> html.Div:
    return html.Div([html.Label(label, htmlFor=control.id, className="control-label"), control])
