"""Small drawings as plain SVG, for those that are redrawn at every click: Plotly takes several times as long.

A drawing is laid out `WIDTH` wide, and the browser scales it to its card. All text stays text.
"""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
from numpy.typing import ArrayLike

from components.figures.style import FONT, INK, LINE, MUTED
from components.widgets.markup import element

Shape = dict[str, Any]
WIDTH = 780
LINE_HEIGHT = 15
LETTER_WIDTH = 7
"""A generous mean, for making room."""
HALO: dict[str, Any] = {"stroke": "white", "strokeWidth": 4, "paintOrder": "stroke"}
"""Keeps text readable where a line crosses it."""


@dataclass(frozen=True)
class Scale:
    """Puts the values from `low` to `high` between two places in the drawing."""

    low: float
    high: float
    start: float
    stop: float

    @classmethod
    def around(cls, values: ArrayLike, start: float, stop: float, margin: float = 0.05) -> "Scale":
        known = np.asarray(values, dtype=float)
        known = known[np.isfinite(known)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0, 0)
        room = margin * (high - low) if high > low else max(abs(low) / 20, 1)
        return cls(low - room, high + room, start, stop)

    def __call__(self, value: float) -> float:
        """What lies beyond an end, as infinity does, is put at that end."""
        share = (value - self.low) / (self.high - self.low)
        place = self.start if share < 0 else self.stop if share > 1 else self.start + share * (self.stop - self.start)
        return round(10 * place) / 10

    def ticks(self, most: int = 6) -> list[float]:
        """Round values, at steps of 1, 2 or 5 times a power of ten."""
        least = (self.high - self.low) / most
        power = math.floor(math.log10(least))
        step = next(each * 10.0**power for each in (1, 2, 5, 10) if each * 10.0**power >= least)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [round(count * step, -power) for count in range(first, last + 1)]


def drawing(height: float, shapes: Sequence[Shape], readings: Iterable[tuple] = ()) -> Shape:
    """A reading is x, y, what assets/drawings.js shows when the pointer is near, and perhaps the move of a click."""
    look = {"fontFamily": FONT, "fontSize": 12, "fill": INK, "className": "drawing"}
    shown: dict[str, Any] = {"data-readings": orjson.dumps(list(readings)).decode()}
    return element("svg", list(shapes), viewBox=f"0 0 {WIDTH} {height}", **look, **shown)


def text(x: float, y: float, content: str | Sequence[str], anchor: str = "middle", **look: Any) -> Shape:
    """One line or several, centred on `y`."""
    lines = [content] if isinstance(content, str) else content
    first = y + 4 - LINE_HEIGHT * (len(lines) - 1) / 2
    spans = [element("tspan", line, x=x, y=first + LINE_HEIGHT * at) for at, line in enumerate(lines[1:], 1)]
    return element("text", [" ".join(lines[:1]), *spans], x=x, y=first, textAnchor=anchor, **look)


def lines_of(content: str, letters: int, most: int = 3) -> list[str]:
    return textwrap.wrap(content, letters, max_lines=most, placeholder="…")


def box(left: float, top: float, right: float, bottom: float, colour: str) -> Shape:
    size = {"width": round(abs(right - left), 1), "height": round(bottom - top, 1)}
    return element("rect", x=min(left, right), y=top, **size, rx=2, fill=colour)


def line(points: Iterable[tuple[float, float]], colour: str, width: float = 1, dashes: str | None = None) -> Shape:
    look = {"stroke": colour, "strokeWidth": width, "strokeDasharray": dashes, "strokeLinejoin": "round"}
    return element("polyline", points=_listed(points), fill="none", **look)


def area(points: Iterable[tuple[float, float]], colour: str) -> Shape:
    return element("polygon", points=_listed(points), fill=colour)


def dots(points: Iterable[tuple[float, float]], colour: str, size: float) -> Shape:
    path = "".join(f"M{x},{y}h0" for x, y in points)
    return element("path", d=path, stroke=colour, strokeWidth=size, strokeLinecap="round")


def x_axis(x: Scale, y: float, labels: dict[float, Any], title: str = "") -> list[Shape]:
    """`labels` are lines of text, by value."""
    return [
        line([(x.start, y), (x.stop, y)], LINE),
        *(text(x(at), y + 5 + LINE_HEIGHT * _depth(label) / 2, label, fill=MUTED) for at, label in labels.items()),
        *([text((x.start + x.stop) / 2, y + axis_height(labels) - 10, title, fill=MUTED)] if title else []),
    ]


def axis_height(labels: dict[float, Any]) -> float:
    return 26 + LINE_HEIGHT * max(map(_depth, labels.values()), default=1)


def legend(entries: Iterable[tuple[str, str, float, str | None]], left: float = 0) -> tuple[list[Shape], float]:
    """From each entry's name, colour, line width and dashes. It starts at the top, and comes with its height."""
    shapes, x, y = [], left, 10
    for name, colour, width, dashes in entries:
        label = lines_of(name, 90, 1)
        room = 42 + (LETTER_WIDTH - 0.6) * len("".join(label))
        if x > left and x + room > WIDTH:
            x, y = left, y + 20
        shapes += [line([(x, y), (x + 22, y)], colour, width, dashes), text(x + 28, y, label, "start")]
        x += room
    return shapes, y + 12


def _depth(label: str | Sequence[str]) -> int:
    return 1 if isinstance(label, str) else len(label)


def _listed(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)
