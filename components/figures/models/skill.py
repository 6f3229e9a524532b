"""Skill with its interval against the line of guessing: a row for each learner, subset or forecast."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, wording
from components.figures.models import parts
from components.figures.style import INK, figure, whiskers, wrapped

MOST_SUBSETS = 15
_VALIDATED = {"validated": "skill", **{f"validated_{end}": f"skill_{end}" for end in ("low", "high", "chance")}}


def learner_skill(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    rows = parts.without_guessing(answer.tables["overall"]).assign(is_choice=False)
    if rows["learner"].nunique() > 1:
        best = answer.tables["best"]
        chosen = best[best["measure"] == "skill"].rename(columns=_VALIDATED)
        rows = pd.concat([rows, chosen.assign(label="Chosen inside each fold", is_choice=True)])
    return forest(answer, rows, answer.facts["skill_name"])


def subset_skill(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    rows = answer.tables["subsets"].drop_duplicates("subset").head(MOST_SUBSETS)
    chosen = pd.DataFrame([{**answer.facts["validated"], "label": "Chosen inside each fold", "is_choice": True}])
    rows = pd.concat([rows.assign(label=rows["subset"], is_choice=False), chosen])
    return forest(answer, rows, answer.facts["skill_name"])


def forest(answer: Answer, rows: pd.DataFrame, measure: str) -> go.Figure:
    """Needs `label`, `is_choice` and the skill columns. A `remark` is written on the right; a `go` follows a click."""
    rows = parts.with_groups(answer, rows)
    labels, groups = list(rows["label"].unique()), list(rows["group"].unique())
    traces, remarks = [], []
    for place, (group, own) in enumerate(rows.groupby("group", sort=False)):
        y = own["label"].map(labels.index) + parts.side_by_side(place, len(groups))
        records, colour = own.to_dict("records"), parts.colour_of(answer, group)
        traces.append(_points(own, y, colour, measure))
        traces += [parts.key(group, color=colour, symbol="square")] if len(groups) > 1 else []
        remarks += [_remark(row, height) for row, height in zip(records, y, strict=True)]
    traces += [parts.key("Beats guessing"), parts.key("No sure gain", symbol="circle-open")]
    traces += [parts.key("Validated choice", symbol="diamond")] if rows["is_choice"].any() else []
    chance = rows["skill_chance"].dropna().iloc[0] if rows["skill_chance"].notna().any() else 0.5
    line, caption = parts.upright(chance, "guessing" if chance else "guessing the mean")
    low, high = min(chance - 0.1, rows["skill_low"].min()), max(chance + 0.25, rows["skill_high"].max())
    return figure(
        *traces,
        height=130 + len(labels) * max(32 if max(map(len, labels)) < 56 else 40, 17 * len(groups) + 8),
        xaxis={
            "title": f"{wording.capitalised(measure)} for unseen {answer.facts['people']}, with 95% interval",
            "range": [max(low, -1) - 0.02, high + 0.02],
            "showgrid": True,
        },
        yaxis=parts.rows_axis([wrapped(label, 55) for label in labels]),
        shapes=[line],
        annotations=[caption, *remarks],
        legend={"xref": "container", "y": 1, "yref": "container", "yanchor": "top"},
        margin={"t": 56, "r": 290 if "remark" in rows else 170},
    )


def _points(rows: pd.DataFrame, y: pd.Series, colour: str, measure: str) -> go.Scatter:
    records = rows.to_dict("records")
    beats = [not row["is_choice"] and row["beats_guessing"] for row in records]
    return go.Scatter(
        x=rows["skill"],
        y=y,
        mode="markers",
        marker={
            "size": [12 if each else 10 for each in rows["is_choice"]],
            "symbol": ["diamond" if each else "circle" for each in rows["is_choice"]],
            "color": [colour if yes or row["is_choice"] else "white" for row, yes in zip(records, beats, strict=True)],
            "line": {"color": colour, "width": 1.6},
            "opacity": 1,
        },
        error_x=whiskers(rows["skill"], rows["skill_low"], rows["skill_high"], colour),
        customdata=[[_hover(row, measure), row.get("go", "")] for row in records],
        hovertemplate=parts.HOVER,
        showlegend=False,
    )


def _hover(row: dict[str, Any], measure: str) -> str:
    test = "" if pd.isna(row.get("p_adjusted")) else f"<br>{wording.p_value(row['p_adjusted'], 'Adjusted p')}"
    return f"{row['label']}<br>{wording.capitalised(measure)} {parts.estimate(row, 'skill')}{test}"


def _remark(row: dict[str, Any], y: float) -> dict[str, Any]:
    words = ["" if pd.isna(row["skill"]) else parts.estimate(row, "skill"), row.get("remark", "")]
    font = {"size": 12, "color": INK, "weight": 600 if row["is_choice"] else 400}
    place = {"xref": "x domain", "x": 1, "xshift": 12, "y": y, "xanchor": "left"}
    return {"text": " · ".join(filter(None, words)), "font": font, **place}
