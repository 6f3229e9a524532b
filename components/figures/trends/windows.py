"""The window-length table as a heat map, and the rate chart of one of its cells."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, wording
from analytics.stats.multiplicity import HOLDS, UNTESTED
from analytics.stats.rounding import decimals
from analytics.trends.window_bin import WHOLE_SERIES
from analytics.trends.window_wording import deciding
from components.address import go as move
from components.figures.style import DIVERGING, INK, MUTED, OTHERS, figure, subgroup_colour, whiskers

Options = Mapping[str, Any]
_ROW = 42


def opening(variable: str, length: float, reveal: str | None = None) -> str:
    """The move that opens a cell's rate chart."""
    return move(settings={"trends.shown": variable, "trends.length": length}, reveal=reveal)


def opened_cell(answer: Answer, options: Options) -> pd.Series:
    """The row of the tests that the options name; failing that, the nearest one."""
    tests = answer.tables["global" if options["length"] == WHOLE_SERIES else "tests"]
    tests = tests.assign(window=WHOLE_SERIES) if options["length"] == WHOLE_SERIES else tests
    fit = 2 * (tests["variable"] == options["shown"]) + (tests["window"] == options["length"])
    return tests.loc[fit.idxmax()]


def heat_map(answer: Answer, options: Options) -> go.Figure:
    tests, whole = answer.tables["tests"], answer.tables["global"]
    z, _, adjusted = deciding(by_age=answer.facts["by_age"])
    lengths, variables = list(tests["window"].unique()), list(whole["variable"])
    columns = [*lengths, WHOLE_SERIES]

    def grid(values: Any) -> list[list[Any]]:
        return np.array(list(values), dtype=object).reshape(len(variables), -1).tolist()

    def moves(table: pd.DataFrame) -> list[list[Any]]:
        return grid(opening(row.variable, row.window) for row in table.itertuples())

    cell = {"y": list(range(len(variables))), "xgap": 3, "ygap": 3, "texttemplate": "%{text}", "showscale": False}
    cell |= {"hovertemplate": "%{hovertext}<extra></extra>", "textfont": {"size": 11, "color": INK}}
    windows = go.Heatmap(
        x=list(range(len(lengths))),
        z=grid(tests[z].fillna(0)),
        text=grid(_cell_text(row, z) for _, row in tests.iterrows()),
        hovertext=grid(_cell_hover(answer, row, adjusted) for _, row in tests.iterrows()),
        customdata=moves(tests),
        colorscale=DIVERGING,
        zmin=-6,
        zmax=6,
        **cell,
    )
    published = go.Heatmap(
        x=[len(lengths)],
        z=grid(np.zeros(len(variables))),
        text=grid("–" if np.isnan(p) else wording.p_value(p) for p in whole["p"]),
        hovertext=grid(["As published, and misleading"] * len(variables)),
        customdata=moves(whole.assign(window=WHOLE_SERIES)),
        colorscale=[(0, "#e4e8ec"), (1, "#e4e8ec")],
        **cell | {"textfont": {"size": 12, "color": MUTED, "style": "italic"}},
    )
    opened = opened_cell(answer, options)
    x, y = columns.index(opened["window"]), variables.index(opened["variable"])
    outline = {"type": "rect", "x0": x - 0.49, "x1": x + 0.49, "y0": y - 0.47, "y1": y + 0.47}
    headings = [f"{length:g}<br>{answer.facts['unit']}" for length in lengths] + ["Global<br>(misleading)"]
    return figure(
        windows,
        published,
        height=_ROW * len(variables) + 60,
        margin={"t": 44},
        xaxis={
            "side": "top",
            "tickvals": list(range(len(columns))),
            "ticktext": headings,
            "showline": False,
            "ticks": "",
            "tickangle": 0,
            "tickfont": {"size": 12},
        },
        yaxis={
            "tickvals": cell["y"],
            "ticktext": list(whole["label"]),
            "autorange": "reversed",
            "ticks": "",
            "showgrid": False,
        },
        shapes=[outline | {"line": {"color": INK, "width": 2}}],
    )


def rate_chart(answer: Answer, options: Options) -> go.Figure:
    cell = opened_cell(answer, options)
    is_global = cell["window"] == WHOLE_SERIES
    rates = answer.tables["global_rates"] if is_global else answer.tables["rates"]
    rates = rates[(rates["variable"] == cell["variable"]) & (is_global or rates["window"] == cell["window"])]
    people = answer.provenance.people
    bars = go.Bar(
        x=list(range(len(rates))),
        y=rates["rate"],
        error_y=whiskers(rates["rate"], rates["low"], rates["high"]),
        marker_color=OTHERS if is_global else subgroup_colour(answer),
        customdata=[move(where=condition) for condition in rates["condition"]],
        hovertext=[
            f"{wording.percent(row.rate, 1)} ({wording.percent(row.low, 1)} to {wording.percent(row.high, 1)})<br>"
            f"{row.case_windows:,} of {row.windows:,} windows; {row.cases:,} of {row.patients:,} {people}"
            for row in rates.itertuples()
        ],
        hovertemplate="%{hovertext}<extra></extra>",
        showlegend=False,
    )
    overall = go.Scatter(
        x=[-0.5, len(rates) - 0.5],
        y=[cell["rate"]] * 2,
        mode="lines",
        line={"color": INK, "width": 1.2, "dash": "dash"},
        name=f"Overall: {wording.percent(cell['rate'], 1)} of {rates['windows'].sum():,} windows "
        f"({cell['patients']:,} {people}, {cell['cases']:,} cases)",
        hoverinfo="skip",
    )
    ticks = [
        f"{bounds}<br>{row.case_windows:,}/{row.windows:,}"
        for bounds, row in zip(_bounds(rates), rates.itertuples(), strict=True)
    ]
    unit = f" ({cell['unit']})" if cell["unit"] else ""
    return figure(
        bars,
        overall,
        height=470,
        showlegend=True,
        bargap=0.3,
        xaxis={
            "tickvals": list(range(len(rates))),
            "ticktext": ticks,
            "tickfont": {"size": 11},
            "title": f"{cell['label']} {answer.facts['aggregate_label']}{unit}",
        },
        yaxis={
            "title": "Onset at any time" if is_global else f"Onset {answer.facts['horizon_text']}",
            "tickformat": ".1~%",
            "rangemode": "tozero",
        },
    )


def _cell_text(row: pd.Series, z: str) -> str:
    if row["evidence"] == UNTESTED:
        return UNTESTED
    return f"{'★ ' * (row['evidence'] == HOLDS)}{row['evidence']}<br>z = {wording.number(row[z])}"


def _cell_hover(answer: Answer, row: pd.Series, adjusted: str) -> str:
    counts = f"{row['windows']:,} windows of {row['patients']:,} {answer.provenance.people}, {row['cases']:,} cases"
    ageless = f"<br>z = {wording.number(row['z'])} without allowing for age" if answer.facts["by_age"] else ""
    return f"{counts}<br>{wording.p_value(row[adjusted], 'adjusted p')}{ageless}"


def _bounds(rates: pd.DataFrame) -> list[str]:
    """To two digits of a typical bin's width. A small bound keeps a digit, since it may border on a bin of zeros."""
    digits = decimals(np.median(np.diff(rates["lowest"]))) if len(rates) > 1 else 1
    return [
        " to ".join(dict.fromkeys(wording.number(each, max(digits, decimals(each) - 1)) for each in bounds))
        for bounds in zip(rates["lowest"], rates["highest"], strict=True)
    ]
