"""What the Models figures share."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, wording
from analytics.models.names import BASELINE
from components.figures.style import INK, MUTED, group_colour

HOVER = "%{customdata[0]}<extra></extra>"
"""Where a click on a bar, leaf or rule leads."""


def titled(question: str) -> Callable[[Answer], str]:
    """A card's title, which starts with the target."""
    return lambda answer: f"{wording.capitalised(answer.facts['target_label'])}: {question}"


def with_groups(answer: Answer, table: pd.DataFrame) -> pd.DataFrame:
    """The table with a `group` column, which for a single subgroup names its group."""
    return table if "group" in table else table.assign(group=answer.provenance.group)


def colour_of(answer: Answer, group: str) -> str:
    return group_colour(group, answer.provenance.groups)


def side_by_side(place: int, count: int) -> float:
    """How far from its row's centre to draw one of several groups."""
    return (place - (count - 1) / 2) * 0.78 / count


def learners_of(answer: Answer) -> dict[str, str]:
    return {name: label for name, label in answer.facts["labels"].items() if name != BASELINE}


def without_guessing(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["learner"] != BASELINE]


def shown_learner(answer: Answer, options: Mapping[str, Any]) -> str:
    """The one asked for, or else the one that most folds chose."""
    return options["learner"] if options["learner"] in learners_of(answer) else next(iter(answer.facts["choices"]))


def shown_class(answer: Answer, options: Mapping[str, Any]) -> str:
    return options["focus"] if options["focus"] in answer.facts["classes"] else answer.facts["focus"]


def estimate(row: Mapping[str, Any], name: str, digits: int = 2, *, percent: bool = False) -> str:
    """As in “0.71 (0.65 to 0.77)”."""
    values = [row.get(name + end, np.nan) for end in ("", "_low", "_high")]
    value, low, high = (wording.percent(each, digits) if percent else wording.number(each, digits) for each in values)
    return value if np.isnan(values[1]) or values[1] == values[2] else f"{value} ({low} to {high})"


def rows_axis(labels: list[str], **more: Any) -> dict[str, Any]:
    """A vertical axis whose rows 0, 1, … run downwards."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "tickfont": {"color": INK}}
    return {**ticks, "range": [len(labels) - 0.4, -0.6], "showgrid": False, "ticks": "", **more}


def upright(x: float, text: str = "", axis: str = "") -> tuple[dict[str, Any], dict[str, Any]]:
    """A dotted line across the plot, and its caption: a shape and an annotation."""
    place = {"xref": f"x{axis}", "yref": f"y{axis} domain"}
    line = {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "line": {"color": MUTED, "width": 1, "dash": "dot"}}
    caption = {"text": text, "x": x, "y": 1, "yanchor": "bottom", "font": {"color": MUTED, "size": 12}}
    return line | place, caption | place


def heading(text: str, axis: str) -> dict[str, Any]:
    """A title above one of several plots."""
    place = {"xref": f"x{axis} domain", "yref": f"y{axis} domain", "x": 0, "y": 1, "xanchor": "left"}
    return {"text": text, **place, "yanchor": "bottom", "yshift": 4, "font": {"weight": 600}}


def key(name: str, **marker: Any) -> go.Scatter:
    """An entry in the legend, with nothing on the plot."""
    return go.Scatter(x=[None], y=[None], mode="markers", name=name, marker={"size": 10, "color": MUTED, **marker})


def axis_name(number: int) -> str:
    return str(number + 1) if number else ""
