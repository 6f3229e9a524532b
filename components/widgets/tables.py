"""Tables on a page: a plain one for reading, and a grid for sorting and filtering."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import dash_ag_grid as dag
import pandas as pd
from dash import html

from analytics import wording
from analytics.core.records import records
from components.widgets.elements import aria, button

MOST_GRID_ROWS = 5_000
MOST_GRID_CELLS = 150_000
MOVE, LOOK = "go", "look"
"""Optional columns: the move from `go` that a click on the row makes, and the row's CSS class."""
POSITION = "_row"


@dataclass(frozen=True)
class Column:
    field: str
    label: str
    style: Literal["text", "figure", "count", "number", "percent", "p"] = "text"
    """A `figure` is a number that is already text."""
    _: KW_ONLY
    digits: int = 1
    help: str = ""
    width: int | None = None
    """The least width in a grid, in pixels."""
    wrap: bool = False
    """In a grid, long text makes its row taller instead of being cut."""

    def __post_init__(self) -> None:
        if self.field in (MOVE, LOOK, POSITION):
            raise ValueError(f"A table keeps “{self.field}” for itself. Pass a user's columns through `by_position`.")

    def text(self, value: Any) -> str:
        if pd.isna(value):
            return "" if self.style in ("text", "figure") else "–"
        match self.style:
            case "count":
                return wording.number(value, 0)
            case "number":
                return wording.number(value, self.digits)
            case "percent":
                return wording.percent(value, self.digits)
            case "p":
                return wording.p_value(value, "").removeprefix(" =").strip()
        return str(value)

    @property
    def alignment(self) -> str:
        return "words" if self.style == "text" else "figure"


def by_position(table: pd.DataFrame) -> pd.DataFrame:
    """With its columns named "0", "1" and so on, since a user's names could be those that a table keeps for itself."""
    return table.set_axis([str(position) for position in range(table.shape[1])], axis="columns")


def plain_table(rows: pd.DataFrame, columns: Sequence[Column]) -> html.Div:
    head = [html.Th(column.label, scope="col", className=column.alignment, title=column.help) for column in columns]
    body = [_row(row, columns) for row in records(rows)]
    table = html.Table([html.Thead(html.Tr(head)), html.Tbody(body)], className="plain-table")
    return html.Div(table, className="table-scroll", tabIndex=0, role="group", **aria(label="Table"))


def _row(row: dict[str, Any], columns: Sequence[Column]) -> html.Tr:
    cells: list[Any] = [column.text(row[column.field]) for column in columns]
    if isinstance(move := row.get(MOVE), str) and move:
        cells[0] = button(cells[0], move, "link")
    tds = [html.Td(cell, className=column.alignment) for cell, column in zip(cells, columns, strict=True)]
    return html.Tr(tds, className=row.get(LOOK, ""))


def grid(rows: pd.DataFrame, columns: Sequence[Column], identity: str, height: int = 480, **options: Any) -> html.Div:
    """`options` are AG Grid's own. Each row carries its position as `_row`, so that a download follows the filter."""
    fields = [name for name in dict.fromkeys([*(column.field for column in columns), MOVE, LOOK]) if name in rows]
    shown = rows[fields].head(min(MOST_GRID_ROWS, MOST_GRID_CELLS // len(fields)))
    cells = shown.assign(**{POSITION: range(len(shown))}).astype(object)
    table = dag.AgGrid(
        id=identity,
        rowData=records(cells.where(cells.notna(), None)),
        columnDefs=[_definition(column) for column in columns],
        defaultColDef={"wrapHeaderText": True, "autoHeaderHeight": True, "filterParams": {"maxNumConditions": 1}},
        getRowStyle={"styleConditions": [{"condition": "params.data.go", "style": {"cursor": "pointer"}}]},
        dashGridOptions={
            "suppressFieldDotNotation": True,
            "enableCellTextSelection": True,
            "animateRows": False,
            "tooltipShowDelay": 300,
            "getRowClass": {"function": "params.data.look"},
            **options,
        },
        eventListeners={"cellClicked": ["followRow(params)"], "cellKeyDown": ["followRow(params)"]},
        style={"height": min(height, 110 + 42 * max(len(shown), 2))},
    )
    cut = f"The first {len(shown):,} of {len(rows):,} rows are shown. The download has them all."
    return html.Div([table, html.P(cut, className="aside") if len(shown) < len(rows) else None], className="grid")


def _definition(column: Column) -> dict[str, Any]:
    common = {
        "field": column.field,
        "headerName": column.label,
        "headerTooltip": column.help or None,
        "valueFormatter": {"function": f"formatCell(params.value, '{column.style}', {column.digits})"},
    }
    if column.style in ("text", "figure"):
        width = column.width or 140
        whole = {"wrapText": True, "autoHeight": True} if column.wrap else {"tooltipField": column.field}
        return {**common, **whole, "filter": True, "minWidth": width, "flex": width}
    return {
        **common,
        "type": "rightAligned",
        "filter": "agNumberColumnFilter",
        "minWidth": column.width or 104,
        "flex": column.width or 104,
        **({"filterValueGetter": {"function": "percentOf(params)"}} if column.style == "percent" else {}),
    }
