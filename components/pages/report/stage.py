"""Present mode: one finding to a slide, full screen. assets/stage.js turns keys and clicks into `showing`."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from dash import ALL, Dash, Input, Output, State, dcc, html

from analytics import UserError, open_study
from analytics.asking import Working
from analytics.study import ALL as EVERYONE
from components.figures.style import group_colour
from components.pages.report.decks import deck_named, once_more
from components.report.covers import closing, opening, usual_title
from components.report.deck import NO_PINS, Entry, ready
from components.report.layout import slide_body
from components.widgets import message
from components.widgets.elements import aria, data, icon


def layout() -> html.Div:
    stage = html.Div(id="stage", role="dialog", tabIndex=-1, **aria(label="Presentation", modal=True))
    return html.Div([dcc.Store("showing"), stage])


def register(app: Dash) -> None:
    app.callback(
        Output("stage", "children"),
        [Input("showing", "data"), Input({"type": "stage", "tick": ALL}, "n_intervals")],
        [State("scope", "data"), State("deck-title", "value"), State("deck-author", "value")],
        prevent_initial_call=True,
    )(show)


def show(showing: Mapping[str, Any] | None, _: list[int], scope: str, title: str | None, author: str | None) -> Any:
    if not showing:
        return None
    if not (deck := deck_named(showing["deck"], scope)):
        return [html.Div(message(NO_PINS), className="slide"), _controls([], 0, 0)]
    last, groups = len(deck) + 1, []
    index = min(showing["index"], last)
    if index == 0:
        content = _opening(deck, title, author)
    elif index == last:
        content = _closing(deck)
    else:
        entry = deck[index - 1]
        group = showing["group"] or entry.finding.group
        content, groups = _finding(entry, group, showing["font"]), _groups(entry, group) if entry.by_group else []
    slide = html.Div(content, className="slide" if index else "slide opening", key=f"{index} {showing['group']}")
    return [slide, _controls(groups, index, last + 1)]


def _opening(deck: list[Entry], title: str | None, author: str | None) -> list[Any]:
    return [
        html.H2((title or "").strip() or usual_title(deck)),
        html.P(author, className="note") if author else None,
        html.Div(opening(deck), className="view", tabIndex=0),
    ]


def _closing(deck: list[Entry]) -> list[Any]:
    try:
        slides = ready([entry for entry in deck if entry.in_summary])
    except UserError as error:
        return [message(str(error))]
    body = [message("Computing the findings."), once_more("stage")] if slides is None else closing(slides)
    return [html.H2("What was found"), *body]


def _finding(entry: Entry, group: str, font: int) -> list[Any]:
    # A pin's title or note may speak of the group that it was written for. The tour's only say how to read a slide.
    as_written = group == entry.finding.group or not entry.pin
    title, body = _slide(entry, group, font)
    warning = entry.warning() if as_written else ""
    return [
        html.H2((entry.title if as_written else title) or title or entry.title),
        html.P(entry.note, className="note") if entry.note and as_written else None,
        message(warning, "caution") if warning else None,
        *body,
    ]


def _slide(entry: Entry, group: str, font: int) -> tuple[str, list[Any]]:
    try:
        slide = entry.slide(group)
    except UserError as error:
        return "", [message(str(error))]
    if isinstance(slide, Working):
        return "", [message(f"Computing this slide: {slide.share:.0%}."), once_more("stage")]
    return slide.title, slide_body(slide, patients=True, font=font, caption=bool(entry.pin))


def _groups(entry: Entry, chosen: str) -> list[html.Button]:
    labels = {}
    with suppress(UserError):
        labels = {name: group.label for name, group in open_study(entry.finding.study).groups.items()}
    names = list(labels)
    return [
        html.Button(
            html.Span(name, className="name"),
            className="chip",
            title=labels.get(name),
            style={"--colour": group_colour(name, names)},
            **data(group=name),
            **aria(pressed=name == chosen),
        )
        for name in ([EVERYONE, *names] if names else [])
    ]


def _controls(groups: list[html.Button], index: int, slides: int) -> html.Div:
    def step(label: str, picture: str, key: str) -> html.Button:
        return html.Button(icon(picture), className="quiet", title=label, **data(key=key), **aria(label=label))

    turning = [
        html.Span([icon("arrow-down"), " More below"], className="more"),
        step("Previous slide", "chevron-left", "ArrowLeft"),
        html.Span(f"{min(index + 1, slides)} / {slides}", className="place"),
        step("Next slide", "chevron-right", "ArrowRight"),
        step("Leave the presentation", "x-lg", "Escape"),
    ]
    return html.Div(
        [html.Div(groups, className="chips"), html.Div(turning, className="chips")],
        className="stage-controls",
        **data(slides=slides),
    )
