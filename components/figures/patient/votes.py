"""The ensemble's votes, each with its record."""

from analytics import Answer, wording
from analytics.core.records import records
from components.figures import svg
from components.figures.patient.shared import class_colours, marked
from components.widgets.views import Options

TOP, ROW = 20, 44


def vote_bars(answer: Answer, _: Options) -> svg.Shape:
    rows, colours, prior = records(answer.tables["votes"]), class_colours(answer), answer.facts["prior"]
    x = svg.Scale(0, max(prior, *(row["chance"] for row in rows), 0.01), 270, svg.WIDTH - 48)
    bottom = TOP + ROW * len(rows)
    labels = {tick: f"{100 * tick:g}%" for tick in x.ticks()}
    shapes = svg.x_axis(x, bottom, labels, f"How often “{answer.facts['voted_on']}” followed such a vote")
    shapes += marked(x(prior), TOP, bottom, "In training")
    for position, row in enumerate(rows):
        y, times = TOP + ROW * (position + 0.5), row["times"]
        record = f"right {wording.percent(row['precision'])} of {times:,} times" if times else "never said so before"
        shapes += [
            svg.text(x.start - 10, y, [*svg.lines_of(f"{row['label']} says “{row['says']}”", 38, 2), record], "end"),
            svg.box(x(0), y - 13, x(row["chance"]), y + 13, colours[row["says"]]),
            svg.text(x(row["chance"]) + 5, y, wording.percent(row["chance"]), "start", **svg.HALO),
        ]
    return svg.drawing(bottom + svg.axis_height(labels), shapes)
