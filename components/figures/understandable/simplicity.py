"""Accuracy against the number of conditions, with the other learners beside it on the same scale."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, wording
from analytics.models.understandable.settings import RULE_LEARNERS
from components.address import go as move
from components.figures.models.parts import HOVER, estimate
from components.figures.style import ACCENT, INK, MUTED, PALETTE, band, figure, whiskers, wrapped

MEASURES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
}
_LOOKS = dict(zip(RULE_LEARNERS, ((ACCENT, "circle"), (PALETTE[4], "square"), (PALETTE[6], "diamond")), strict=True))


def shown_measure(answer: Answer, options: Mapping[str, Any]) -> str:
    return options["measure"] if options["measure"] in MEASURES else answer.facts["measure"]


def simplicity_curves(answer: Answer, options: Mapping[str, Any]) -> go.Figure:
    curve, others, measure = answer.tables["curve"], answer.tables["others"], shown_measure(answer, options)
    traces: list[go.Scatter] = []
    for name, rows in curve.groupby("learner", sort=False):
        if name == options["marked"]:
            traces.insert(0, band(rows["limit"], rows[f"{measure}_low"], rows[f"{measure}_high"], _LOOKS[name][0]))
        traces.append(_curve(rows, measure, answer.facts["focus"]))
    if len(others):
        traces.append(_others(others, measure, answer.facts["focus"]))
    guessing, right = curve[measure].iloc[0], 0.56 if len(others) else 1
    drawn = figure(
        *traces,
        height=400,
        xaxis={
            "title": "Most conditions allowed, in all rules together",
            "tickvals": curve["limit"].unique(),
            "domain": [0, right],
        },
        xaxis2={"domain": [0.6, 1], "title": "Learners without short rules", "tickangle": 0, "tickfont": {"size": 11}},
        yaxis={"title": f"{MEASURES[measure]} on unseen {answer.facts['people']}", "tickformat": ".3~%"},
    )
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": guessing, "y1": guessing}
    drawn.add_shape(type="line", line={"color": MUTED, "width": 1, "dash": "dot"}, **across)
    drawn.add_annotation(
        text="Guessing", xref="paper", x=right, y=guessing, xanchor="right", yanchor="bottom", font={"color": MUTED}
    )
    return drawn


def _curve(rows: pd.DataFrame, measure: str, focus: str) -> go.Scatter:
    colour, symbol = _LOOKS[rows["learner"].iloc[0]]
    points = []
    for row in rows.to_dict("records"):
        size = f"On average {wording.number(row['conditions'])} conditions in {wording.number(row['rules'])} rules"
        settings = {"short.learner": row["learner"], "short.max_conditions": max(row["limit"], 1)}
        points.append([f"{_hover(row, measure, focus)}<br>{size}", move(settings=settings, reveal="short")])
    return go.Scatter(
        x=rows["limit"],
        y=rows[measure],
        name=rows["label"].iloc[0],
        mode="lines+markers",
        line={"color": colour, "width": 2},
        marker={"size": 8, "symbol": symbol},
        customdata=points,
        hovertemplate=HOVER,
    )


def _others(rows: pd.DataFrame, measure: str, focus: str) -> go.Scatter:
    return go.Scatter(
        x=[wrapped(label, 11) for label in rows["label"]],
        y=rows[measure],
        error_y=whiskers(rows[measure], rows[f"{measure}_low"], rows[f"{measure}_high"]),
        mode="markers",
        marker={"size": 9, "color": INK},
        xaxis="x2",
        showlegend=False,
        customdata=[[_hover(row, measure, focus)] for row in rows.to_dict("records")],
        hovertemplate=HOVER,
    )


def _hover(row: dict[str, Any], measure: str, focus: str) -> str:
    return (
        f"{row['label']}: {estimate(row, measure, 1, percent=True)}<br>For “{focus}”: sensitivity "
        f"{wording.percent(row['sensitivity'])}, specificity {wording.percent(row['specificity'])}"
    )
