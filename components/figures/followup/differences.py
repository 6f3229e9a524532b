"""Mean differences against zero and a margin, and the values behind them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analytics import Answer
from components.figures.cohort.moves import list_patients
from components.figures.style import (
    ACCENT,
    INK,
    MUTED,
    OTHERS,
    PALETTE,
    faded,
    figure,
    subgroup_colour,
    whiskers,
    wrapped,
)

_VERDICTS = {
    "different": (PALETTE[4], "circle"),
    "different, but within the margin": (PALETTE[5], "diamond"),
    "equivalent": (PALETTE[0], "square"),
    "inconclusive": (OTHERS, "circle-open"),
    "not testable": (INK, "x"),
}


def paired_intervals(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    tests = answer.tables["tests"]
    names = [wrapped(f"{second} − {first}", 36) for first, second in zip(tests["first"], tests["second"], strict=True)]
    tests = tests.assign(name=names)
    drawn = figure(
        *(_intervals(rows, str(verdict)) for verdict, rows in tests.groupby("verdict")),
        height=max(130 + 24 * len(tests), 220),
        showlegend=True,
        xaxis={"title": _with_unit("Mean difference, with its 95% interval", answer), "showgrid": True},
        yaxis={"type": "category", "categoryarray": names, "autorange": "reversed", "showgrid": False},
    )
    return _with_zero_and_margin(drawn, answer)


def paired_histogram(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    bars = _bars(answer.tables["histogram"], subgroup_colour(answer))
    drawn = figure(
        bars,
        height=220,
        bargap=0.08,
        xaxis_title=_with_unit("Second minus first", answer),
        yaxis={"title": f"Share of {answer.provenance.people}", "tickformat": ".0%"},
    )
    return _with_zero_and_margin(drawn, answer)


def side_histograms(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    table, sides = answer.tables["histogram"], answer.tables["sides"]
    drawn = figure(
        height=320,
        bargap=0.15,
        xaxis_title=answer.facts["title"],
        yaxis={"title": "Share of the side", "tickformat": ".0%"},
    )
    for side, colour in zip(sides.itertuples(), side_colours(answer), strict=True):
        drawn.add_trace(_bars(table[table["sample"] == side.side], colour).update(name=side_name(side)))
        drawn.add_vline(side.mean, line={"color": colour, "width": 2, "dash": "dash"})
    return drawn


def side_colours(answer: Answer) -> tuple[str, str]:
    return subgroup_colour(answer), OTHERS


def side_name(side: Any) -> str:
    return wrapped(f"{side.side}, n = {side.known:,}", 70)


def _intervals(rows: pd.DataFrame, verdict: str) -> go.Scatter:
    colour, symbol = _VERDICTS[verdict]
    return go.Scatter(
        x=rows["difference"],
        y=rows["name"],
        name=verdict.capitalize(),
        mode="markers",
        marker={"color": colour, "symbol": symbol, "size": 9},
        error_x=whiskers(rows["difference"], rows["low"], rows["high"], colour),
        customdata=rows[["low", "high", "pairs"]],
        hovertemplate="%{x:.3~r} (%{customdata[0]:.3~r} to %{customdata[1]:.3~r}), n = %{customdata[2]:,}"
        "<extra></extra>",
    )


def _bars(rows: pd.DataFrame, colour: str) -> go.Bar:
    return go.Bar(
        x=rows["position"],
        y=rows["share"],
        marker_color=colour,
        customdata=[
            [f"{bar}: {count:,} ({share:.1%})", list_patients(where)]
            for bar, count, share, where in rows[["bar", "count", "share", "condition"]].to_numpy()
        ],
        hovertemplate="%{customdata[0]}<extra></extra>",
    )


def _with_zero_and_margin(drawn: go.Figure, answer: Answer) -> go.Figure:
    if margin := answer.facts["margin"]:
        drawn.add_vrect(-margin, margin, fillcolor=faded(ACCENT, 0.08), line_width=0, layer="below")
    return drawn.add_vline(0, line={"color": MUTED, "width": 1})


def _with_unit(title: str, answer: Answer) -> str:
    return f"{title} ({answer.facts['unit']})" if answer.facts["unit"] else title
