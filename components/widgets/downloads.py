"""Sends a card's table as CSV or xlsx."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
from dash import Dash, Input, Output, dcc, no_update, set_props

from analytics import Answer, UserError
from analytics.core.records import records
from analytics.export import csv_bytes, xlsx_bytes
from components import web
from components.widgets.panel import PanelRequest
from components.widgets.tables import MOST_GRID_ROWS
from components.widgets.views import Options, Table, View


def register(app: Dash) -> None:
    app.callback(Output("download", "data"), Input("download-request", "data"), prevent_initial_call=True)(download)


def download(sent: Mapping[str, Any]) -> Any:
    try:
        asked = PanelRequest(sent).asked()
        answer, view = asked.answer(), asked.panel.view(sent["view"])
        kept = slice(None) if sent.get("rows") is None else sent["rows"]
        whole, source = answer.tables[view.table], answer.provenance
        if sent["action"] == "xlsx":
            shown = _as_shown(view, answer, asked.options, kept)
            content = xlsx_bytes(whole.iloc[kept], answer, shown, len(whole), view.patients(answer))
        else:
            content = csv_bytes(whole.iloc[kept], source)
    except UserError as error:
        notify(str(error))
        return no_update
    web.audit("exported patient-level data" if view.table in answer.patient_level else "exported a table", source.study)
    stem = re.sub(r"\W+", "-", f"{source.study:.40} {source.subgroup:.60} {view.table}").lower()
    return dcc.send_bytes(content, f"{stem}.{sent['action']}")


def _as_shown(view: View, answer: Answer, options: Options, kept: Any) -> pd.DataFrame | None:
    """With the page's headings and rounding."""
    if not isinstance(table := view.as_slide(), Table):
        return None
    rows, columns = table.content(answer, options)
    if len(rows := rows.iloc[kept]) > MOST_GRID_ROWS:
        return None
    cells = [[column.text(row[column.field]) for column in columns] for row in records(rows)]
    return pd.DataFrame(cells, columns=[column.label.replace("\n", " ") for column in columns])


def notify(text: Any) -> None:
    """Shows a passing message, from any callback."""
    set_props("notice", {"children": text, "is_open": True})
