"""The chance of each verdict against the uncertainty, one changed value, or the visits."""

import plotly.graph_objects as go

from analytics import Answer
from components.figures.patient.drawing import CHANCE_AXIS, class_colours, drawn, marked, scatter, titled
from components.figures.style import wrapped
from components.widgets.views import Options


def against_uncertainty(answer: Answer, _: Options) -> go.Figure:
    axis = titled("Uncertainty, as a multiple of the set spreads", tickprefix="×")
    return _chances(answer, "by_uncertainty", "scale", axis, "lines", answer.provenance.question["scale"])


def against_value(answer: Answer, _: Options) -> go.Figure:
    name, values = answer.facts["varied"], answer.tables["values"]
    own, axis = values["value"][values["variable"] == name].iloc[0], titled(answer.facts["varied_title"])
    if categories := answer.facts["categories"].get(name):
        axis |= {"type": "category", "tickvals": categories, "ticktext": [wrapped(each, 14) for each in categories]}
    now = (categories.index(own) if categories else float(own)) if own else None
    return _chances(answer, "by_value", "value", axis, "markers" if categories else "lines", now)


def across_visits(answer: Answer, _: Options) -> go.Figure:
    return _chances(answer, "by_visit", "years", titled("Years since entry"), "lines+markers", None)


def _chances(answer: Answer, table: str, x: str, axis: dict, mode: str, now: float | None) -> go.Figure:
    """Of two classes only the focus is drawn, since the other is its mirror."""
    traces, colours = [], list(class_colours(answer).items())
    for name, colour in colours[: 1 if len(colours) == 2 else None]:
        own = answer.tables[table]["class"].to_numpy() == name
        xs, ys = (answer.tables[table][column].to_numpy()[own].tolist() for column in (x, "chance"))
        look = {"line": {"color": colour, "width": 2.5}, "marker": {"color": colour, "size": 8}}
        traces.append(scatter(xs, ys, mode, name=f"Says “{name}”", hovertemplate="%{y:.0%}", **look))
    marks = {} if now is None else marked(now, "now")
    chance = titled("Chance of the verdict (not risk)", **CHANCE_AXIS)
    legend = {"y": 1.07}
    return drawn(traces, 290, xaxis=axis, yaxis=chance, hovermode="x unified", showlegend=True, legend=legend, **marks)
