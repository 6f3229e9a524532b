"""Event curves with their intervals, above the numbers at risk."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from analytics import Answer
from components.figures.cohort.colours import set_colours
from components.figures.style import MUTED, band, figure, wrapped

_CURVES, _GAP, _ROW = 320, 74, 20
_LEGEND_WIDTH = 60
"""Characters that fit a card of half the page's width. A rule can be far longer."""


def event_curves(answer: Answer, options: Mapping[str, Any]) -> go.Figure:
    curves, at_risk = answer.tables["curves"], answer.tables["at_risk"]
    colours, falling = set_colours(answer, curves["set"]), options["scale"] == "event_free"
    traces = []
    for name, curve in curves.groupby("set", sort=False):
        value, low, high = (1 - curve[part] if falling else curve[part] for part in ("risk", "low", "high"))
        traces.append(band(curve["years"], low, high, colours[name], steps=True, legendgroup=name))
        traces.append(
            go.Scatter(
                x=curve["years"].to_numpy("f4"),
                y=value.to_numpy("f4"),
                name=wrapped(answer.facts.get("labels", {}).get(name, name), _LEGEND_WIDTH),
                legendgroup=name,
                mode="lines",
                line={"color": colours[name], "shape": "hv", "width": 2.2},
                hovertemplate="%{y:.1%} at %{x:.1f} years",
            )
        )
    counts = go.Scatter(
        x=at_risk["years"],
        y=at_risk["set"],
        text=[f"{n:,}" for n in at_risk["at_risk"]],
        mode="text",
        textfont={"size": 12},
        yaxis="y2",
        cliponaxis=False,
        showlegend=False,
        hoverinfo="skip",
    )
    table = _ROW * len(colours)
    height = _CURVES + _GAP + table
    start, longest = answer.facts["start"], curves["years"].max()
    return figure(
        *traces,
        counts,
        height=height + 40,
        showlegend=len(colours) > 1,
        xaxis={
            "title": f"Years since {f'year {start:g}' if start else 'entry'}",
            "tickvals": at_risk["years"].unique(),
            "range": [-0.03 * longest, 1.02 * longest],
            "anchor": "y",
        },
        yaxis={
            "title": "Still free of the event" if falling else "Cumulative risk",
            "tickformat": ".0%" if curves["risk"].max() > 0.06 else ".1%",
            "domain": [1 - _CURVES / height, 1],
            "rangemode": "nonnegative",
        },
        yaxis2={
            "domain": [0, table / height],
            "type": "category",
            "range": [len(colours) - 0.5, -0.5],
            "showgrid": False,
        },
        annotations=[
            {
                "text": "Number at risk",
                "xref": "paper",
                "yref": "paper",
                "x": 0,
                "y": table / height,
                "xanchor": "left",
                "yanchor": "bottom",
                "font": {"size": 12, "color": MUTED},
            }
        ],
    )
