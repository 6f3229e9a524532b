"""Contours of two measurements' joint density, over the patients themselves."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analytics import Answer
from components.figures.cohort.moves import list_patients
from components.figures.followup.differences import side_colours, side_name
from components.figures.style import faded, figure

_LINES: dict[float, dict[str, Any]] = {0.5: {"width": 2.5}, 0.9: {"width": 1.5, "dash": "dash"}}


def density_contours(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    grid = answer.tables["grid"]
    points = answer.tables.get("points", grid.head(0).assign(condition=""))  # a report holds no individuals
    drawn = figure(
        height=460,
        legend_traceorder="reversed",
        xaxis={"title": answer.facts["x_title"], "showgrid": True},
        yaxis_title=answer.facts["y_title"],
    )
    sides = list(zip(answer.tables["sides"].itertuples(), side_colours(answer), strict=True))
    for side, colour in reversed(sides):
        own = points[points["side"] == side.side]
        marker = {"color": faded(colour, 0.45), "size": 5}
        dots = go.Scatter(x=own["x"], y=own["y"], customdata=own["condition"].map(list_patients), marker=marker)
        drawn.add_trace(dots.update(mode="markers", hoverinfo="x+y", showlegend=False))
    for side, colour in reversed(sides):
        drawn.add_scatter(x=[None], y=[None], name=side_name(side), mode="lines", line={"color": colour, "width": 3})
        if len(cells := grid[grid["side"] == side.side]):
            drawn.add_traces([_contour(cells, share, {"color": colour, **line}) for share, line in _LINES.items()])
    return drawn


def _contour(cells: pd.DataFrame, share: float, line: dict[str, Any]) -> go.Contour:
    enclosed = cells.pivot(index="y", columns="x", values="enclosed")
    return go.Contour(
        x=enclosed.columns,
        y=enclosed.index,
        z=enclosed.to_numpy("f4"),
        contours={"coloring": "none", "start": share, "end": share, "size": 1},
        line=line,
        showlegend=False,
        hoverinfo="skip",
    )
