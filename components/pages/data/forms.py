"""Fields and buttons that assets/upload.js reads. A button sends its request with the fields of the form it is in."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import html

from components.widgets.elements import OUTLINE, aria, data

PRIMARY = "btn btn-primary"


def act(
    label: Any, action: str, look: str = OUTLINE, *, title: str = "", disabled: bool = False, **details: Any
) -> html.Button:
    """`title` says in full what a short label means, for a screen reader."""
    request = json.dumps({"action": action, **details})
    return html.Button(
        label, className=look, disabled=disabled, **data(act=request), **(aria(label=title) if title else {})
    )


def opens(label: Any, dialog: str, name: str = "", look: str = OUTLINE, title: str = "") -> html.Button:
    return act(label, "open", look, title=title, dialog=dialog, name=name)


def form(fields: Iterable[Any], action: str = "", **details: Any) -> html.Div:
    """With an action, any change is sent at once."""
    live = data(change=json.dumps({"action": action, **details})) if action else {}
    return html.Div([each for each in fields if each is not None], className="fields", **data(form=""), **live)


def folded(title: str, content: Any, *, opened: bool) -> html.Details:
    return html.Details([html.Summary(title), content], className="expert wide", open=opened)


def _hint(text: str) -> html.P | None:
    return html.P(text, className="aside") if text else None


def _field(name: str, label: str, widget: Any, hint: str, wide: bool = False) -> html.Div:
    titled = html.Label([html.Span(label, className="control-label"), widget])
    return html.Div(
        [titled, _hint(hint)],
        className="field wide" if wide else "field",
        **data(field=name),
    )


def text(
    name: str, label: str, value: str = "", hint: str = "", *, placeholder: str = "", wide: bool = False
) -> html.Div:
    return _field(name, label, dbc.Input(value=value, placeholder=placeholder, autocomplete="off"), hint, wide)


def lines(name: str, label: str, value: str, hint: str = "") -> html.Div:
    return _field(name, label, dbc.Textarea(value=value, rows=min(max(value.count("\n") + 2, 3), 10)), hint, wide=True)


def select(
    name: str, label: str, options: Mapping[str, str] | Iterable[str], value: str, *, none: str = "", hint: str = ""
) -> html.Div:
    """`none` labels the choice of nothing. Values start with “=”, since the list keeps the empty one for itself."""
    labels = dict(options) if isinstance(options, Mapping) else {each: each for each in options}
    labels = ({"": none} if none else {}) | labels | ({value: value} if value and value not in labels else {})
    listed: Any = [{"value": f"={key}", "label": shown} for key, shown in labels.items()]
    return _field(name, label, dbc.Select(listed, f"={value}"), hint)


def switch(name: str, label: str, value: bool, hint: str = "") -> html.Div:
    box = html.Label([dbc.Checkbox(value=value), label], className="tick")
    return html.Div([box, _hint(hint)], className="field wide", **data(field=name))


def ticks(name: str, label: str, options: Mapping[str, str], chosen: Collection[str]) -> html.Div:
    boxes = [
        html.Label([dbc.Checkbox(value=key in chosen), shown], className="tick", **data(value=key))
        for key, shown in options.items()
    ]
    content = [html.Div(label, className="control-label"), html.Div(boxes, className="ticks")]
    return html.Div(content, className="field wide", role="group", **aria(label=label), **data(field=name))


def card(title: str, *content: Any, actions: Iterable[Any] = (), half: bool = False) -> html.Section:
    header = html.Header([html.H2(title), html.Div(list(actions), className="buttons")])
    return html.Section([header, *content], className="answer half" if half else "answer")


def table(headings: Iterable[str], rows: Iterable[Iterable[Any]], figures: Collection[int] = ()) -> html.Div:
    """A column of buttons has an empty heading."""

    def cells(kind: Any, row: Iterable[Any]) -> html.Tr:
        return html.Tr([kind(cell, className="figure" if place in figures else None) for place, cell in enumerate(row)])

    named = [each or html.Span("Actions", className="visually-hidden") for each in headings]
    content = [html.Thead(cells(html.Th, named)), html.Tbody([cells(html.Td, row) for row in rows])]
    return html.Div(html.Table(content, className="plain-table"), className="table-scroll")


def buttons(*each: Any) -> html.Div:
    return html.Div(list(each), className="buttons")
