"""Each condition as a strip of its variable's range, with the patient's value and its spread."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from analytics import Answer
from analytics.explain.wording import chance_text, short
from components.figures.patient.drawing import class_colours, drawn, scatter
from components.figures.style import GRID, INK, MUTED, faded, wrapped
from components.widgets.views import Options

HALF_STRIP = 0.1
MOST_CATEGORY_LABELS = 8
_Z = np.linspace(-3, 3, 25)


def condition_strips(answer: Answer, _: Options) -> go.Figure:
    tests, stretches = answer.tables["conditions"].to_dict("records"), answer.tables["stretches"].to_dict("records")
    colours, traces, annotations, rows, y = class_colours(answer), [], [], [], 0.0
    deciding = {rule["rule"] for rule in answer.tables["rules"].to_dict("records") if rule["decides"]}
    for number, test in enumerate(tests):
        if not number or test["rule"] != tests[number - 1]["rule"]:
            heading = f"Rule {test['rule']} → “{test['outcome']}”{', which decides' * (test['rule'] in deciding)}"
            annotations.append(_note(heading, 0, y - 0.1, xanchor="right", xshift=-6, font={"weight": 600}))
            y -= 0.6
        passing = [(each["start"], each["stop"]) for each in stretches if each["test"] == number]
        categories = answer.facts["categories"].get(test["variable"], [])
        traces += _strip(test, passing, categories, y, colours[test["outcome"]])
        state = "Holds" if test["holds"] else "Unknown" if np.isnan(test["value"]) else "Fails"
        annotations.append(_note(f"{state}<br>(met {chance_text(test['chance'])})", 1, y, xanchor="left", xshift=10))
        rows.append(y)
        y -= 1.3 if categories else 1
    return drawn(
        _merged(traces),
        round(20 - 66 * (y + 0.4)),
        xaxis={"visible": False, "range": [0, 1]},
        yaxis={
            "tickvals": rows,
            "ticktext": [wrapped(test["condition"], 34) for test in tests],
            "tickfont": {"color": INK},
            "range": [y + 0.45, 0.1],
            "showgrid": False,
        },
        annotations=annotations,
        margin={"t": 4, "l": 200, "r": 120, "b": 4},
    )


def _strip(test: dict[Any, Any], passing: list[tuple], categories: list[str], y: float, colour: str) -> list[dict]:
    value, spread = test["value"], test["spread"]
    edges = [] if categories else sorted({edge for stretch in passing for edge in stretch if np.isfinite(edge)})
    low, high = test["low"], test["high"]
    if not categories:
        shown = [low, high, *edges, value - 2 * spread, value + 2 * spread]
        margin = 0.05 * (np.nanmax(shown) - np.nanmin(shown)) or 1
        low, high = np.nanmin(shown) - margin, np.nanmax(shown) + margin

    def place(x: Any) -> np.ndarray:
        return np.clip((np.asarray(x, dtype=float) - low) / (high - low), 0, 1).round(4)

    traces = [_box([0, 1], y, GRID), *(_box(place(stretch), y, faded(colour, 0.55)) for stretch in passing)]
    marks = dict(enumerate(categories)) if len(categories) <= MOST_CATEGORY_LABELS else {}
    marks = {at: wrapped(name, max(64 // len(marks), 7)) for at, name in marks.items()} | {
        at: short(at) for at in edges
    }
    below = {"textposition": "bottom center", "textfont": {"size": 11, "color": MUTED}}
    traces.append(
        scatter(place(list(marks)), [y - HALF_STRIP - 0.04] * len(marks), "text", text=[*marks.values()], **below)
    )
    if np.isnan(value):
        return traces
    if spread > 0:
        bell = y + HALF_STRIP + 0.3 * np.exp(-(_Z**2) / 2).round(3)
        traces.append(_area(place(value + spread * _Z), bell, faded(INK, 0.16)))
    text = f"{short(value)} ± {short(spread)}" if spread > 0 else test["shown"]
    dot = {"marker": {"color": INK, "size": 11, "line": {"color": "white", "width": 1.5}}, "cliponaxis": False}
    above = {"textposition": "top center", "textfont": {"size": 12}, "cliponaxis": False}
    height = y + HALF_STRIP + (0.28 if spread > 0 else 0.03)
    return [
        *traces,
        scatter(place([value]), [y], "markers", **dot),
        scatter(place([value]), [height], "text", text=[text], **above),
    ]


def _box(ends: Any, y: float, colour: str) -> dict[str, Any]:
    start, stop = ends
    return _area([start, stop, stop, start], y + HALF_STRIP * np.array([-1, -1, 1, 1]), colour)


def _area(x: Any, y: Any, colour: str) -> dict[str, Any]:
    return scatter([*x, None], [*y, None], "lines", fill="toself", fillcolor=colour, line={"width": 0})


def _merged(traces: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One trace for each look, areas first, since a browser takes its time over every trace."""
    merged: dict[str, dict[str, Any]] = {}
    for trace in traces:
        points = {key: trace[key] for key in ("x", "y", "text") if key in trace}
        look = {key: value for key, value in trace.items() if key not in points}
        together = merged.setdefault(repr(look), look)
        together |= {key: together.get(key, []) + values for key, values in points.items()}
    return sorted(merged.values(), key=lambda trace: "fill" not in trace)


def _note(text: str, x: float, y: float, **more: Any) -> dict[str, Any]:
    return {"text": text, "x": x, "xref": "paper", "y": y, "align": "left", **more}
