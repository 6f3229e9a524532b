"""The chance of each verdict against the uncertainty, one changed value, or the visits."""

from collections.abc import Callable
from typing import Any

from analytics import Answer
from analytics.explain.wording import chance_text, short
from components.figures import svg
from components.figures.patient.shared import QUARTERS, class_colours, marked, numbered
from components.figures.style import GRID, MUTED
from components.widgets.views import Options

LEFT, RIGHT, PLOT_HEIGHT = 66, svg.WIDTH - 24, 180
MOST_CATEGORY_LABELS = 12


def against_uncertainty(answer: Answer, _: Options) -> svg.Shape:
    table = answer.tables["by_uncertainty"]
    x = svg.Scale.around(table["scale"], LEFT, RIGHT, 0)
    labels = {tick: f"×{label}" for tick, label in numbered(x, 8).items()}
    axis = (x, labels, "Uncertainty, as a multiple of the set spreads")
    points = _points(answer, "by_uncertainty", table["scale"].tolist(), lambda scale: f"×{scale:.2g}")
    return _chances(answer, points, *axis, now=answer.provenance.question["scale"])


def against_value(answer: Answer, _: Options) -> svg.Shape:
    name, values, varied = answer.facts["varied"], answer.tables["values"], answer.tables["by_value"]["value"].tolist()
    own, title = values["value"].iloc[values["variable"].tolist().index(name)], answer.facts["varied_title"]
    if not (categories := answer.facts["categories"].get(name)):
        x = svg.Scale.around(varied, LEFT, RIGHT, 0)
        points = _points(answer, "by_value", varied, short)
        return _chances(answer, points, x, numbered(x, 8), title, now=float(own) if own else None)
    x = svg.Scale(-0.5, len(categories) - 0.5, LEFT, RIGHT)
    points = _points(answer, "by_value", list(map(categories.index, varied)), categories.__getitem__)
    named = categories if len(categories) <= MOST_CATEGORY_LABELS else []
    labels = {at: svg.lines_of(each, (RIGHT - LEFT) // svg.LETTER_WIDTH // len(named)) for at, each in enumerate(named)}
    title += "" if named else " (point at a dot for its category)"
    return _chances(answer, points, x, labels, title, now=categories.index(own) if own else None, width=0, size=9)


def across_visits(answer: Answer, _: Options) -> svg.Shape:
    years = answer.tables["by_visit"]["years"].tolist()
    x = svg.Scale.around(years, LEFT, RIGHT, 0.02)
    points = _points(answer, "by_visit", years, lambda year: f"Year {year:.1f}")
    return _chances(answer, points, x, numbered(x, 8), "Years since entry", size=8)


def _points(answer: Answer, table: str, xs: list[Any], named: Callable[[Any], str]) -> list[tuple]:
    """Each point's class, place, chance and reading."""
    rows = zip(answer.tables[table]["class"].tolist(), xs, answer.tables[table]["chance"].tolist(), strict=True)
    return [(name, x, chance, f"{named(x)}: “{name}” {chance_text(chance)}") for name, x, chance in rows]


def _chances(
    answer: Answer,
    points: list[tuple],
    x: svg.Scale,
    labels: dict[Any, Any],
    title: str,
    *,
    now: float | None = None,
    width: float = 2.5,
    size: float = 0,
) -> svg.Shape:
    """Of two classes only the focus is drawn, since the other is its mirror."""
    colours = class_colours(answer)
    colours = dict(list(colours.items())[: 1 if len(colours) == 2 else None])
    shapes, top = svg.legend([(f"Says “{name}”", colour, 2.5, None) for name, colour in colours.items()], LEFT)
    y = svg.Scale(-0.03, 1.03, top + 18 + PLOT_HEIGHT, top + 18)
    for share, label in QUARTERS.items():
        shapes += [svg.line([(LEFT, y(share)), (RIGHT, y(share))], GRID)]
        shapes += [svg.text(LEFT - 8, y(share), label, "end", fill=MUTED)]
    shapes.append(svg.text(-y(0.5), 8, "Chance of the verdict (not risk)", fill=MUTED, transform="rotate(-90)"))
    shapes += svg.x_axis(x, y.start, labels, title)
    for name, colour in colours.items():
        own = [(x(at), y(chance)) for said, at, chance, _ in points if said == name]
        shapes += [svg.line(own, colour, width), svg.dots(own if size else [], colour, size)]
    shapes += [] if now is None else marked(x(now), y.stop, y.start, "now")
    readings = [(x(at), y(chance), reading) for said, at, chance, reading in points if said in colours]
    return svg.drawing(y.start + svg.axis_height(labels), shapes, readings)
