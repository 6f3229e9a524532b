"""Sends a card's table as CSV or xlsx."""

import re
from collections.abc import Mapping
from typing import Any

from dash import Dash, Input, Output, dcc, no_update, set_props

from analytics import UserError
from analytics.export import csv_bytes, xlsx_bytes
from components import web
from components.widgets.panel import PanelRequest


def register(app: Dash) -> None:
    app.callback(Output("download", "data"), Input("download-request", "data"), prevent_initial_call=True)(download)


def download(sent: Mapping[str, Any]) -> Any:
    try:
        asked = PanelRequest(sent).asked()
        answer, name = asked.answer(), asked.panel.view(sent["view"]).table
        table, source = answer.tables[name], answer.provenance
        if sent.get("rows") is not None:
            table = table.iloc[sent["rows"]]
        content = xlsx_bytes(table, answer) if sent["action"] == "xlsx" else csv_bytes(table, source)
    except UserError as error:
        notify(str(error))
        return no_update
    web.audit("exported patient-level data" if name in answer.patient_level else "exported a table", source.study)
    stem = re.sub(r"\W+", "-", f"{source.study} {source.group} {name}").lower()
    return dcc.send_bytes(content, f"{stem}.{sent['action']}")


def notify(text: Any) -> None:
    """Shows a passing message, from any callback."""
    set_props("notice", {"children": text, "is_open": True})
