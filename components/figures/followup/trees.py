"""Rules and trees, a row for each method."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, wording
from components.figures.style import ACCENT, GRID, MUTED, PALETTE, figure

_METHODS = {"type": "category", "autorange": "reversed", "showgrid": False}


def yield_bars(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    """Counts run from none to many thousands, so they are written, not drawn."""
    table = answer.tables["comparison"]
    counts = [f"{row.usable:,} of {row.rules:,}" if row.rules else "no rule" for row in table.itertuples()]
    measures = [
        ("Usable rules,<br>of all found", (table["usable"] / table["rules"]).fillna(0), counts),
        ("Conditions in a rule<br>(mean)", table["mean_length"], _written(table["mean_length"], 1)),
        (
            f"{answer.provenance.people.capitalize()} covered by a rule<br>(median)",
            table["median_patients"],
            _written(table["median_patients"], 0),
        ),
    ]
    drawn = figure(height=320, margin_t=60, showlegend=False, yaxis=_METHODS)
    for i, (title, values, texts) in enumerate(measures):
        drawn.add_bar(
            x=values.fillna(0),
            y=table["method"],
            xaxis=f"x{i + 1}",
            orientation="h",
            marker_color=_colours(table),
            text=texts,
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
        span = [0, (2.6 if i == 0 else 1.3) * max(values.fillna(0).max(), 1)]
        axis = {"domain": [i / 3, (i + 0.93) / 3], "range": span, "showticklabels": False, "showline": False}
        drawn.update_layout({f"xaxis{i + 1}": {**axis, "title": title, "side": "top", "anchor": "y"}})
    return drawn


def confidence_drop(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    table = answer.tables["comparison"]
    names = [f"{row.method} ({wording.count(row.retested, 'rule')})" for row in table.itertuples()]
    drawn = figure(
        height=320,
        xaxis={"title": "Mean confidence", "tickformat": ".0%", "range": [-0.02, 1.02], "showgrid": True},
        yaxis={**_METHODS, "categoryarray": names},
    )
    for name, row in zip(names, table.itertuples(), strict=True):
        ends, line = [row.train_confidence, row.test_confidence], {"color": GRID, "width": 6}
        drawn.add_scatter(x=ends, y=[name, name], mode="lines", line=line, showlegend=False, hoverinfo="skip")
    for column, label, symbol in (
        ("train_confidence", "On the half that found them", "circle-open"),
        ("test_confidence", "On the other half", "circle"),
    ):
        marker = {"color": _colours(table), "symbol": symbol, "size": 12}
        hover = "%{x:.0%}<extra></extra>"
        drawn.add_scatter(x=table[column], y=names, name=label, mode="markers", marker=marker, hovertemplate=hover)
    return drawn.add_vline(answer.facts["min_confidence"], line={"color": MUTED, "width": 1, "dash": "dash"})


def _colours(table: pd.DataFrame) -> list[str]:
    return [PALETTE[4] if is_tree else ACCENT for is_tree in table["is_tree"]]


def _written(values: pd.Series, digits: int) -> list[str]:
    return ["no rule" if pd.isna(value) else wording.number(value, digits) for value in values]
