"""The window-length table as a heat map, and the rate chart of one of its cells."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, wording
from analytics.stats.multiplicity import HINT, HOLDS, UNTESTED
from analytics.stats.rounding import decimals
from analytics.trends.window_bin import WHOLE_SERIES
from analytics.trends.window_wording import deciding
from components.address import go as move
from components.figures.cohort.moves import list_patients
from components.figures.style import DIVERGING, INK, OTHERS, figure, subgroup_colour, whiskers, wrapped
from components.widgets.views import Options

_ROW = 42
_MOST_IN_WORDS, _MOST_WITH_COUNTS = 3, 10
_DEPTH = {HOLDS: 0.6, HINT: 0.12}


def opening(variable: str, length: float, reveal: str | None = None) -> str:
    """The move that opens a cell's rate chart."""
    return move(settings={"trends.shown": variable, "trends.length": length}, reveal=reveal)


def opened_cell(answer: Answer, options: Options) -> pd.Series:
    """The row of the tests that the options name or come nearest to; of several, the clearest that holds."""
    if options["length"] == WHOLE_SERIES:
        tests, strength = answer.tables["global"].assign(window=WHOLE_SERIES), 0
    else:
        tests = answer.tables["tests"]
        z = tests[deciding(by_age=answer.facts["by_age"])[0]].abs()
        strength = z.rank(pct=True).where(tests["evidence"] == HOLDS, 0)
    fit = 4 * (tests["variable"] == options["shown"]) + 2 * (tests["window"] == options["length"]) + strength
    return tests.loc[fit.idxmax()]


def heat_map(answer: Answer, options: Options) -> go.Figure:
    """Only a cell that holds has a strong colour, so that chance can't catch the eye."""
    tests = answer.tables["tests"]
    z, _, adjusted = deciding(by_age=answer.facts["by_age"])
    lengths, variables = list(tests["window"].unique()), list(tests["variable"].unique())
    ways = ("more fall", "more rise") if answer.provenance.question["aggregate"] == "gradient" else ("lower", "higher")
    roomy = len(lengths) <= _MOST_IN_WORDS

    def grid(values: Any) -> list[list[Any]]:
        return np.array(list(values), dtype=object).reshape(len(variables), -1).tolist()

    cells = go.Heatmap(
        z=grid((np.sign(tests[z]) * tests["evidence"].map(_DEPTH)).fillna(0)),
        text=grid(_cell_text(row["evidence"], ways[int(row[z] > 0)], roomy=roomy) for _, row in tests.iterrows()),
        texttemplate="%{text}",
        textfont={"size": 13, "color": INK},
        hovertext=grid(_cell_hover(answer, row, z, adjusted) for _, row in tests.iterrows()),
        hovertemplate="%{hovertext}<extra></extra>",
        customdata=grid(opening(row.variable, row.window) for row in tests.itertuples()),
        colorscale=DIVERGING,
        zmin=-1,
        zmax=1,
        showscale=False,
        xgap=3,
        ygap=3,
    )
    opened, outlines = opened_cell(answer, options), []
    if opened["window"] != WHOLE_SERIES:
        x, y = lengths.index(opened["window"]), variables.index(opened["variable"])
        outline = {"type": "rect", "x0": x - 0.49, "x1": x + 0.49, "y0": y - 0.47, "y1": y + 0.47}
        outlines.append(outline | {"line": {"color": INK, "width": 2}})
    labels = [wrapped(label, 22) for label in tests.drop_duplicates("variable")["label"]]
    bare = {"ticks": "", "showline": False, "showgrid": False, "tickangle": 0}
    return figure(
        cells,
        height=_ROW * len(variables) + 70,
        margin={"t": 54},
        xaxis={
            "side": "top",
            "title": {"text": f"How many {answer.facts['unit']} to look back over", "standoff": 4},
            "tickvals": list(range(len(lengths))),
            "ticktext": [f"{length:g}" for length in lengths],
            **bare,
        },
        yaxis={"tickvals": list(range(len(variables))), "ticktext": labels, "autorange": "reversed", **bare},
        shapes=outlines,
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
        customdata=rates["condition"].map(list_patients),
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
        name=f"Overall {wording.percent(cell['rate'], 1)}: {rates['case_windows'].sum():,} of "
        f"{rates['windows'].sum():,} windows, from {cell['patients']:,} {people}",
        hoverinfo="skip",
    )
    ticks = [
        f"{bounds}<br>{row.case_windows:,}/{row.windows:,}" if len(rates) <= _MOST_WITH_COUNTS else bounds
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


def _cell_text(evidence: str, way: str, *, roomy: bool) -> str:
    if not roomy:
        return {HOLDS: "★", HINT: "?", UNTESTED: "–"}.get(evidence, "")
    if evidence not in _DEPTH:
        return evidence
    return f"{'★ ' * (evidence == HOLDS)}{way}<br>{evidence}"


def _cell_hover(answer: Answer, row: pd.Series, z: str, adjusted: str) -> str:
    counts = f"{row['windows']:,} windows of {row['patients']:,} {answer.provenance.people}, {row['cases']:,} cases"
    test = f"z = {wording.number(row[z])}, {wording.p_value(row[adjusted], 'adjusted p')}"
    return counts if row["evidence"] == UNTESTED else f"{counts}<br>{test}"


def _bounds(rates: pd.DataFrame) -> list[str]:
    """To two digits of a typical bin's width. A small bound keeps a digit, since it may border on a bin of zeros."""
    digits = decimals(np.median(np.diff(rates["lowest"]))) if len(rates) > 1 else 1
    return [
        " to ".join(dict.fromkeys(wording.number(each, max(digits, decimals(each) - 1)) for each in bounds))
        for bounds in zip(rates["lowest"], rates["highest"], strict=True)
    ]
