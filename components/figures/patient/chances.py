"""The chance of each verdict against the uncertainty, one changed value, or the visits."""

from typing import Any

import plotly.graph_objects as go

from analytics import Answer
from components.figures.patient.drawing import CHANCE_AXIS, class_colours, drawn, scatter, titled
from components.figures.style import MUTED, wrapped
from components.widgets.views import Options


def against_uncertainty(answer: Answer, _: Options) -> go.Figure:
    axis = titled("Uncertainty, as a multiple of the set spreads", tickprefix="×")
    return _chances(answer, "by_uncertainty", "scale", axis, "lines", (answer.provenance.question["scale"], "now"))


def against_value(answer: Answer, _: Options) -> go.Figure:
    name, values = answer.facts["varied"], answer.tables["values"]
    own, axis = values["value"][values["variable"] == name].iloc[0], titled(answer.facts["varied_title"])
    if categories := answer.facts["categories"].get(name):
        axis |= {"type": "category", "tickvals": categories, "ticktext": [wrapped(each, 14) for each in categories]}
    mark = ((categories.index(own) if categories else float(own)), "now") if own else None
    return _chances(answer, "by_value", "value", axis, "markers" if categories else "lines", mark)


def across_visits(answer: Answer, _: Options) -> go.Figure:
    return _chances(answer, "by_visit", "years", titled("Years since entry"), "lines+markers", None)


def _chances(answer: Answer, table: str, x: str, axis: dict, mode: str, mark: tuple[Any, str] | None) -> go.Figure:
    traces = []
    for name, colour in class_colours(answer).items():
        own = answer.tables[table]["class"].to_numpy() == name
        xs, ys = (answer.tables[table][column].to_numpy()[own].tolist() for column in (x, "chance"))
        look = {"line": {"color": colour, "width": 2.5}, "marker": {"color": colour, "size": 8}}
        traces.append(scatter(xs, ys, mode, name=f"Says “{name}”", hovertemplate="%{y:.0%}", **look))
    shapes = []
    if mark:
        label = {"text": mark[1], "textposition": "middle", "textangle": 0, "xanchor": "left", "font": {"color": MUTED}}
        line = {"x0": mark[0], "x1": mark[0], "y0": 0, "y1": 1, "yref": "paper", "label": label}
        shapes.append({"type": "line", **line, "line": {"color": MUTED, "width": 1, "dash": "dot"}})
    chance = titled("Chance of the verdict (not risk)", **CHANCE_AXIS)
    return drawn(traces, 290, xaxis=axis, yaxis=chance, shapes=shapes, hovermode="x unified")
