"""Risk of disease beside measurement noise, and the values that sway a model."""

from typing import Any

import plotly.graph_objects as go

from analytics import Answer, wording
from analytics.core.records import records
from analytics.explain.wording import chance_text
from components.figures import svg
from components.figures.patient.shared import FOCUS, QUARTERS, class_colours, numbered
from components.figures.style import ACCENT, GRID, INK, LINE, MUTED, OTHERS, faded, figure, whiskers, wrapped
from components.widgets.views import Options

MOST_BARS = 10
TOP, CLASS_ROW, VALUE_ROW = 22, 44, 34


def risk_and_noise(answer: Answer, _: Options) -> svg.Shape:
    """Only the risk is in colour, since a long bar is taken for the risk whatever its label says."""
    rows, colours, people = records(answer.tables["classes"]), class_colours(answer), answer.provenance.people
    names = [svg.lines_of(row["class"], 20) for row in rows]
    left = 14 + svg.LETTER_WIDTH * max(len(line) for name in names for line in name)
    bottom = TOP + CLASS_ROW * len(rows) + 4
    risk, noise = svg.Scale(0, 1, left, svg.WIDTH - 320), svg.Scale(0, 1, svg.WIDTH - 250, svg.WIDTH - 34)
    peers = f"the {answer.provenance.question['learn_from']}'s {rows[0]['peers']:,} {people}"
    shapes = [
        *_frame(risk, bottom, "Risk", f"What happened to {peers} judged alike (95% CI)"),
        *_frame(noise, bottom, "How firm the verdict is (not risk)", "How often it is said, if measured again"),
        svg.text(risk.stop, 8, f"▲ Among all {people}", "end", fill=MUTED),
    ]
    readings = []
    for position, (row, name) in enumerate(zip(rows, names, strict=True)):
        y, base = TOP + CLASS_ROW * (position + 0.5), risk(row["base_rate"])
        shapes += [
            svg.text(left - 10, y, name, "end"),
            *(_risk(row, risk, y, colours[row["class"]]) if row["peers"] else []),
            svg.area([(base, y + 12), (base + 5, y + 20), (base - 5, y + 20)], MUTED),
            svg.dots([(noise(row["chance"]), y)], MUTED, 8),
            svg.text(noise(row["chance"]), y - 13, chance_text(row["chance"]), fill=MUTED, **svg.HALO),
        ]
        readings.append((base, y + 16, f"{wording.percent(row['base_rate'], 1)} of all {people}"))
    return svg.drawing(bottom + svg.axis_height(QUARTERS), shapes, readings)


def risk_alone(answer: Answer, _: Options) -> go.Figure:
    """For a slide. Of two classes only the focus is drawn."""
    table, people = answer.tables["classes"], answer.provenance.people
    table = table[table["class"] == answer.facts["focus"]] if len(table) == 2 else table
    alike = {
        "error_x": whiskers(table["risk"], table["risk_low"], table["risk_high"]),
        "marker_color": faded(FOCUS, 0.75),
    }
    sides = (
        (f"{wording.capitalised(people)} judged like this case (n = {table['peers'].iloc[0]:,})", "risk", alike),
        (f"All {people}", "base_rate", {"marker_color": faded(OTHERS, 0.75)}),
    )
    bars = [
        go.Bar(
            x=table[column],
            y=[wrapped(f"Outcome “{each}”") for each in table["class"]],
            name=name,
            orientation="h",
            text=[wording.percent(each, 1) for each in table[column]],
            insidetextanchor="start",
            textfont={"color": INK, "size": 18, "weight": 600},
            hoverinfo="skip",
            **look,
        )
        for name, column, look in sides
    ]
    axis = {"title": "Risk, with its 95% interval", "range": [0, 1], "tickformat": ".0%"}
    return figure(*bars, height=260, xaxis=axis, yaxis_autorange="reversed")


def _frame(x: svg.Scale, bottom: float, heading: str, title: str) -> list[svg.Shape]:
    return [
        svg.text(x.start, 8, heading, "start", fontWeight=600),
        *(svg.line([(x(share), TOP), (x(share), bottom)], GRID) for share in QUARTERS),
        *svg.x_axis(x, bottom, QUARTERS, title),
    ]


def _risk(row: dict[str, Any], x: svg.Scale, y: float, colour: str) -> list[svg.Shape]:
    return [
        svg.box(x(0), y - 10, x(row["risk"]), y + 10, faded(colour, 0.75)),
        svg.line([(x(row["risk_low"]), y), (x(row["risk_high"]), y)], INK, 1.5),
        svg.text(x(row["risk_high"]) + 6, y, wording.percent(row["risk"], 1), "start", fontWeight=600, **svg.HALO),
    ]


def influences(answer: Answer, _: Options) -> svg.Shape:
    rows = records(answer.tables["influence"].head(MOST_BARS))
    x = svg.Scale.around([0, *(row["influence"] for row in rows)], 300, svg.WIDTH - 24)
    bottom, shapes, readings = VALUE_ROW * len(rows), [], []
    for position, row in enumerate(rows):
        y, end = VALUE_ROW * (position + 0.5), x(row["influence"])
        shapes += [
            svg.text(x.start - 10, y, svg.lines_of(f"{row['label']}: {row['shown']}", 42, 2), "end"),
            svg.box(x(0), y - 11, end, y + 11, FOCUS if row["influence"] > 0 else ACCENT),
        ]
        readings.append((end, y, wording.number(row["influence"], 3)))
    title = f"Change in the model's score for “{rows[0]['towards']}”"
    shapes += [svg.line([(x(0), 0), (x(0), bottom)], LINE), *svg.x_axis(x, bottom, numbered(x), title)]
    return svg.drawing(bottom + svg.axis_height(numbered(x)), shapes, readings)
