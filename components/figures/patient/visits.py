"""A small chart for each measurement: the patient's line, the group's bands, thresholds and events."""

import math
from itertools import cycle, groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from analytics import Answer
from analytics.core.records import records
from analytics.explain.wording import short
from components.figures import svg
from components.figures.patient.shared import DOTTED, numbered, tick_text
from components.figures.style import ALERT, INK, MUTED, faded, group_colour
from components.widgets.views import Options

COLUMNS = 2
ROW_HEIGHT, PLOT_HEIGHT = 186, 132
BANDS = (("Middle 80%", "p10", "p90", 0.15), ("Middle 50%", "p25", "p75", 0.25))
Columns = dict[str, list[float]]


def visit_lines(answer: Answer, _: Options) -> svg.Shape:
    measurements, events = answer.facts["measurements"], _events(answer.tables["events"])
    colour = group_colour(answer.facts["band_group"], answer.provenance.groups)
    shapes, top = svg.legend(
        [
            (f"This {answer.facts['person']}", INK, 1.8, None),
            (f"Median: {answer.facts['band_label']}", colour, 1.5, None),
            *((name, faded(colour, 1.5 * opacity), 10, None) for name, _, _, opacity in BANDS),
            *((name, ALERT, 1.5, dashes) for _, name, dashes in events),
        ]
    )
    visits, bands = (_columns(answer.tables[name]) for name in ("visits", "bands"))
    times = np.r_[0, 0.1, [years for years, _, _ in events], visits["years"], bands["years"]]
    columns, readings = min(COLUMNS, len(measurements)), []
    for position, measurement in enumerate(measurements):
        own, band = (_of(table, measurement["name"]) for table in (visits, bands))
        left, upper = svg.WIDTH / columns * (position % columns), top + 28 + ROW_HEIGHT * (position // columns)
        x = svg.Scale.around(times, left + 46, left + svg.WIDTH / columns - 34, 0.02)
        y = svg.Scale.around(own["value"] + band["p10"] + band["p90"] + measurement["cuts"], upper + PLOT_HEIGHT, upper)
        title, is_lowest = svg.lines_of(measurement["title"], 96 // columns, 1), position >= len(measurements) - columns
        shapes += [
            svg.text(x.start, upper - 12, title, "start", fontWeight=600),
            *svg.x_axis(x, y.start, numbered(x), "Years since entry" * is_lowest),
            *(svg.text(x.start - 6, y(at), label, "end", fill=MUTED) for at, label in numbered(y, 5).items()),
            *_group(band, x, y, colour),
            *_thresholds(measurement["cuts"], x, y),
            *(svg.line([(x(years), y.start), (x(years), y.stop)], ALERT, 1.5, dashes) for years, _, dashes in events),
            svg.line(points := _placed(own, "value", x, y), INK, 1.8),
            svg.dots(points, INK, 5),
        ]
        readings += _readings(own, band, x, y)
    return svg.drawing(top + ROW_HEIGHT * math.ceil(len(measurements) / columns) + 16, shapes, readings)


def _columns(table: pd.DataFrame) -> dict[Any, np.ndarray]:
    return {name: column.to_numpy() for name, column in table.items()}


def _of(table: dict[str, np.ndarray], variable: str) -> Columns:
    own = table["variable"] == variable
    return {name: column[own].tolist() for name, column in table.items()}


def _placed(table: Columns, column: str, x: svg.Scale, y: svg.Scale) -> list[tuple[float, float]]:
    return list(zip(map(x, table["years"]), map(y, table[column]), strict=True))


def _group(band: Columns, x: svg.Scale, y: svg.Scale, colour: str) -> list[svg.Shape]:
    areas = [
        svg.area(_placed(band, low, x, y) + _placed(band, high, x, y)[::-1], faded(colour, opacity))
        for _, low, high, opacity in BANDS
    ]
    return [*areas, svg.line(_placed(band, "median", x, y), colour, 1.5)]


def _thresholds(cuts: list[float], x: svg.Scale, y: svg.Scale) -> list[svg.Shape]:
    """A label that would touch the one below it is raised."""
    shapes, taken = [], math.inf
    for cut in sorted(cuts):
        taken = min(y(cut), taken - 10)
        shapes += [
            svg.line([(x.start, y(cut)), (x.stop, y(cut))], MUTED, dashes=DOTTED),
            svg.text(x.stop + 3, taken, tick_text(cut), "start", fill=MUTED, fontSize=10),
        ]
    return shapes


def _readings(own: Columns, band: Columns, x: svg.Scale, y: svg.Scale) -> list[tuple[float, float, str]]:
    visits = zip(own["years"], own["value"], strict=True)
    medians = zip(band["years"], band["median"], band["patients"], strict=True)
    return [
        *((x(at), y(value), f"{short(value)} at year {at:.1f}") for at, value in visits),
        *((x(at), y(value), f"Median {short(value)} at year {at:.3g} (n = {n:,.0f})") for at, value, n in medians),
    ]


def _events(events: pd.DataFrame) -> list[tuple[float, str, Any]]:
    """Each line's time, name and dashes. Events at one time share a line."""
    named = [row for row in records(events) if not row["implied"]]
    together = [(years, "; ".join(row["label"] for row in rows)) for years, rows in groupby(named, itemgetter("years"))]
    dashed = zip(together, cycle((None, "6 4", "8 3 2 3", "12 4")))
    return [(years, f"Year {years:.1f}: {labels}", dashes) for (years, labels), dashes in dashed]
