"""A decision tree, drawn from the top down with a row for each node and its classes' shares beside it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from analytics import Answer, wording
from components.figures.cohort.moves import list_patients
from components.figures.models import parts
from components.figures.style import ACCENT, GRID, INK, OTHERS, clipped, figure

MOST_NODES, DEEPEST = 40, 8
_INDENT, _LETTER, _WIDEST = 0.025, 0.0098, 0.8
"""Shares of the plot's width, which is least on a tablet."""


def tree_diagram(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    nodes = _shown(answer.tables["nodes"])
    row = {node: position for position, node in enumerate(nodes["node"])}
    x, y, records = nodes["depth"] * _INDENT, list(range(len(nodes))), nodes.to_dict("records")
    elbows = [
        point
        for node, left, down in zip(records, x, y, strict=True)
        if node["parent"] in row
        for point in ((left - _INDENT, row[node["parent"]]), (left - _INDENT, down), (left, down), (None, None))
    ]
    labels = list(map(_label, records))
    # The tree takes about the width that its longest line needs, so that each bar stays near its node.
    width = max(left + _LETTER * len(label) for left, label in zip(x, labels, strict=True)) + 2 * _INDENT
    data = [[_hover(node), list_patients(node["condition"])] for node in records]
    clickable = {"customdata": data, "hovertemplate": parts.HOVER}
    shares = answer.tables["shares"].pivot(index="node", columns="class", values="share").loc[nodes["node"]]
    classes = answer.facts["classes"]
    # The palette belongs to the groups, so classes take another scale.
    colours = sample_colorscale("Cividis", len(classes))
    if len(classes) == 2:
        classes, colours = sorted(classes, key=lambda label: label != answer.facts["focus"]), [ACCENT, GRID]
    return figure(
        go.Scatter(
            x=[left for left, _ in elbows],
            y=[down for _, down in elbows],
            **{"mode": "lines", "line": {"color": OTHERS, "width": 1.2}, "hoverinfo": "skip", "showlegend": False},
        ),
        go.Scatter(
            x=x,
            y=y,
            text=labels,
            marker={
                "size": 10,
                "color": [INK if leaf else "white" for leaf in nodes["is_leaf"]],
                "line": {"color": INK, "width": 1.5},
            },
            **{"mode": "markers+text", "textposition": "middle right", "showlegend": False, **clickable},
        ),
        *(
            go.Bar(
                x=shares[label],
                y=y,
                name=label,
                marker={"color": colour, "line": {"color": "white", "width": 1}},
                orientation="h",
                xaxis="x2",
                **clickable,
            )
            for label, colour in zip(classes, colours, strict=True)
        ),
        height=110 + 30 * len(nodes),
        xaxis={"domain": [0, width], "range": [-0.01, width], "visible": False},
        xaxis2={
            "domain": [width + 0.01, 1],
            "range": [0, 1],
            "tickformat": ".0%",
            "title": answer.facts["target_label"],
        },
        yaxis=parts.rows_axis([f"n = {n:,}" for n in nodes["patients"]], anchor="x2", side="right"),
        legend={"x": 1, "xanchor": "right", "traceorder": "normal"},
        barmode="stack",
        bargap=0.35,
    )


def _shown(nodes: pd.DataFrame) -> pd.DataFrame:
    """The nodes with the most patients, marked where some of their branches are left off."""
    depths = {-1: -1}
    for node, parent in zip(nodes["node"], nodes["parent"], strict=True):
        depths[node] = depths[parent] + 1
    nodes = nodes.assign(depth=nodes["node"].map(depths))
    shown = nodes[nodes["depth"] <= DEEPEST].nlargest(MOST_NODES, "patients").sort_index()
    drawn = shown["node"].map(shown["parent"].value_counts()).fillna(0)
    return shown.assign(hides=drawn < shown["branches"])


def _label(node: dict[str, Any]) -> str:
    ending = f"  →  {clipped(node['outcome'])}" if node["is_leaf"] else "  (more not drawn)" if node["hides"] else ""
    room = int((_WIDEST - _INDENT * (node["depth"] + 2)) / _LETTER)
    return f" {clipped(node['branch'], room - len(ending))}{ending}"


def _hover(node: dict[str, Any]) -> str:
    share = parts.estimate(node, "confidence", 0, percent=True)
    return f"{node['branch']}<br>“{node['outcome']}”: {share}, against {wording.percent(node['prevalence'])} overall"
