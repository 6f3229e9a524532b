"""How often rules and variables come back under resampling."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from analytics import Answer, wording
from components.figures.cohort.moves import list_patients
from components.figures.models.parts import HOVER, rows_axis
from components.figures.style import OTHERS, figure, subgroup_colour, wrapped

MOST_VARIABLES = 8


def returning_rules(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    table = answer.tables["stability"]
    points = [
        [
            f"The same {answer.facts['people']}: {wording.percent(row['comes_back'])}<br>"
            f"The same variables: {wording.percent(row['same_variables'])}",
            list_patients(row["condition"]),
        ]
        for row in table.to_dict("records")
    ]
    labels = [wrapped(f"{rule} → {outcome}", 40) for rule, outcome in zip(table["rule"], table["outcome"], strict=True)]
    bars = {"marker_color": subgroup_colour(answer), "customdata": points, "hovertemplate": HOVER}
    return _bars(answer, labels, table["comes_back"].tolist(), 58, **bars)


def returning_variables(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    table = answer.tables["variables"]
    table = table[table["shown"] | (table.index < MOST_VARIABLES)]
    colours = [subgroup_colour(answer) if shown else OTHERS for shown in table["shown"]]
    labels = [wrapped(label, 34) for label in table["label"]]
    return _bars(answer, labels, table["used"].tolist(), 28, marker_color=colours, hoverinfo="skip")


def _bars(answer: Answer, labels: list[str], shares: list[float], row_height: int, **look: Any) -> go.Figure:
    text = [wording.percent(share) for share in shares]
    bars = go.Bar(x=shares, orientation="h", text=text, textposition="outside", cliponaxis=False, **look)
    axis = {"title": f"Share of {answer.facts['resamples']} resamples", "tickformat": ".0%", "range": [0, 1.08]}
    return figure(
        bars, height=100 + row_height * len(labels), xaxis=axis, yaxis=rows_axis(labels), bargap=1 - 20 / row_height
    )
