"""ETree's ranking beside LASSO's."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from analytics import Answer, wording
from components.figures.cohort.moves import open_spread
from components.figures.style import OTHERS, figure, subgroup_colour, wrapped

MOST_BARS = 15


def importance_bars(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    """A method that does not beat guessing is drawn in grey."""
    table = answer.tables["importance"].query("etree > 0 or lasso > 0").head(MOST_BARS)
    scores = answer.tables["scores"]
    colours = [subgroup_colour(answer) if beats else OTHERS for beats in scores["beats_guessing"]]
    common = {"y": table["variable"], "orientation": "h", "customdata": table["variable"].map(open_spread)}
    measured = {"showgrid": True, "rangemode": "tozero"}
    return figure(
        go.Bar(x=table["etree"], marker_color=colours[0], hovertemplate="%{x:.0%}<extra></extra>", **common),
        go.Bar(
            x=table["lasso"],
            xaxis="x2",
            marker_color=colours[1],
            text=table["direction"],
            textposition="outside",
            cliponaxis=False,
            hovertemplate="%{x:.3f}<extra></extra>",
            **common,
        ),
        height=156 + 28 * max(len(table), 3),
        showlegend=False,
        margin={"r": 70, "t": 66},
        annotations=[_worth(score, x, answer) for score, x in zip(scores.itertuples(), (0, 0.53), strict=True)],
        xaxis={
            "domain": [0, 0.47],
            "title": f"Share of the trees' χ², n = {answer.facts['patients']:,}",
            "tickformat": ".0%",
            **measured,
        },
        xaxis2={"domain": [0.53, 1], "title": f"Size of the standardised coefficient{_direction(answer)}", **measured},
        yaxis={
            "type": "category",
            "autorange": "reversed",
            "showgrid": False,
            "tickvals": table["variable"],
            "ticktext": [wrapped(label, 40) for label in table["label"]],
        },
    )


def _worth(score: Any, x: float, answer: Answer) -> dict[str, Any]:
    value, low, high, guessing = map(wording.percent, (score.score, score.low, score.high, score.guessing))
    text = (
        f"{score.method}, on held-out {answer.provenance.people}<br>{wording.capitalised(score.measure)} {value}<br>"
        f"95% CI {low} to {high}; guessing {guessing}"
    )
    place = {"x": x, "y": 1, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return {"text": text, "align": "left", "yshift": 6, **place}


def _direction(answer: Answer) -> str:
    classes = answer.facts["classes"]
    if len(classes) > 2:
        return ", the largest over the classes"
    return "<br>The word is the side that goes with " + (f"“{classes[1]}”" if classes else "a higher target")
