"""The map of similar patients, and the ensemble's votes."""

from collections.abc import Callable

import plotly.graph_objects as go

from analytics import Answer, wording
from components.figures.patient.drawing import class_colours, drawn, marked, scatter, titled
from components.figures.style import INK
from components.widgets.views import Options


def similarity_map(answer: Answer, _: Options, move: Callable[[str], str] = str) -> go.Figure:
    """`move` makes what a click on a patient's point does, from their identifier."""
    table, traces = answer.tables["neighbours"], []
    for name, colour in class_colours(answer).items():
        own = table[table["actual"] == name]
        traces.append(
            scatter(
                own["x"],
                own["y"],
                "markers",
                name=f"Outcome “{name}” ({len(own)})",
                marker={"color": colour, "size": 10, "opacity": 0.85, "line": {"color": "white", "width": 1}},
                customdata=[[row.patient, row.says, row.distance, move(row.patient)] for row in own.itertuples()],
                hovertemplate="%{customdata[0]}<br>The model says “%{customdata[1]}”<br>"
                "Distance %{customdata[2]:.2f}<extra></extra>",
            )
        )
    name = f"This {answer.facts['person'] if answer.facts['patient'] else 'case'}"
    traces.append(scatter([0], [0], "markers", name=name, marker={"symbol": "star", "color": INK, "size": 18}))
    axis = titled("Standard deviations; only distances have meaning", showgrid=False)
    return drawn(traces, 480, xaxis=axis, yaxis={"scaleanchor": "x", "showgrid": False}, dragmode="zoom")


def vote_bars(answer: Answer, _: Options) -> go.Figure:
    table, colours, prior = answer.tables["votes"], class_colours(answer), answer.facts["prior"]
    records = [
        f"right {wording.percent(row.precision)} of {row.times:,} times" if row.times else "never said so before"
        for row in table.itertuples()
    ]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(table["chance"]),
        "y": [
            f"{row.label} says “{row.says}”<br>{record}"
            for row, record in zip(table.itertuples(), records, strict=True)
        ],
        "marker": {"color": [colours[name] for name in table["says"]]},
        "text": list(map(wording.percent, table["chance"])),
        "textposition": "auto",
        "insidetextanchor": "start",
        "hoverinfo": "skip",
        "width": 0.6,
    }
    return drawn(
        [bars],
        90 + 44 * len(table),
        xaxis=titled(f"How often “{answer.facts['voted_on']}” followed such a vote", tickformat=".0%"),
        yaxis={"autorange": "reversed"},
        **marked(prior, "In training"),
    )
