"""A slide as components. The Report page, the stage and the exported file all use this one layout."""

from typing import Any

import pandas as pd
from dash import html

from analytics.core import Provenance
from analytics.workspace.findings import Exhibit, Slide, TextTable
from components.widgets import Column, graph, message, plain_table
from components.widgets.elements import unbroken
from components.widgets.footer import source_line
from components.widgets.tables import LOOK

WITHHELD = "This figure shows individual patients, so it is left out."
MOST_ON_STAGE = 10
"""Rows of a list."""


def slide_body(slide: Slide, *, patients: bool, font: int | None = None, caption: bool = True) -> list[Any]:
    """Only the stage gives a `font`, for its charts."""
    exhibit = (slide.with_patients if patients else None) or slide.exhibit
    return [
        html.P(unbroken(slide.sentence), className="sentence"),
        *(message(text, "caution") for text in slide.cautions),
        html.Div(
            _exhibit(exhibit, font) if exhibit else message(WITHHELD), className="view", tabIndex=0 if font else None
        ),
        html.P(slide.caption, className="aside") if caption and slide.caption else None,
        html.P(source_line(slide.provenance, slide.analysed), className="aside source"),
    ]


def slide_methods(slide: Slide, *, versions: bool = True) -> html.Div:
    methods = html.P([html.Strong("Methods. "), slide.provenance.methods])
    notes = html.P([html.Strong("Notes. "), " ".join(slide.notes)]) if slide.notes else None
    return html.Div([methods, notes, html.P(made_with(slide.provenance)) if versions else None], className="methods")


def made_with(source: Provenance) -> str:
    return f"Made with {', '.join(f'{name} {version}' for name, version in source.versions.items())}."


def _exhibit(exhibit: Exhibit, font: int | None) -> Any:
    if figure := exhibit.figure:
        layout = figure["layout"]
        return graph({**figure, "layout": {**layout, "font": {"size": font}}} if font else figure)
    assert exhibit.table
    table, most = exhibit.table, MOST_ON_STAGE if font and exhibit.table.is_list else None
    return _table(table.model_copy(update={"rows": table.rows[:most], "looks": table.looks[:most]}))


def _table(table: TextTable) -> list[Any]:
    columns = [
        Column(str(i), label, "figure" if is_number else "text")
        for i, (label, is_number) in enumerate(zip(table.header, table.is_number, strict=True))
    ]
    rows = pd.DataFrame(table.rows, columns=[column.field for column in columns]).assign(**{LOOK: table.looks})
    cut = html.P(f"{len(rows):,} of {table.rows_in_all:,} rows are shown.", className="table-note")
    return [plain_table(rows, columns), cut if len(rows) < table.rows_in_all else None]
