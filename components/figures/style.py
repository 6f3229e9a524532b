"""The look that all figures share, and the one place where a figure is made ready for a browser."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from analytics import Answer

INK, MUTED, GRID, ACCENT, OTHERS, ALERT = "#1b2733", "#566573", "#e8ecf0", "#1f5f8b", "#8b98a5", "#b3362b"
LINE = "#c5ced6"
# After Okabe and Ito's colour-blind-safe palette.
PALETTE = ("#009e73", "#e69f00", "#a8437f", "#56b4e9", "#d55e00", "#0072b2", "#7a6a00", "#333333")
SEQUENTIAL = ((0, "#f4f8fb"), (1, ACCENT))
DIVERGING = ((0, "#0072b2"), (0.5, "#f7f7f7"), (1, "#d55e00"))
FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", Arial, sans-serif'

CONFIG = {"showSendToCloud": False, "displayModeBar": False, "displaylogo": False, "showTips": False}

_AXIS = {
    "gridcolor": GRID,
    "linecolor": LINE,
    "zeroline": False,
    "automargin": True,
    "title": {"standoff": 10, "font": {"size": 13, "color": MUTED}},
    "tickfont": {"color": MUTED},
}
_TEMPLATE = {
    "layout": {
        "font": {"family": FONT, "size": 13, "color": INK},
        "colorway": (ACCENT, *PALETTE),
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "margin": {"l": 10, "r": 16, "t": 30, "b": 10},
        "xaxis": {**_AXIS, "showgrid": False, "showline": True},
        "yaxis": {**_AXIS, "ticklabelstandoff": 6},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hoverlabel": {"bgcolor": "white", "bordercolor": LINE, "font": {"family": FONT, "color": INK}},
        "hovermode": "closest",
        "dragmode": False,
        "annotationdefaults": {"showarrow": False},
    },
    "data": {"bar": [{"marker": {"cornerradius": 2, "line": {"width": 0}}}]},
}
_MARKUP = re.compile(r"<(?!br>|/?extra>)|&(?=#?\w+;)")


def figure(*traces: Any, height: int = 380, **layout: Any) -> go.Figure:
    return go.Figure(list(traces), {"template": {"layout": {"height": height}}, "height": height, **layout})


def finished(drawn: go.Figure) -> dict[str, Any]:
    """Styled, and with all text escaped. Plotly would read tags in a user's label, so only <br> and <extra> pass."""
    plain = drawn.to_dict()
    layout = {"height": 380, **plain["layout"], "template": None}
    return {"data": _escaped(plain["data"]), "layout": {**_escaped(layout), "template": _TEMPLATE}}


def group_colour(name: str, groups: Sequence[str]) -> str:
    """A named group keeps its colour everywhere."""
    return PALETTE[groups.index(name) % len(PALETTE)] if name in groups else ACCENT


def subgroup_colour(answer: Answer) -> str:
    return group_colour(answer.provenance.group, answer.provenance.groups)


def faded(colour: str, opacity: float = 0.15) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, *, steps: bool = False, **more: Any) -> go.Scatter:
    """A confidence band, left out wherever it is undefined. With `steps`, each value holds until the next."""
    xs, lows, highs = (np.asarray(each, dtype=float) for each in (x, low, high))
    if steps:
        xs, lows, highs = np.repeat(xs, 2)[1:], np.repeat(lows, 2)[:-1], np.repeat(highs, 2)[:-1]
    known = ~np.isnan(lows + highs)
    xs, lows, highs = xs[known], lows[known], highs[known]
    return go.Scatter(
        x=np.r_[xs, xs[::-1]].astype("f4"),
        y=np.r_[lows, highs[::-1]].astype("f4"),
        mode="lines",
        fill="toself",
        fillcolor=faded(colour),
        line={"width": 0},
        hoverinfo="skip",
        showlegend=False,
        **more,
    )


def whiskers(value: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str = INK) -> dict[str, Any]:
    """An interval, for a trace's `error_x` or `error_y`."""
    value, low, high = (np.asarray(each, dtype=float) for each in (value, low, high))
    return {"array": high - value, "arrayminus": value - low, "color": colour, "thickness": 1.2, "width": 3}


def wrapped(text: str, width: int = 28) -> str:
    return "<br>".join(textwrap.wrap(text, width, max_lines=3, placeholder="…"))


def clipped(text: str, width: int = 24) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _escaped(value: Any) -> Any:
    if isinstance(value, str):
        return _MARKUP.sub(lambda sign: "&lt;" if sign[0] == "<" else "&amp;", value)
    if isinstance(value, dict):
        return value if "bdata" in value else {key: _escaped(item) for key, item in value.items()}
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.dtype.kind in "OU"):
        return [_escaped(item) for item in value]
    return value
