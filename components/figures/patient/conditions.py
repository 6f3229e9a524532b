"""Each condition as a strip of its variable's range, with the patient's value and its spread."""

import math
from typing import Any

from analytics import Answer
from analytics.core.records import records
from analytics.explain.wording import chance_text, short
from components.figures import svg
from components.figures.patient.shared import class_colours
from components.figures.style import GRID, INK, MUTED, faded
from components.widgets.views import Options

LEFT, RIGHT = 224, svg.WIDTH - 116
HALF_STRIP, BELL_HEIGHT = 6, 19
MOST_CATEGORY_LABELS = 8
_BELL = [(z / 4, math.exp(-((z / 4) ** 2) / 2)) for z in range(-12, 13)]


def condition_strips(answer: Answer, _: Options) -> svg.Shape:
    tests, stretches, rules = (answer.tables[name] for name in ("conditions", "stretches", "rules"))
    deciding = rules["rule"].to_numpy()[rules["decides"].to_numpy()]
    ends = list(zip(*(stretches[name].tolist() for name in ("test", "start", "stop")), strict=True))
    colours, shapes, rule, y = class_colours(answer), [], None, 0
    for number, test in enumerate(records(tests)):
        if test["rule"] != rule:
            rule = test["rule"]
            heading = f"Rule {rule} → “{test['outcome']}”{', which decides' * (rule in deciding)}"
            shapes.append(svg.text(0, y + 9, svg.lines_of(heading, 100, 1), "start", fontWeight=600))
            y += 14
        y += 42
        passing = [(start, stop) for owner, start, stop in ends if owner == number]
        categories = answer.facts["categories"].get(test["variable"], [])
        state = "Holds" if test["holds"] else "Unknown" if math.isnan(test["value"]) else "Fails"
        shapes += [
            svg.text(LEFT - 10, y, svg.lines_of(test["condition"], 31, 4), "end"),
            svg.text(RIGHT + 10, y, [state, f"(met {chance_text(test['chance'])})"], "start"),
            *_strip(test, passing, categories, y, colours[test["outcome"]]),
        ]
        y += 60 if 0 < len(categories) <= MOST_CATEGORY_LABELS else 28
    return svg.drawing(y + 4, shapes)


def _strip(test: dict[Any, Any], passing: list[tuple], categories: list[str], y: float, colour: str) -> list[svg.Shape]:
    value, spread = test["value"], test["spread"]
    if categories:
        x = svg.Scale(test["low"], test["high"], LEFT, RIGHT)
        named = categories if len(categories) <= MOST_CATEGORY_LABELS else []
        marks = {at: svg.lines_of(name, 72 // len(named)) for at, name in enumerate(named)}
    else:
        marks = {edge: [short(edge)] for stretch in passing for edge in stretch if math.isfinite(edge)}
        x = svg.Scale.around([test["low"], test["high"], *marks, value - 2 * spread, value + 2 * spread], LEFT, RIGHT)
    top, bottom = y - HALF_STRIP, y + HALF_STRIP
    shapes = [
        svg.box(LEFT, top, RIGHT, bottom, GRID),
        *(svg.box(x(start), top, x(stop), bottom, faded(colour, 0.55)) for start, stop in passing),
        *(
            svg.text(x(at), bottom + 2 + svg.LINE_HEIGHT * len(lines) / 2, lines, fill=MUTED, fontSize=10.5)
            for at, lines in marks.items()
        ),
    ]
    if math.isnan(value):
        return shapes
    if spread > 0:
        bell = [(x(value + spread * z), round(top - BELL_HEIGHT * height, 1)) for z, height in _BELL]
        shapes.append(svg.area([(bell[0][0], top), *bell, (bell[-1][0], top)], faded(INK, 0.16)))
    shown = [f"{short(value)} ± {short(spread)}"] if spread > 0 else svg.lines_of(test["shown"], 34, 1)
    half = svg.LETTER_WIDTH * len("".join(shown)) / 2
    label = svg.text(min(max(x(value), LEFT + half), RIGHT - half), top - 9 - BELL_HEIGHT * (spread > 0), shown)
    return [*shapes, svg.dots([(x(value), y)], "white", 13), svg.dots([(x(value), y)], INK, 10), label]
