"""Many rules at once. Each trace's `meta` says which rule a point is, so that assets/rules.js can follow the grid."""

from collections.abc import Mapping
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, Condition, NotEnoughData
from analytics.rules.sentences import CONFIRMED
from components.figures.style import ACCENT, GRID, INK, MUTED, clipped, figure
from components.widgets.tables import MOST_GRID_ROWS

MOST_VARIABLES = 12
HEIGHT = 420
LIFTS = ((0, "#b9d3e6"), (0.5, "#4f8fba"), (1, "#123a57"))


def rule_scatter(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    rules = _worst_first(answer)
    traces = []
    for confirmed, own in rules.groupby(rules["evidence"] == CONFIRMED):
        look = {"symbol": "diamond", "size": 13, "line": {"color": INK, "width": 1}} if confirmed else {"size": 8}
        name = "Confirmed" if confirmed else "Exploratory"
        traces.append(_points(own, own["support"], own["risk"], look, name=name))
    timed = answer.facts.get("timed")
    return figure(
        *traces,
        height=HEIGHT,
        showlegend=True,
        legend={"itemclick": False, "itemdoubleclick": False},
        coloraxis=_lift_axis(answer),
        xaxis={
            "title": f"Support (share of the {answer.provenance.people})",
            "tickformat": "~%",
            "rangemode": "tozero",
        },
        yaxis={"title": "Risk of the outcome" if timed else "Confidence", "tickformat": "~%", "rangemode": "tozero"},
    )


def rule_matrix(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    """A square for each pair of variables, in the colour of the best rule that holds both."""
    rules = _worst_first(answer)
    used = {row: Condition.parse(text).variables for row, text in rules["antecedent_where"].items()}
    best_first = dict.fromkeys(name for names in reversed(used.values()) for name in names)
    place = {name: i for i, name in enumerate(list(best_first)[:MOST_VARIABLES])}
    cells = [
        (row, x, y)
        for row, names in used.items()
        for x, y in combinations_with_replacement(sorted(place[name] for name in names if name in place), 2)
        if (x == y) == (len(names) == 1)
    ]
    rows, x, y = _uppermost(pd.DataFrame(cells, columns=["row", "x", "y"], dtype=int), rules).to_numpy().T
    own, size = rules.loc[rows], min(250 / max(len(place), 1), 40)
    outline = {"color": INK, "width": np.where(own["evidence"] == CONFIRMED, 2.5, 0).tolist()}
    squares = _points(own, x, y, {"symbol": "square", "size": size, "line": outline, "opacity": 1})
    squares.meta = {**squares.meta, "stacked": True}
    labels = [clipped(answer.facts.get("labels", {}).get(name, name)) for name in place]
    axis = {"tickvals": list(place.values()), "ticktext": labels, "showgrid": True, "gridcolor": GRID}
    return figure(
        squares,
        height=HEIGHT,
        coloraxis=_lift_axis(answer),
        xaxis={**axis, "range": [-0.6, len(place) - 0.4], "tickangle": -35, "showline": False},
        yaxis={**axis, "range": [len(place) - 0.4, -0.6]},
    )


def _uppermost(cells: pd.DataFrame, rules: pd.DataFrame) -> pd.DataFrame:
    """The squares that can be seen: each place's best rule, and the best there while near-copies are folded."""
    unfolded = cells[cells["row"].map(rules["cover"] == rules["rule"]).astype(bool)]
    best, best_unfolded = (each.drop_duplicates(["x", "y"], keep="last").index for each in (cells, unfolded))
    return cells.loc[best.union(best_unfolded)]


def _worst_first(answer: Answer) -> pd.DataFrame:
    """So that the best are drawn on top."""
    if answer.tables["rules"].empty:
        raise NotEnoughData("There is no rule to draw.")
    return answer.tables["rules"].head(MOST_GRID_ROWS).iloc[::-1]


def _points(rules: pd.DataFrame, x: Any, y: Any, marker: dict[str, Any], **more: Any) -> go.Scatter:
    x, y, lift = (np.round(np.asarray(each), 5).tolist() for each in (x, y, rules["lift"]))
    return go.Scatter(
        x=x,
        y=y,
        mode="markers",
        marker={"color": lift, "coloraxis": "coloraxis", "opacity": 0.85, **marker},
        meta={"rows": rules.index.tolist(), "x": x},
        hoverinfo="text",
        hoverlabel={"align": "left", "bordercolor": ACCENT},
        **more,
    )


def _lift_axis(answer: Answer) -> dict[str, Any]:
    bar = {"title": {"text": "Lift", "font": {"color": MUTED}}, "thickness": 10, "len": 0.7, "outlinewidth": 0}
    return {"colorscale": LIFTS, "reversescale": bool(answer.facts.get("lower")), "colorbar": bar}
