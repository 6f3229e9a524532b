"""The matrix, ROC, precision–recall and calibration of one class, all at one threshold."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, wording
from components.figures.models import parts
from components.figures.models.classes import matrix
from components.figures.style import INK, OTHERS, figure, subgroup_colour, whiskers, wrapped

_SHARE = {"range": [-0.02, 1.02], "tickformat": ".0%", "dtick": 0.25, "showgrid": True}
_LEFT, _RIGHT, _TOP, _BOTTOM = [0, 0.43], [0.57, 1], [0.6, 1], [0, 0.4]


def shown_rows(answer: Answer, options: Mapping[str, Any], table: str) -> pd.DataFrame:
    rows = answer.tables[table]
    learner, label = parts.shown_learner(answer, options), parts.shown_class(answer, options)
    return rows[(rows["learner"] == learner) & (rows["class"] == label)]


def at_threshold(answer: Answer, options: Mapping[str, Any]) -> pd.Series:
    rows = shown_rows(answer, options, "thresholds")
    return rows.loc[(rows["threshold"] - options["threshold"]).abs().idxmin()]


def threshold_charts(answer: Answer, options: Mapping[str, Any]) -> go.Figure:
    curve, bins = (shown_rows(answer, options, table) for table in ("thresholds", "calibration"))
    now, scores = at_threshold(answer, options), shown_rows(answer, options, "scores").iloc[0]
    colour, prevalence = subgroup_colour(answer), scores["precision_chance"]
    others = [label for label in answer.facts["classes"] if label != now["class"]]
    labels = [wrapped(now["class"], 18), wrapped(others[0], 18) if len(others) == 1 else "any other"]
    counts, axes = matrix(now[["tp", "fn", "fp", "tn"]].to_numpy(float).reshape(2, 2), labels)
    false_alarms, recall = np.r_[1, 1 - curve["specificity"], 0], np.r_[1, curve["recall"], 0]
    plots = {
        "2": [_chance(0, 1), _line(false_alarms, recall, colour), _mark(1 - now["specificity"], now["recall"])],
        "3": [
            _chance(prevalence, prevalence),
            _line(recall[:-1], np.r_[prevalence, curve["precision"]], colour),
            _mark(now["recall"], now["precision"]),
        ],
        "4": [_chance(0, 1), _calibration(bins, colour)],
    }
    line, caption = parts.upright(now["threshold"], "threshold", "4")
    is_risk = now["learner"] in answer.facts["probabilistic"]
    titles = {
        "": "At this threshold" + (" (weighted for drop-out)" if answer.facts["weighted"] else ""),
        "2": f"ROC curve: AUC {parts.estimate(scores, 'auc')}",
        "3": "Precision against recall",
        "4": "Calibration" if is_risk else "Calibration (these scores are not risks)",
    }
    return figure(
        counts,
        *(trace.update(xaxis=f"x{axis}", yaxis=f"y{axis}") for axis, traces in plots.items() for trace in traces),
        height=660,
        xaxis=axes["xaxis"] | {"domain": _LEFT},
        yaxis=axes["yaxis"] | {"domain": _TOP},
        **_axes("2", _RIGHT, _TOP, "False alarms (1 − specificity)", "Recall (sensitivity)"),
        **_axes("3", _LEFT, _BOTTOM, "Recall", "Precision"),
        **_axes("4", _RIGHT, _BOTTOM, "Predicted risk" if is_risk else "Score", "Observed share"),
        shapes=[line],
        annotations=[
            caption | {"yanchor": "top", "xanchor": "left"},
            *(parts.heading(text, axis) for axis, text in titles.items()),
        ],
        showlegend=False,
    )


def _axes(axis: str, across: list, down: list, x: str, y: str) -> dict[str, Any]:
    return {
        f"xaxis{axis}": {**_SHARE, "domain": across, "anchor": f"y{axis}", "title": x},
        f"yaxis{axis}": {**_SHARE, "domain": down, "anchor": f"x{axis}", "title": y},
    }


def _chance(start: float, end: float) -> go.Scatter:
    line = {"color": OTHERS, "width": 1, "dash": "dash"}
    return go.Scatter(x=[0, 1], y=[start, end], mode="lines", line=line, hoverinfo="skip")


def _line(x: Any, y: Any, colour: str) -> go.Scatter:
    hover = "%{y:.0%} at %{x:.0%}<extra></extra>"
    return go.Scatter(x=x, y=y, mode="lines", line={"color": colour, "width": 2}, hovertemplate=hover)


def _mark(x: float, y: float) -> go.Scatter:
    marker = {"size": 12, "color": INK, "line": {"color": "white", "width": 2}}
    return go.Scatter(x=[x], y=[y], mode="markers", marker=marker, cliponaxis=False, hoverinfo="skip")


def _calibration(bins: pd.DataFrame, colour: str) -> go.Scatter:
    hover = [
        f"Predicted {wording.percent(row['score'])}, observed {parts.estimate(row, 'observed', 0, percent=True)}<br>"
        f"{row['cases']:,.0f} of {row['patients']:,.0f}"
        for row in bins.to_dict("records")
    ]
    return go.Scatter(
        x=bins["score"],
        y=bins["observed"],
        mode="markers",
        marker={"color": colour, "size": 7},
        error_y=whiskers(bins["observed"], bins["observed_low"], bins["observed_high"], colour) | {"width": 0},
        customdata=[[text] for text in hover],
        hovertemplate=parts.HOVER,
    )
