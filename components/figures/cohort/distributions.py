"""A small histogram for each variable. A click on a bar keeps its patients."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analytics import Answer
from analytics.cohort.comparison import REST
from components import address
from components.figures.cohort.colours import set_colours
from components.figures.style import INK, clipped, faded, figure, wrapped

_ACROSS, _CELL, _ABOVE, _BELOW = 3, 230, 46, 34


def histograms(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    table = answer.tables["distributions"]
    colours, variables = set_colours(answer, table["set"]), list(table.groupby("variable", sort=False))
    across = min(_ACROSS, len(variables))
    down = math.ceil(len(variables) / across)
    layout: dict[str, dict[str, Any]] = {}
    traces, titles = [], []
    for i, (_name, bars) in enumerate(variables):
        axis, (row, column) = "" if i == 0 else str(i + 1), divmod(i, across)
        numeric = bars["position"].notna().all()
        left, top = column / across, 1 - row / down
        inset = 0.035 if numeric else 0.125
        layout[f"xaxis{axis}"] = {"domain": [left + inset, left + 1 / across - 0.025], "anchor": f"y{axis}"}
        layout[f"yaxis{axis}"] = {
            "domain": [top - (1 - _BELOW / _CELL) / down, top - _ABOVE / _CELL / down],
            "anchor": f"x{axis}",
        }
        share, value = (f"yaxis{axis}", f"xaxis{axis}") if numeric else (f"xaxis{axis}", f"yaxis{axis}")
        layout[share] |= {
            "tickformat": ".0%",
            "nticks": 4,
            "showgrid": True,
            "rangemode": "tozero",
            "tickfont_size": 11,
        }
        layout[value] |= {"showgrid": False, "tickfont_size": 11}
        if not numeric:
            names = list(bars["bar"].unique())
            short = list(map(clipped, names))
            layout[value] |= {"type": "category", "autorange": "reversed", "tickvals": names, "ticktext": short}
        for name, own in bars.groupby("set", sort=False):
            trace = _trace(own, numeric, colours[name], rest=name == REST)
            traces.append(
                trace.update(name=name, legendgroup=name, showlegend=i == 0, xaxis=f"x{axis}", yaxis=f"y{axis}")
            )
        title = wrapped(f"{bars['label'].iloc[0]}, n\N{NBSP}=\N{NBSP}{bars['known'].iloc[0]:,}", 30)
        titles.append({"text": title, "x": left, "y": top - (_ABOVE - 4) / _CELL / down, "font": {"weight": 600}})
    anchored = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom", "align": "left"}
    return figure(
        *traces,
        height=down * _CELL + 40,
        annotations=[title | anchored for title in titles],
        showlegend=len(colours) > 1,
        bargap=0.08,
        **layout,
    )


def _trace(bars: pd.DataFrame, numeric: bool, colour: str, *, rest: bool) -> go.Bar | go.Scatter:
    place = {"x": bars["position"], "y": bars["share"]} if numeric else {"x": bars["share"], "y": bars["bar"]}
    if rest:
        marker = {"symbol": "line-ew" if numeric else "line-ns", "size": 11, "line": {"width": 2, "color": INK}}
        return go.Scatter(**place, mode="markers", marker=marker, hoverinfo="skip")
    rows = zip(bars["bar"], bars["count"], bars["share"], bars["condition"], strict=True)
    return go.Bar(
        **place,
        orientation="v" if numeric else "h",
        marker_color=faded(colour, 0.7),
        customdata=[[f"{bar}: {count:,} ({share:.1%})", address.go(where=where)] for bar, count, share, where in rows],
        hovertemplate="%{customdata[0]}<extra></extra>",
    )
