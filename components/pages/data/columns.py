"""The table of columns, each with its kind, its values and a small histogram."""

from typing import Any
from urllib.parse import quote

import numpy as np
from dash import html

from analytics import wording
from analytics.study.importing.review import ColumnReview, Review
from analytics.study.importing.variables import NOTHING
from analytics.study.variable import AFTERWARDS
from components.pages.data.forms import act, card, opens, table
from components.widgets.elements import icon

KINDS = {
    "numeric": "Number",
    "nominal": "Categories",
    "ordinal": "Ordered categories",
    "date": "Date",
    "ignored": "Left out",
}
COLUMNS_SHOWN = 100
CATEGORIES_SHOWN = 6
_WIDTH, _HEIGHT = 100, 24


def columns(found: Review, first: int) -> html.Section:
    first = first if 0 <= first < len(found.columns) else 0
    last = min(first + COLUMNS_SHOWN, len(found.columns))
    paging = [
        html.Span(f"{first + 1:,} to {last:,} of {len(found.columns):,}", className="aside"),
        act("Previous", "show", "quiet", first=first - COLUMNS_SHOWN, disabled=not first),
        act("Next", "show", "quiet", first=last, disabled=last == len(found.columns)),
    ]
    headings = ["Column", "Kind", "Values", "Spread", "Missing", "Missing codes", "Block", ""]
    return card(
        "How was each column understood?",
        table(headings, (_row(each, found) for each in found.columns[first:last]), figures=[4]),
        actions=paging if len(found.columns) > COLUMNS_SHOWN else (),
    )


def is_afterwards(name: str, found: Review) -> bool:
    variable = found.imported.study.variables.get(name) if found.imported else None
    return bool(variable and variable.known_at == AFTERWARDS)


def _row(column: ColumnReview, found: Review) -> list[Any]:
    cells, variable = column.cells, column.variable
    label = variable.label if variable else cells.name
    repeated = bool(found.imported and cells.name in found.imported.measurements)
    when = "at each visit" if repeated else "known afterwards" if is_afterwards(cells.name, found) else ""
    when = f"part of {column.part_of}" if column.part_of not in ("", NOTHING) else when
    missing = len(cells.raw) - column.known
    return [
        [html.Strong(label), html.Small(cells.name) if label.casefold() != cells.name.casefold() else None],
        [KINDS[column.kind], html.Small(when) if when else None],
        html.Span(column.problem, className="problem") if column.problem else _values(column),
        _histogram(column),
        "" if column.problem or not missing else f"{missing:,} ({wording.percent(missing / len(cells.raw), 1)})",
        "; ".join(dict.fromkeys(cells.choices.missing)),
        variable.block if variable else "",
        opens([icon("pencil"), "Edit"], "column", cells.name, "quiet", f"Edit {cells.name}"),
    ]


def _values(column: ColumnReview) -> str:
    variable = column.variable
    if variable and variable.categories:
        more = len(variable.categories) - CATEGORIES_SHOWN
        shown = (" < " if variable.kind == "ordinal" else ", ").join(variable.categories[:CATEGORIES_SHOWN])
        return f"{shown} and {more:,} more" if more > 0 else shown
    if not column.span:
        return ""
    if not variable:
        return " to ".join(str(np.datetime64(int(day), "D")) for day in column.span)
    return f"{column.span[0]:,.6g} to {column.span[1]:,.6g} {variable.unit}"


def _histogram(column: ColumnReview) -> html.Img | None:
    """An image of bars. It holds numbers only, never a user's text."""
    if not any(column.bars):
        return None
    step = min(_WIDTH / len(column.bars), 16)
    heights = [max(_HEIGHT * bar / max(column.bars), 1.5) if bar else 0 for bar in column.bars]
    bars = "".join(
        f"M{place * step:.1f} {_HEIGHT}v-{height:.1f}h{step - 1:.1f}V{_HEIGHT}z" for place, height in enumerate(heights)
    )
    path = f'<path fill="#6f9bbb" d="{bars}"/>'
    image = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}">{path}</svg>'
    return html.Img(
        src=f"data:image/svg+xml,{quote(image)}", width=_WIDTH, height=_HEIGHT, alt=f"Histogram of {column.cells.name}"
    )
