"""The trade-off between errors and “don't know”."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from analytics import Answer, wording
from analytics.models.understandable.settings import ERROR_COSTS, QUOTED_COST
from components.address import go as move
from components.figures.models.parts import HOVER, estimate
from components.figures.style import INK, faded, figure, subgroup_colour, whiskers


def shown_cost(options: Mapping[str, Any]) -> float:
    return options["cost"] if options["cost"] in ERROR_COSTS else QUOTED_COST


def trade_off_curve(answer: Answer, options: Mapping[str, Any]) -> go.Figure:
    table, colour = answer.tables["curve"], subgroup_colour(answer)
    learned, curve = table[:1], table[1:].dropna(subset="error")
    chosen = curve["cost"] == shown_cost(options)
    optimised = go.Scatter(
        x=curve["dont_know"],
        y=curve["error"],
        error_y=whiskers(curve["error"], curve["error_low"], curve["error_high"], faded(colour, 0.45)),
        name="Optimised bounds",
        mode="lines+markers+text",
        text=[f"  cost {cost:g}" if marked else "" for cost, marked in zip(curve["cost"], chosen, strict=True)],
        textposition="top right",
        cliponaxis=False,
        line={"color": colour, "width": 2},
        marker={"size": 8 + 6 * chosen, "opacity": 1},
        customdata=[
            [f"An error costs {row['cost']:g}<br>{_hover(row)}", move(settings={"bounds.cost": row["cost"]})]
            for row in curve.to_dict("records")
        ],
        hovertemplate=HOVER,
    )
    as_learned = go.Scatter(
        x=learned["dont_know"],
        y=learned["error"],
        name="As learned",
        mode="markers",
        marker={"size": 15, "symbol": "diamond-open", "color": INK},
        customdata=[[_hover(row)] for row in learned.to_dict("records")],
        hovertemplate=HOVER,
    )
    weighed = "<br>(classes weighted equally)" if answer.facts["balanced"] else ""
    widest = max(table["dont_know"][table["answered"] > 0].max(), 0.05)
    return figure(
        as_learned,
        optimised,
        xaxis={
            "title": f"Unseen {answer.facts['people']} given “don't know”",
            "tickformat": ".3~%",
            "range": [-0.04 * widest, min(1.15 * widest, 1.04)],
        },
        yaxis={"title": f"Errors among the answered{weighed}", "tickformat": ".3~%", "rangemode": "tozero"},
    )


def _hover(row: dict[str, Any]) -> str:
    return (
        f"Don't know: {wording.percent(row['dont_know'], 1)}<br>Errors: {estimate(row, 'error', 1, percent=True)}<br>"
        f"Sensitivity {wording.percent(row['sensitivity'])}, specificity {wording.percent(row['specificity'])}"
    )
