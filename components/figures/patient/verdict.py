"""Measurement noise beside risk of disease, and the values that sway a model."""

from typing import Any

from analytics import Answer, wording
from analytics.core.records import records
from analytics.explain.wording import chance_text
from components.figures import svg
from components.figures.patient.shared import FOCUS, QUARTERS, class_colours, numbered
from components.figures.style import ACCENT, GRID, INK, LINE, MUTED
from components.widgets.views import Options

MOST_BARS = 10
TOP, CLASS_ROW, VALUE_ROW = 22, 44, 34


def noise_and_risk(answer: Answer, _: Options) -> svg.Shape:
    rows, colours, people = records(answer.tables["classes"]), class_colours(answer), answer.provenance.people
    names = [svg.lines_of(row["class"], 20) for row in rows]
    left = 14 + svg.LETTER_WIDTH * max(len(line) for name in names for line in name)
    middle, bottom = (left + svg.WIDTH - 24) / 2, TOP + CLASS_ROW * len(rows) + 4
    noise, risk = svg.Scale(0, 1, left, middle - 28), svg.Scale(0, 1, middle + 28, svg.WIDTH - 24)
    shapes = [
        *_frame(noise, bottom, "Measurement noise", "Chance of each verdict, if measured again"),
        *_frame(risk, bottom, "Risk", f"Real outcome of {rows[0]['peers']:,} {people} judged alike"),
        svg.text(risk.stop, 8, f"▲ Among all {people}", "end", fill=MUTED),
    ]
    readings = []
    for position, (row, name) in enumerate(zip(rows, names, strict=True)):
        y, colour, base = TOP + CLASS_ROW * (position + 0.55), colours[row["class"]], risk(row["base_rate"])
        shapes += [
            svg.text(left - 10, y, name, "end"),
            svg.box(noise(0), y - 10, noise(row["chance"]), y + 10, colour),
            svg.text(noise(row["chance"]) + 5, y, chance_text(row["chance"]), "start"),
            svg.area([(base, y + 7), (base + 5, y + 15), (base - 5, y + 15)], MUTED),
            *(_interval(row, risk, y, colour) if row["peers"] else []),
        ]
        readings.append((base, y + 11, f"{wording.percent(row['base_rate'], 1)} of all {people}"))
    return svg.drawing(bottom + svg.axis_height(QUARTERS), shapes, readings)


def _frame(x: svg.Scale, bottom: float, heading: str, title: str) -> list[svg.Shape]:
    return [
        svg.text(x.start, 8, heading, "start", fontWeight=600),
        *(svg.line([(x(share), TOP), (x(share), bottom)], GRID) for share in QUARTERS),
        *svg.x_axis(x, bottom, QUARTERS, title),
    ]


def _interval(row: dict[Any, Any], x: svg.Scale, y: float, colour: str) -> list[svg.Shape]:
    return [
        svg.line([(x(row["risk_low"]), y), (x(row["risk_high"]), y)], INK, 1.5),
        svg.dots([(x(row["risk"]), y)], colour, 9),
        svg.text(x(row["risk"]), y - 14, wording.percent(row["risk"], 1)),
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
