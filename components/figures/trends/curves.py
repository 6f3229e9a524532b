"""Mean curves, a small chart for each measurement, each above its numbers of patients."""

import math
from collections.abc import Mapping
from textwrap import shorten
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analytics import Answer
from components.figures.style import INK, MUTED, OTHERS, PALETTE, band, faded, figure, group_colour, whiskers, wrapped

_PLOT, _AXIS, _COUNT_ROW, _HEAD, _GAP = 220, 50, 17, 38, 16
_DIGITS_ACROSS = 80
_HOVER = "%{y:.4~r} (%{customdata[0]:.4~r} to %{customdata[1]:.4~r}), n = %{customdata[2]:,}<extra></extra>"
_FIXED = {"Cases": PALETTE[4], "Others": "#5f6f7e"}


def mean_curves(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    return _small_charts(answer, most_across=2, counted=True)


def slide_curves(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    """A slide is wide and low, and has no room for the counts."""
    return _small_charts(answer, most_across=4, counted=False)


def _small_charts(answer: Answer, most_across: int, *, counted: bool) -> go.Figure:
    means = answer.tables["means"].query("drawn")
    measurements = [each for each in answer.facts["measurements"] if each["name"] in set(means["variable"])]
    names = [name for name in answer.facts["series"] if name in set(means["series"])]
    columns, plot = min(len(measurements), most_across), _PLOT if len(measurements) > 1 else 3 * _PLOT // 2
    counts, gutter = _COUNT_ROW * len(names) * counted, 0.1 if counted else 0.07
    cell = _HEAD + plot + _AXIS + counts + _GAP
    height = cell * math.ceil(len(measurements) / columns) - _GAP
    time_axis = _time_axis(answer, means, columns, thresholds=any(each["cuts"] for each in measurements))
    traces, layout, titles, shapes = [], {}, [], []
    for position, measurement in enumerate(measurements):
        row, column = divmod(position, columns)
        x, y, below = f"x{position + 2}", f"y{2 * position + 2}", f"y{2 * position + 3}"
        across = [column * (1 + gutter) / columns, min((column + 1) * (1 + gutter) / columns - gutter, 1)]
        top = height - row * cell - _HEAD
        own = means[means["variable"] == measurement["name"]]
        low, high = _range(answer, measurement, own)
        cuts = [cut for cut in measurement["cuts"] if low <= cut <= high]
        high = max([high, *(cut + (high - low) / 10 for cut in cuts)])  # room for the threshold's label
        traces += _curves(answer, measurement, own, {"xaxis": x, "yaxis": y}, legend=position == 0)
        layout[x.replace("x", "xaxis")] = {"domain": across, "anchor": y, **time_axis}
        layout[y.replace("y", "yaxis")] = {
            "domain": [(top - plot) / height, top / height],
            "anchor": x,
            "title": {"text": measurement["unit"], "standoff": 4},
            "range": [low, high],
        }
        titles.append(_title(_heading(measurement, (88 if counted else 120) // columns), across[0], top / height))
        shapes += [_threshold(cut, x, y) for cut in cuts]
        if counted:
            floor = max(top - plot - _AXIS - counts, 0)
            traces.append(_counts(own[own["x"].isin(time_axis["tickvals"])], x, below))
            layout[below.replace("y", "yaxis")] = _count_axis(names, x, [floor / height, (floor + counts) / height])
    legend = {"x": 1, "xanchor": "right"}
    return figure(
        *traces, height=height + 40, showlegend=True, legend=legend, annotations=titles, shapes=shapes, **layout
    )


def _time_axis(answer: Answer, means: pd.DataFrame, columns: int, *, thresholds: bool) -> dict[str, Any]:
    """It runs on past the last point, so that no curve can touch a threshold's label."""
    ticks = _ticks(means["x"], most=_DIGITS_ACROSS // columns // len(f"{max(means['patients'].max(), 100):,} "))
    margin = max(np.ptp(means["x"]) / 25, 0.05)
    return {
        "tickvals": ticks,
        "ticktext": [f"{abs(tick) if 'cases' in answer.facts else tick:g}" for tick in ticks],
        "tickangle": 0,
        "range": [means["x"].min() - margin, means["x"].max() + margin * (1 + min(columns, 2) * thresholds)],
        "title": {"text": answer.facts["axis_title"], "standoff": 4, "font": {"size": 12}},
    }


def _curves(
    answer: Answer, measurement: Mapping[str, Any], means: pd.DataFrame, axes: dict[str, Any], *, legend: bool
) -> list[go.Scatter]:
    behind, in_front = [], []
    for name, curve in means.groupby("series", sort=False):
        colour, series = _colour(answer, name), answer.facts["series"][name]
        if "individuals" in answer.tables:
            lines = answer.tables["individuals"]
            lines = lines[(lines["variable"] == measurement["name"]) & (lines["series"] == name)]
            behind.append(_individuals(lines, colour, legendgroup=name, **axes))
        behind.append(band(curve["x"], curve["low"], curve["high"], colour, legendgroup=name, **axes))
        in_front.append(
            go.Scatter(
                x=curve["x"],
                y=curve["mean"],
                name=f"{series['label']}, n = {series['patients']:,}",
                legendgroup=name,
                showlegend=legend,
                mode="lines+markers",
                line={"color": colour, "width": 2.2},
                marker={"size": 5},
                error_y=whiskers(curve["mean"], curve["low"], curve["high"], colour) if len(curve) == 1 else None,
                customdata=curve[["low", "high", "patients"]].to_numpy("f4"),
                hovertemplate=_HOVER,
                **axes,
            )
        )
    return behind + in_front


def _individuals(lines: pd.DataFrame, colour: str, **more: Any) -> go.Scatter:
    """All the patients in one trace, with a gap between one and the next."""
    gaps = np.flatnonzero(lines["patient"].ne(lines["patient"].shift()))
    x, y = (np.insert(lines[column].to_numpy("f4"), gaps, np.nan) for column in ("x", "value"))
    line = {"color": faded(colour, 0.25), "width": 1}
    return go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False, **more)


def _colour(answer: Answer, name: str) -> str:
    return _FIXED.get(name) or (OTHERS if name.startswith("Rest of") else group_colour(name, answer.provenance.groups))


def _ticks(x: pd.Series, most: int) -> list[float]:
    """Round places, far enough apart for the counts under them to be read."""
    places = np.unique(x.to_numpy(float))
    step = np.diff(places).min(initial=np.inf)
    every = next((every for every in (1, 2, 5, 10) if np.ptp(places) < most * every * step), 20)
    return places[np.round(places / step) % every == 0].tolist() or places[:1].tolist()


def _range(answer: Answer, measurement: Mapping[str, Any], means: pd.DataFrame) -> list[float]:
    """Fits all but the widest intervals, and the nearest threshold unless that would flatten the curves."""
    half = means["high"] - means["mean"]
    half = half.clip(upper=2 * half.groupby(means["series"]).transform("median"))
    values = [means["mean"] - half, means["mean"] + half]
    if "individuals" in answer.tables:
        lines = answer.tables["individuals"]
        values.append(lines["value"][lines["variable"] == measurement["name"]].quantile([0.01, 0.99]))
    low, high = pd.concat(values).agg(["min", "max"])
    span, nearest = (high - low) or 1, min(measurement["cuts"], key=lambda cut: abs(2 * cut - low - high), default=low)
    if low - span <= nearest <= high + span:
        low, high = min(low, nearest), max(high, nearest)
    return [low - 0.06 * span, high + 0.15 * span]


def _counts(means: pd.DataFrame, x: str, y: str) -> go.Scatter:
    return go.Scatter(
        x=means["x"],
        y=means["series"],
        text=[f"{n:,}" for n in means["patients"]],
        mode="text",
        textfont={"size": 11, "color": MUTED},
        xaxis=x,
        yaxis=y,
        cliponaxis=False,
        showlegend=False,
        hoverinfo="skip",
    )


def _count_axis(names: list[str], x: str, domain: list[float]) -> dict[str, Any]:
    return {
        "domain": domain,
        "anchor": x,
        "type": "category",
        "categoryarray": names,
        "tickvals": names,
        "ticktext": [f"{name}, n" for name in names],
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
        "tickfont": {"size": 11},
    }


def _heading(measurement: Mapping[str, Any], width: int) -> str:
    levels = ", ".join(f"{level} = {category}" for level, category in enumerate(measurement["categories"]))
    return wrapped(
        shorten(measurement["label"] + (f" ({levels})" if levels else ""), 3 * width // 2, placeholder="…"), width
    )


def _title(text: str, x: float, y: float) -> dict[str, Any]:
    place = {"x": x, "y": y, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return {"text": text, "align": "left", "font": {"size": 14, "weight": 600}, **place}


def _threshold(cut: float, x: str, y: str) -> dict[str, Any]:
    return {
        "type": "line",
        "xref": f"{x} domain",
        "yref": y,
        "x0": 0,
        "x1": 1,
        "y0": cut,
        "y1": cut,
        "line": {"color": INK, "width": 1, "dash": "dot"},
        "label": {
            "text": f"{cut:.3g}" if cut < 100 else f"{cut:,.0f}",
            "textposition": "end",
            "yanchor": "bottom",
            "font": {"size": 11, "color": MUTED},
        },
    }
