"""The association map, and the forecasts of disorders. A click on either opens that task's own charts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, wording
from analytics.models.association_map import AssociationMap
from analytics.models.future import FutureDisorders
from analytics.models.settings import TUNING, Survey
from components import address
from components.figures.models import parts
from components.figures.models.skill import forest
from components.figures.style import INK, MUTED, SEQUENTIAL, figure, wrapped

FULL_COLOUR = 0.5
"""The share of the way from guessing to perfect at which a cell is darkest."""
UNSURE = 0.35
"""Pales a cell that may be luck, or small groups would show the darkest."""
_CARRIED = ("folds", "repeats", "seed", *TUNING)


def heat_map(answer: Answer, options: Mapping[str, Any]) -> go.Figure:
    cells, groups = answer.tables["cells"], list(answer.facts["groups"])
    sources, targets = (list(cells[column].unique()) for column in ("source", "target"))
    shown, stride = "optimistic" if options["estimate"] == "optimistic" else "skill", len(groups) + 1
    shape = (len(targets), len(sources) * stride - 1)
    shade, data, labels = np.full(shape, np.nan), np.full((*shape, 2), "", dtype=object), []
    for cell in cells.to_dict("records"):
        row, column = (
            targets.index(cell["target"]),
            sources.index(cell["source"]) * stride + groups.index(cell["group"]),
        )
        gain = (cell[shown] - cell["skill_chance"]) / (1 - cell["skill_chance"])
        gain = np.fmax(gain, 0) * (1 if cell["beats_guessing"] else UNSURE)
        shade[row, column] = gain
        data[row, column] = _hover(cell), "" if cell["note"] else _open_pair(answer, cell)
        labels.append((_x(column, stride), row, *_cell_text(cell, shown, dark=gain > 0.75 * FULL_COLOUR)))
    x, y, text, colour, weight = zip(*labels, strict=True)
    columns = [column for column in range(shape[1]) if column % stride < len(groups)]
    edges = [_x(column, stride) - 0.5 for column in range(shape[1])] + [_x(shape[1] - 1, stride) + 0.5]
    rows = cells.drop_duplicates("target")
    titles = [
        {
            "text": wrapped(f"From: {label}", 9 * stride),
            "x": _x(i * stride, stride) + len(groups) / 2 - 0.5,
        }
        for i, label in enumerate(cells.drop_duplicates("source")["source_label"])
    ]
    return figure(
        go.Heatmap(
            z=shade,
            x=edges,
            customdata=data.tolist(),
            hovertemplate=parts.HOVER,
            **{"colorscale": SEQUENTIAL, "zmin": 0, "zmax": FULL_COLOUR, "showscale": False},
            **{"xgap": 2, "ygap": 2, "hoverongaps": False},
        ),
        go.Scatter(x=x, y=y, text=text, mode="text", textfont={"color": colour, "weight": weight}, hoverinfo="skip"),
        height=96 + 34 * len(targets),
        xaxis={
            "tickvals": [_x(column, stride) for column in columns],
            "ticktext": [f"{group}<br>n = {n:,}" for group, n in answer.facts["groups"].items()] * len(sources),
            "ticks": "",
            **{"side": "top", "showline": False, "range": [edges[0], max(edges[-1], 3.5)], "tickangle": 0},
        },
        yaxis=parts.rows_axis([wrapped(label, 36) for label in rows["target_label"]]),
        annotations=[
            title | {"yref": "paper", "y": 1, "yanchor": "bottom", "yshift": 40, "font": {"weight": 600}}
            for title in titles
        ],
        margin={"t": 80},
        showlegend=False,
    )


def _x(column: int, stride: int) -> float:
    """The spare column between two sources is drawn narrow."""
    return column - 0.8 * (column // stride)


def _cell_text(cell: dict[str, Any], shown: str, *, dark: bool) -> tuple[str, str, int]:
    if pd.isna(cell[shown]):
        return "–", MUTED, 400
    value = wording.number(cell[shown], 2) if cell["skill_chance"] else wording.percent(cell[shown])
    if cell["beats_guessing"]:
        return f"{value} ✓", "white" if dark else INK, 700
    return value, "white" if dark else INK, 400


def _hover(cell: dict[str, Any]) -> str:
    pair = f"{cell['target_label']} from {wording.in_sentence(cell['source_label'])}, {cell['group']}"
    if cell["note"]:
        return f"{pair}<br>{wrapped(cell['note'], 60)}"
    return (
        f"{pair}, n = {cell['patients']:,.0f}<br>{wording.capitalised(cell['measure'])}: "
        f"{parts.estimate(cell, 'skill')}; guessing gets {cell['skill_chance']:g}<br>"
        f"Best learner, optimistic: {wording.number(cell['optimistic'], 2)} ({cell['best_learner']})<br>"
        f"{wording.p_value(cell['p_adjusted'], 'Adjusted p')}"
    )


def _open_pair(answer: Answer, cell: dict[str, Any]) -> str:
    panel = "groups" if len(answer.facts["groups"]) > 1 else "scores"
    fields = {"target": cell["target"], "predictors": [cell["source"]] if cell["source"] else []}
    return address.go(tab=panel, settings=_settings(answer, panel, AssociationMap, cell, fields))


def _settings(answer: Answer, panel: str, kind: type[Survey], cell: dict[str, Any], fields: dict) -> dict[str, Any]:
    """The survey's own learners and folds, so that the charts repeat the cell's numbers."""
    asked = answer.provenance.question
    survey = kind(learners=asked["learners"], learner_set=asked["learner_set"])
    learners = survey.learners_for(is_numeric=not cell["skill_chance"])
    fields = {**{name: asked.get(name) for name in _CARRIED}, "learners": learners, **fields}
    return {f"{panel}.{name}": value for name, value in fields.items()}


def forecast_skill(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    cells = answer.tables["cells"]
    records = cells.to_dict("records")
    rows = cells.assign(
        label=list(map(forecast_label, records)),
        remark=[_cases(cell) for cell in records],
        go=[open_forecast(answer, cell) for cell in records],
        is_choice=False,
    )
    return forest(answer, rows, "AUC")


def forecast_label(cell: dict[str, Any]) -> str:
    return f"{cell['target_label']}, {cell['horizon']:g} years"


def open_forecast(answer: Answer, cell: dict[str, Any]) -> str:
    if cell["note"]:
        return ""
    fields = {"target": cell["target"], "predictors": answer.provenance.question.get("predictors", [])}
    return address.go(
        tab="scores", group=cell["group"], settings=_settings(answer, "scores", FutureDisorders, cell, fields)
    )


def _cases(cell: dict[str, Any]) -> str:
    if pd.isna(cell.get("cases")):
        return "…" if cell["note"] == Survey.waiting else "nobody followed so long"
    too_few = ": too few" if cell["note"] else ""
    return f"{wording.count(cell['cases'], 'case')} in {cell['patients']:,.0f}{too_few}"
