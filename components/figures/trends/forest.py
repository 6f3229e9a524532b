"""Hazard ratios as a forest plot, with their numbers beside it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analytics import Answer, wording
from analytics.stats.multiplicity import ALPHA
from components.address import go as move
from components.figures.cohort.moves import open_spread
from components.figures.style import INK, MUTED, figure, subgroup_colour, whiskers, wrapped

_MOST_TICKS = 5
_COLUMNS = {"Hazard ratio (95% CI)": 72, "Adjusted p": 172, "Events / n": 250}
"""Pixels from the plot's right edge, so that the numbers keep their room on a narrow screen."""


def forest(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    ratios, colour = answer.tables["hazard_ratios"], subgroup_colour(answer)
    rows = list(range(len(ratios)))
    ratio, low, high = (ratios[column].clip(1e-3, 1e3) for column in ("hazard_ratio", "low", "high"))
    estimates = [
        f"{wording.number(row.hazard_ratio, 2)} ({wording.number(row.low, 2)} to {wording.number(row.high, 2)})"
        for row in ratios.itertuples()
    ]
    points = go.Scatter(
        x=ratio,
        y=rows,
        mode="markers",
        error_x=whiskers(ratio, low, high, MUTED),
        marker={
            "size": 10,
            "symbol": "square",
            "color": np.where(ratios["p_adjusted"] < ALPHA, colour, "white").tolist(),
            "line": {"color": colour, "width": 1.8},
        },
        customdata=[
            move(where=row.condition) if row.condition else open_spread(row.variable) for row in ratios.itertuples()
        ],
        hovertext=estimates,
        hovertemplate="%{hovertext}<extra></extra>",
    )
    cells = (
        estimates,
        [wording.p_value(p, "").removeprefix(" =").strip() for p in ratios["p_adjusted"]],
        [f"{row.events:,} / {row.patients:,}" for row in ratios.itertuples()],
    )
    numbers = [
        _beside(text, row, pixels)
        for (heading, pixels), column in zip(_COLUMNS.items(), cells, strict=True)
        for row, text in enumerate([heading, *column], start=-1)
    ]
    labels = [wrapped(f"{row.label}{':' if row.category else ','} {row.contrast}", 32) for row in ratios.itertuples()]
    lines = max(2, *(label.count("<br>") + 1 for label in labels))
    reach = np.log10([min(low.min(), 0.8) / 1.1, max(high.max(), 1.25) * 1.1])
    return figure(
        points,
        height=17 * lines * len(rows) + 110,
        showlegend=False,
        xaxis={
            "type": "log",
            "range": reach,
            "tickvals": _ticks(*reach),
            "tickangle": 0,
            "title": "Hazard ratio (log scale)",
        },
        annotations=numbers,
        margin={"r": 296, "t": 4},
        yaxis={
            "tickvals": rows,
            "ticktext": labels,
            "range": [len(rows) - 0.4, -1.5],
            "showgrid": False,
            "tickfont": {"color": INK, "size": 12},
        },
        shapes=[
            {
                "type": "line",
                "x0": 1,
                "x1": 1,
                "y0": 0,
                "y1": 1,
                "yref": "paper",
                "layer": "below",
                "line": {"color": MUTED, "width": 1, "dash": "dot"},
            }
        ],
    )


def _ticks(low: float, high: float) -> list[float]:
    """Powers of one number between two logarithms, few enough for a narrow plot."""
    if high - low < np.log10(4):
        return [0.33, 0.5, 0.75, 1, 1.5, 2, 3]
    base = next((base for base in (2, 5, 10) if high - low <= _MOST_TICKS * np.log10(base)), 100)
    return [float(f"{base**power:.3g}") for power in range(-5, 6)]


def _beside(text: str, row: int, pixels: int) -> dict[str, Any]:
    font = {"size": 12, "color": MUTED if row < 0 else INK}
    return {"text": text, "x": 1, "xref": "paper", "xanchor": "center", "xshift": pixels, "y": row, "font": font}
