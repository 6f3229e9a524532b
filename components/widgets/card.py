"""A panel on the page: its form, its progress, and a card for each view of the answer."""

from typing import Any

from dash import dcc, html
from pydantic_core import to_jsonable_python

from analytics import Answer, UserError
from analytics.asking import SIMULATED
from components.widgets.elements import OUTLINE, aria, data, icon, message, unbroken
from components.widgets.footer import source_line
from components.widgets.panel import Panel
from components.widgets.views import Chart, Drawing, Shown, View


def part(kind: str, panel: Any) -> dict[str, Any]:
    """The id of one part of a panel."""
    return {"type": kind, "panel": panel}


def embed(panel: Panel, **preset: Any) -> html.Section:
    """An empty panel that fills itself. The address overrides a preset, and a preset overrides the defaults."""
    name = panel.name
    expert = html.Details(
        [html.Summary("More settings"), html.Div(id=part("expert", name), className="controls")],
        className="expert",
        hidden=not panel.expert,
    )
    form = html.Div(
        [html.Div(id=part("controls", name), className="controls"), expert],
        className="panel-form",
        hidden=not (panel.controls or panel.expert),
    )
    progress = html.Div(
        [
            html.Span(className="doing", role="status"),
            html.Progress(**aria(label="Progress")),
            _action("Cancel", "cancel"),
        ],
        className="panel-progress",
    )
    stores = [
        dcc.Store(part("spec", name), data={"panel": name, "preset": to_jsonable_python(preset, fallback=str)}),
        dcc.Store(part("request", name)),
        dcc.Store(part("status", name)),
    ]
    body = html.Div(id=part("body", name), className="panel-body")
    return html.Section([*stores, form, progress, body], id=f"panel-{name}", className="panel", **data(panel=name))


def embedded(tree: html.Div) -> list[tuple[str, dict[str, Any]]]:
    """The name and the preset of each panel that `embed` put in a layout."""
    specs = [tree[each].data for each in tree if isinstance(each, dict) and each.get("type") == "spec"]
    return [(spec["panel"], spec["preset"]) for spec in specs]


def cards(panel: Panel, shown: Shown, *, complete: bool = True) -> list[Any]:
    views = [view for view in panel.views if view.table in shown.answer.tables]
    drawn = [_card(panel, view, shown, leading=view is views[0]) for view in views]
    more = panel.follow_ups(shown) if panel.follow_ups and complete else None
    return [html.Div(drawn or message(shown.answer.headline), className="cards"), more]


def stopped(reason: str) -> html.Div:
    return message([html.Span(reason), _action("Run again", "again")], "caution")


def _card(panel: Panel, view: View, shown: Shown, *, leading: bool) -> html.Article:
    answer = shown.answer
    try:
        sentence, body = panel.sentence(view, answer, shown.options), view.body(shown)
    except UserError as error:
        sentence, body = "", message(str(error))
    cautions = [note.text for note in answer.notes if note.level == "caution" and note.text != SIMULATED]
    source = source_line(answer.provenance, None if panel.question.private else view.patients(answer))
    return html.Article(
        [
            html.Header([html.H2(view.heading(answer)), _actions(panel, view)]),
            html.P(unbroken(sentence), className="sentence") if sentence else None,
            # Always one child, so that the chart below keeps its place and is updated, not rebuilt.
            html.Div([message(text, "caution") for text in cautions], className="cautions") if leading else None,
            shown.controls(*view.controls(answer)) if view.controls else None,
            html.Div(body, className="view"),
            html.P(view.hint, className="aside") if view.hint else None,
            html.Footer([html.Span(source, className="source"), _method(answer) if leading else None]),
        ],
        className="answer half" if view.half else "answer",
        **data(view=view.name),
    )


def _method(answer: Answer) -> html.Details:
    notes = [html.Li(note.text) for note in answer.notes if note.level == "info"]
    content = [html.P(answer.provenance.methods), html.Ul(notes) if notes else None]
    return html.Details([html.Summary("Method and notes"), *content], className="method")


def _actions(panel: Panel, view: View) -> html.Div:
    slide, shareable = view.as_slide(), not panel.question.private
    is_figure = isinstance(view, Drawing) or isinstance(slide, Chart)
    pictures = [("Figure as SVG", "svg"), ("Figure as PNG", "png")] if is_figure else []
    entries = [*pictures, ("Table as CSV", "csv"), ("Table for Excel", "xlsx")]
    entries += [("Question as code", "code")] if shareable else []
    menu = html.Details(
        [
            html.Summary([icon("download"), "Export"], className="quiet"),
            html.Div([_action(label, action, "menu-item") for label, action in entries], className="menu-items"),
        ],
        className="menu",
    )
    return html.Div(
        [_action([icon("pin-angle"), "Pin"], "pin", "quiet") if slide and shareable else None, menu],
        className="actions",
    )


def _action(label: Any, action: str, look: str = OUTLINE) -> html.Button:
    return html.Button(label, className=look, **data(action=action))
