"""The smallest pieces of a page."""

import re
from pathlib import Path
from typing import Any, Literal

import plotly.graph_objects as go
from dash import dcc, html

from components.figures.style import CONFIG, finished

ASSETS = Path(__file__).parents[2] / "assets"
OUTLINE = "btn btn-sm btn-outline-primary"
_ICONS = {"info": "info-circle", "caution": "exclamation-triangle", "error": "exclamation-octagon"}


def data(**values: Any) -> dict[str, Any]:
    """`data-` attributes, which the scripts in assets/ read."""
    return {f"data-{name}": value for name, value in values.items()}


def aria(**values: Any) -> dict[str, Any]:
    return {f"aria-{name}": str(value).lower() if isinstance(value, bool) else value for name, value in values.items()}


def unbroken(text: str) -> str:
    """No line can end inside “p < 0.001” or “n = 12”."""
    return re.sub(r"\b([pnz]) ([=<]) ", "\\1\N{NBSP}\\2\N{NBSP}", text)


def icon(name: str) -> html.I:
    """One of Bootstrap's icons."""
    return html.I(className=f"bi bi-{name}", **aria(hidden=True))


def button(label: Any, move: str, look: str = OUTLINE, **attributes: Any) -> html.Button:
    """A button that makes a move from `go`."""
    return html.Button(label, className=look, **data(go=move), **attributes)


def message(text: Any, level: Literal["info", "caution", "error"] = "info") -> html.Div:
    role = "alert" if level == "error" else "note"
    return html.Div([icon(_ICONS[level]), html.Div(text)], className=f"message {level}", role=role)


def graph(figure: go.Figure | dict[str, Any], **properties: Any) -> dcc.Graph:
    """Every graph is made here, so that none offers to upload its data. A dict is a figure already finished."""
    ready = figure if isinstance(figure, dict) else finished(figure)
    size = {"height": ready["layout"]["height"], "--height": f"{ready['layout']['height']}px"}
    return dcc.Graph(figure=ready, config=CONFIG, responsive=True, style=size, **properties)  # type: ignore[arg-type]
