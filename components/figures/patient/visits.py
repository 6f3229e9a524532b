"""A small chart for each measurement: the patient's line, the group's bands, thresholds and events."""

import math
from itertools import cycle
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analytics import Answer
from components.figures.patient.drawing import drawn, scatter, titled
from components.figures.style import ALERT, INK, MUTED, faded, group_colour
from components.widgets.views import Options

COLUMNS = 2
ROW_HEIGHT = 190


def visit_lines(answer: Answer, _: Options) -> go.Figure:
    measurements, events = answer.facts["measurements"], answer.tables["events"]
    colour = group_colour(answer.facts["band_group"], answer.provenance.groups)
    columns = min(COLUMNS, len(measurements))
    rows = math.ceil(len(measurements) / columns)
    times = [0, 0.1, *events["years"], *answer.tables["visits"]["years"], *answer.tables["bands"]["years"]]
    margin = 0.02 * (max(times) - min(times))
    traces: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"annotations": [], "shapes": []}
    for position, measurement in enumerate(measurements):
        suffix = str(position + 1) if position else ""
        x, y = f"x{suffix}", f"y{suffix}"
        own, band = (_of(answer.tables[table], measurement["name"]) for table in ("visits", "bands"))
        traces += [
            trace | {"xaxis": x, "yaxis": y, "showlegend": not position, "legendgroup": trace["name"]}
            for trace in _traces(own, band, colour, answer)
        ]
        title = "Years since entry" if position >= len(measurements) - columns else ""
        layout[f"xaxis{suffix}"] = titled(title, range=[min(times) - margin, max(times) + margin])
        layout[f"yaxis{suffix}"] = {"showgrid": False}
        heading = {"text": measurement["title"], "x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append(heading | {"xref": f"{x} domain", "yref": f"{y} domain", "font": {"weight": 600}})
        layout["shapes"] += [_threshold(cut, x, y) for cut in measurement["cuts"]]
        layout["shapes"] += [line | {"showlegend": not position} for line in _event_lines(events, x, y)]
    grid = {"rows": rows, "columns": columns, "pattern": "independent", "xgap": 0.14, "ygap": 0.3}
    legend = {"y": 1 + 0.16 / rows, "traceorder": "normal"}
    return drawn(traces, 110 + ROW_HEIGHT * rows, grid=grid, legend=legend, **layout)


def _of(table: pd.DataFrame, name: str) -> dict[Any, list[Any]]:
    return table[table["variable"].to_numpy() == name].to_dict("list")


def _traces(own: dict, band: dict, colour: str, answer: Answer) -> list[dict[str, Any]]:
    years = band["years"]
    areas = [
        scatter(years + years[::-1], band[low] + band[high][::-1], "lines", name=name, fill="toself")
        | {"fillcolor": faded(colour, opacity), "line": {"width": 0}}
        for name, low, high, opacity in (("Middle 80%", "p10", "p90", 0.13), ("Middle 50%", "p25", "p75", 0.22))
    ]
    median = scatter(
        years,
        band["median"],
        "lines",
        name=f"Median: {answer.facts['band_label']}",
        line={"color": colour, "width": 1.5},
        customdata=band["patients"],
        hovertemplate="Median %{y:.4~g} at year %{x:.3~g} (n = %{customdata:,})<extra></extra>",
    )
    line = scatter(
        own["years"],
        own["value"],
        "lines+markers",
        name=f"This {answer.facts['person']}",
        line={"color": INK, "width": 1.8},
        marker={"size": 5},
        hovertemplate="%{y:.4~g} at year %{x:.1f}<extra></extra>",
    )
    return [*areas, median, line]


def _threshold(cut: float, x: str, y: str) -> dict[str, Any]:
    label = {
        "text": f"{cut:g}",
        "textposition": "end",
        "yanchor": "top",
        "padding": 1,
        "font": {"size": 10, "color": MUTED},
    }
    ends = {"xref": f"{x} domain", "x0": 0, "x1": 1, "yref": y, "y0": cut, "y1": cut}
    return {"type": "line", **ends, "line": {"color": MUTED, "width": 1, "dash": "dot"}, "label": label}


def _event_lines(events: pd.DataFrame, x: str, y: str) -> list[dict[str, Any]]:
    """Events at one time share a line, which takes the shortest of their labels."""
    labels = dict(sorted(zip(events["years"], events["label"], strict=True), key=lambda event: -len(event[1])))
    return [
        {"type": "line", "xref": x, "x0": years, "x1": years, "yref": f"{y} domain", "y0": 0, "y1": 1}
        | {"line": {"color": ALERT, "width": 1.5, "dash": dash}, "name": f"{label}, year {years:.1f}"}
        for (years, label), dash in zip(sorted(labels.items()), cycle(("solid", "dash", "dashdot", "longdash")))
    ]
