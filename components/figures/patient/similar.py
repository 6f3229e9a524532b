"""The map of similar patients."""

from collections.abc import Callable

from analytics import Answer, wording
from analytics.core.records import records
from components.figures import svg
from components.figures.patient.shared import class_colours, numbered
from components.figures.style import INK, MUTED, faded

LEFT, RIGHT, PLOT_HEIGHT = 46, svg.WIDTH - 24, 380


def similarity_map(answer: Answer, magnify: float, move: Callable[[str], str]) -> svg.Shape:
    """Centred on the case. `move` makes what a click on a patient's point does, from their identifier."""
    rows, colours = records(answer.tables["neighbours"]), class_colours(answer)
    outcomes = [row["actual"] for row in rows]
    entries = [(f"Outcome “{name}” ({outcomes.count(name)})", colour, 9, None) for name, colour in colours.items()]
    shapes, top = svg.legend(entries, LEFT)
    shape = (RIGHT - LEFT) / PLOT_HEIGHT
    reach = (1.05 * max(max(abs(row["x"]) / shape, abs(row["y"])) for row in rows) or 1) / magnify
    x, y = svg.Scale(-reach * shape, reach * shape, LEFT, RIGHT), svg.Scale(-reach, reach, top + PLOT_HEIGHT, top)
    inside = [row for row in rows if abs(row["x"]) <= x.high and abs(row["y"]) <= y.high]
    beyond = f" ({len(rows) - len(inside)} lie beyond this view)" * (len(inside) < len(rows))
    shapes += svg.x_axis(x, y.start, numbered(x, 10), f"Standard deviations; only distances have meaning{beyond}")
    shapes += [svg.text(LEFT - 6, y(at), label, "end", fill=MUTED) for at, label in numbered(y).items()]
    for name, colour in reversed(colours.items()):
        own = [(x(row["x"]), y(row["y"])) for row in inside if row["actual"] == name]
        shapes.append(svg.dots(own, faded(colour, 0.85), 9))
    shapes += [
        svg.area([(x(0) - 8, y(0)), (x(0), y(0) - 8), (x(0) + 8, y(0)), (x(0), y(0) + 8)], INK),
        svg.text(x(0), y(0) - 17, f"This {answer.facts['person'] if answer.facts['patient'] else 'case'}"),
    ]
    readings = [(x(row["x"]), y(row["y"]), _reading(row), move(row["patient"])) for row in inside]
    return svg.drawing(y.start + svg.axis_height({}), shapes, readings)


def _reading(row: dict) -> str:
    return f"{row['patient']}: the model says “{row['says']}”; distance {wording.number(row['distance'], 2)}"
