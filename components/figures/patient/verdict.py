"""Measurement noise beside risk of disease, and the values that sway a model."""

import plotly.graph_objects as go

from analytics import Answer, wording
from analytics.explain.wording import chance_text
from components.figures.patient.drawing import FOCUS, class_colours, drawn, scatter, titled
from components.figures.style import ACCENT, GRID, INK, MUTED, whiskers, wrapped
from components.widgets.views import Options

MOST_BARS = 10


def noise_and_risk(answer: Answer, _: Options) -> go.Figure:
    table, colours = answer.tables["classes"], class_colours(answer)
    rows, people = list(range(len(table))), answer.provenance.people
    colour = [colours[name] for name in table["class"]]
    noise = {
        "type": "bar",
        "orientation": "h",
        "x": list(table["chance"]),
        "y": rows,
        "width": 0.5,
        "marker": {"color": colour},
        "text": list(map(chance_text, table["chance"])),
        "textposition": "auto",
        "hoverinfo": "skip",
        "showlegend": False,
    }
    risk = scatter(
        table["risk"],
        rows,
        "markers+text",
        xaxis="x2",
        marker={"color": colour, "size": 11},
        error_x=whiskers(table["risk"], table["risk_low"], table["risk_high"]),
        text=[wording.percent(each, 1) for each in table["risk"]],
        textposition="top center",
        cliponaxis=False,
    )
    base = scatter(
        table["base_rate"],
        [row + 0.22 for row in rows],
        "markers",
        xaxis="x2",
        name=f"Among all {people}",
        marker={"symbol": "triangle-up", "color": MUTED, "size": 9},
        hovertemplate="%{x:.1%} of all<extra></extra>",
    )
    axis = {"range": [0, 1], "tickformat": ".0%", "showgrid": True, "gridcolor": GRID, "dtick": 0.25}
    headings = (("x", "Measurement noise"), ("x2", "Risk"))
    return drawn(
        [noise, risk, base],
        110 + 44 * len(table),
        xaxis=titled("Chance of each verdict, if measured again", domain=[0, 0.45], **axis),
        xaxis2=titled(f"Real outcome of {table['peers'].iloc[0]:,} {people} judged alike", domain=[0.55, 1], **axis),
        yaxis={
            "tickvals": rows,
            "ticktext": [wrapped(name, 20) for name in table["class"]],
            "range": [len(rows) - 0.5, -0.6],
            "showgrid": False,
        },
        legend={"x": 1, "xanchor": "right"},
        margin={"r": 24},
        annotations=[
            {"text": text, "x": 0, "xref": f"{x} domain", "y": 1, "yref": "paper", "xanchor": "left"}
            | {"yanchor": "bottom", "font": {"weight": 600, "color": INK}}
            for x, text in headings
        ],
    )


def influences(answer: Answer, _: Options) -> go.Figure:
    table = answer.tables["influence"].head(MOST_BARS)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(table["influence"]),
        "y": [wrapped(f"{row.label}: {row.shown}", 44) for row in table.itertuples()],
        "marker": {"color": [FOCUS if each > 0 else ACCENT for each in table["influence"]]},
        "hovertemplate": "%{x:+.3f}<extra></extra>",
    }
    return drawn(
        [bars],
        90 + 32 * len(table),
        xaxis=titled(f"Change in the model's score for “{table['towards'].iloc[0]}”", zeroline=True),
        yaxis={"autorange": "reversed", "type": "category"},
    )
