"""The bar that holds the subgroup: named groups with live counts, filters, and who was left out."""

from typing import Any

from dash import Dash, Input, Output, html

from analytics import Study, Subgroup, UserError
from analytics.questions import with_recipes
from analytics.study import ALL
from analytics.wording import capitalised
from components.address import Address, go
from components.figures.style import group_colour
from components.frame import filter_editor
from components.widgets import button
from components.widgets.elements import aria, icon
from components.widgets.markup import packed


def layout() -> html.Section:
    choices = [
        html.Div(id="groups", className="chips"),
        html.Div(id="filters", className="chips"),
        filter_editor.layout(),
    ]
    return html.Section(
        [html.Div(choices, className="chips"), html.P(id="attrition", role="status")],
        id="subgroup-bar",
        **aria(label="Subgroup"),
    )


def register(app: Dash) -> None:
    outputs = [Output(name, "children") for name in ("groups", "filters", "attrition")]
    app.callback(outputs, Input("scope", "data"), prevent_initial_call=True)(show_subgroup)
    filter_editor.register(app)


def show_subgroup(scope: str) -> list[Any]:
    address = Address(scope)
    try:
        subgroup = address.subgroup()
        study = with_recipes(address.study(), subgroup)
        attrition = _attrition(study, subgroup)
    except UserError as error:
        filters = [_filter(text, text) for text in address.filters]
        return [packed(button(ALL, go(group=ALL), "chip")), packed(filters), str(error)]
    groups = [_group(study, subgroup, name) for name in (ALL, *study.groups)]
    described = (capitalised(condition.describe(study.variables)) for condition in subgroup.where)
    return [packed(groups), packed(list(map(_filter, described, address.filters))), packed(attrition)]


def _group(study: Study, subgroup: Subgroup, name: str) -> html.Button:
    group = study.groups.get(name)
    members = int(subgroup.in_group(name).members(study).sum())
    everyone = ALL if not subgroup.where else "Any group" if study.groups else "Filtered"
    return button(
        [
            html.Span(name if group else everyone, className="name"),
            html.Span(f"{members:,}", className="count"),
        ],
        go(group=name),
        "chip finer" if group and group.parent else "chip",
        title=group.label if group else f"All {study.about.people}",
        style={"--colour": group_colour(name, list(study.groups))},
        **aria(pressed=name == subgroup.group),
    )


def _filter(label: str, text: str) -> html.Button:
    content = [html.Span(label), icon("x")]
    return button(content, go(without=text), "chip filter", title=label, **aria(label=f"Remove the filter: {label}"))


def _attrition(study: Study, subgroup: Subgroup) -> list[Any]:
    attrition = subgroup.attrition(study)
    if subgroup.is_everyone:
        return [html.Strong(f"All {study.count(attrition.start)}."), " Nobody is left out.", _key(study, "")]
    named = "" if subgroup.group == ALL else f"{study.group(subgroup.group).label}: "
    losses = "; ".join(
        f"{loss.no:,} not {loss.step}" + (f", and {loss.unknown:,} unknown" if loss.unknown else "")
        for loss in attrition.losses
    )
    kept = html.Strong(f"{named}{attrition.remaining:,} of {study.count(attrition.start)}.")
    return [kept, f" Left out: {losses}.", _key(study, "" if subgroup.group == ALL else subgroup.group)]


def _key(study: Study, parent: str) -> html.Span:
    """Spells out the groups one level down, since a touch screen shows no chip's title."""
    groups = [each for each in study.groups.values() if each.parent == parent and each.name not in each.label]
    return html.Span(" · ".join(f"{each.name}: {each.label}" for each in groups), className="key")
