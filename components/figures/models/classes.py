"""Precision, recall and F for each class, and the confusion matrix that they come from."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, wording
from components.figures.cohort.moves import list_patients
from components.figures.models import parts
from components.figures.style import INK, MUTED, SEQUENTIAL, faded, figure, whiskers, wrapped

MEASURES = {"precision": "Precision", "recall": "Recall", "f": "F"}
MOST_CLASSES = 8
_CHANCE = {"symbol": "line-ns", "line": {"width": 2.5, "color": INK}}
_ABOVE, _BELOW = 52, 28
_PALE = (SEQUENTIAL[0], (1, "#7fadcc"))
"""Light enough for dark figures on every cell."""


def class_bars(answer: Answer, options: Mapping[str, Any]) -> go.Figure:
    """A row of three plots for each class. The tick on a bar is its level of chance."""
    scores = parts.with_groups(answer, parts.without_guessing(answer.tables["scores"]))
    facts, learners, groups = answer.facts, parts.learners_of(answer), list(scores["group"].unique())
    classes = sorted(facts["classes"], key=lambda label: label != facts["focus"])[:MOST_CLASSES]
    classes = [options["only"]] if options["only"] in facts["classes"] else classes
    band = _ABOVE + _BELOW + len(learners) * max(24, 13 * len(groups) + 6)
    layout: dict[str, dict[str, Any]] = {}
    traces, titles = [], []
    for row, label in enumerate(classes):
        own, top = scores[scores["class"] == label], 1 - row / len(classes)
        for column, (measure, name) in enumerate(MEASURES.items()):
            axis = parts.axis_name(3 * row + column)
            layout[f"xaxis{axis}"] = {"domain": [column * 0.355, column * 0.355 + 0.29], "anchor": f"y{axis}"}
            layout[f"xaxis{axis}"] |= {"range": [0, 1.02], "tickformat": ".0%", "dtick": 0.5, "showgrid": True}
            domain = [top - (1 - _BELOW / band) / len(classes), top - _ABOVE / band / len(classes)]
            ticks = {"anchor": f"x{axis}", "domain": domain, "showticklabels": column == 0}
            layout[f"yaxis{axis}"] = parts.rows_axis(list(learners.values()), **ticks)
            titles.append(parts.heading(name, axis) | {"font": {"color": MUTED}})
            for group, bars in own.groupby("group", sort=False):
                y = bars["learner"].map(list(learners).index) + parts.side_by_side(groups.index(group), len(groups))
                drawn = _bars(answer, bars, y, measure, 0.72 / len(groups))
                traces += [trace.update(xaxis=f"x{axis}", yaxis=f"y{axis}", showlegend=False) for trace in drawn]
        titles.append(parts.heading(_class_title(answer, own), parts.axis_name(3 * row)) | {"yshift": 24})
    keys = [parts.key(group, color=parts.colour_of(answer, group), symbol="square") for group in groups]
    return figure(
        *traces,
        *(keys if len(groups) > 1 else []),
        parts.key("Level of chance", **_CHANCE),
        height=len(classes) * band + 40,
        annotations=titles,
        barmode="overlay",
        **layout,
    )


def _class_title(answer: Answer, rows: pd.DataFrame) -> str:
    support = rows.groupby("group", sort=False)["support"].first()
    counts = wording.listing(f"{n:,} in {group}" for group, n in support.items())
    counts = counts if "groups" in answer.facts else f"n = {support.iloc[0]:,}"
    return f"{answer.facts['target_label']}: {rows['class'].iloc[0]} ({counts})"


def _bars(answer: Answer, rows: pd.DataFrame, y: pd.Series, measure: str, width: float) -> list[go.Bar | go.Scatter]:
    group, label, values = rows["group"].iloc[0], rows["class"].iloc[0], rows[measure]
    move, colour = (
        list_patients(answer.facts["conditions"][label], group),
        parts.colour_of(answer, group),
    )
    hover = [
        f"{answer.facts['labels'][row['learner']]}: {parts.estimate(row, measure, 0, percent=True)}<br>"
        f"Chance: {wording.percent(row[f'{measure}_chance'])}<br>"
        f"{row['support']:,} in the class, {row['predicted']:,.0f} said to be"
        for row in rows.to_dict("records")
    ]
    defined = values.notna()
    bars = go.Bar(
        x=values,
        y=y,
        width=width,
        orientation="h",
        marker_color=faded(colour, 0.6),
        error_x=whiskers(values, rows[f"{measure}_low"], rows[f"{measure}_high"], MUTED) | {"width": 0, "thickness": 1},
        customdata=[[text, move] for text in hover],
        hovertemplate=parts.HOVER,
    )
    marker = {**_CHANCE, "size": 9 if width < 0.5 else 13}
    chance = go.Scatter(
        x=rows[f"{measure}_chance"].where(defined), y=y, mode="markers", marker=marker, hoverinfo="skip"
    )
    if defined.all():
        return [bars, chance]
    words = {"text": "undefined", "textposition": "middle right", "hoverinfo": "skip"}
    place = {"x": [0.01] * int((~defined).sum()), "y": y[~defined]}
    return [bars, chance, go.Scatter(**place, mode="text", textfont={"size": 11, "color": MUTED}, **words)]


def confusion_matrix(answer: Answer, options: Mapping[str, Any]) -> go.Figure:
    classes, table = answer.facts["classes"], answer.tables["confusion"]
    counts = table.loc[table["learner"] == parts.shown_learner(answer, options), "count"].to_numpy()
    order = np.argsort([label != answer.facts["focus"] for label in classes], kind="stable")
    counts = counts.reshape(len(classes), len(classes))[np.ix_(order, order)]
    trace, axes = matrix(counts, [wrapped(classes[position], 18) for position in order])
    return figure(trace, height=130 + max(150, 40 * len(classes)), **axes)


def matrix(counts: np.ndarray, labels: list[str]) -> tuple[go.Heatmap, dict[str, Any]]:
    """Shaded by each row's shares. Weighted counts keep a decimal, so that the scores can be checked from them."""
    digits = 0 if np.allclose(counts, counts.round()) else 1
    shares = counts / counts.sum(axis=1, keepdims=True)
    trace = go.Heatmap(
        z=shares,
        text=[[wording.number(count, digits) for count in row] for row in counts],
        texttemplate="%{text}",
        textfont={"size": 14, "color": INK},
        hovertemplate="%{z:.0%} of the row<extra></extra>",
        **{"colorscale": _PALE, "zmin": 0, "zmax": 1, "showscale": False, "xgap": 3, "ygap": 3},
    )
    across = {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "showline": False,
        "ticks": "",
        "title": "Predicted",
    }
    return trace, {"xaxis": across, "yaxis": parts.rows_axis(labels, title="Actual")}
