"""What these figures share."""

from typing import Any

import plotly.graph_objects as go

from analytics import Answer
from components.figures.style import ACCENT, MUTED, PALETTE

FOCUS = "#d55e00"
CHANCE_AXIS = {"range": [-0.03, 1.03], "tickformat": ".0%", "dtick": 0.25}


def drawn(traces: list[dict[str, Any]], height: int, **layout: Any) -> go.Figure:
    """Skips Plotly's validation, which would take most of the time between one patient and the next."""
    return go.Figure({"data": traces, "layout": {"height": height, "template": {}, **layout}}, _validate=False)


def scatter(x: Any, y: Any, mode: str, **more: Any) -> dict[str, Any]:
    """Out of the legend, and silent under the pointer, unless it has a name or a template."""
    quiet = {"showlegend": "name" in more, **({} if "hovertemplate" in more else {"hoverinfo": "skip"})}
    return {"type": "scatter", "x": list(x), "y": list(y), "mode": mode, **quiet, **more}


def titled(text: str, **axis: Any) -> dict[str, Any]:
    return {"title": {"text": text}, **axis}


def marked(x: float, text: str) -> dict[str, Any]:
    """The layout for a dotted upright line, with its name on top."""
    line = {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    name = {"text": text, "x": x, "y": 1, "yref": "paper", "yanchor": "bottom", "font": {"color": MUTED, "size": 12}}
    return {"shapes": [line | {"line": {"color": MUTED, "width": 1, "dash": "dot"}}], "annotations": [name]}


def class_colours(answer: Answer) -> dict[str, str]:
    focus, others = answer.facts["focus"], [ACCENT, *(each for each in PALETTE if each != FOCUS)]
    rest = [name for name in answer.facts["classes"] if name != focus]
    return {focus: FOCUS} | {name: others[at % len(others)] for at, name in enumerate(rest)}
