"""The one callback that fills every panel: it parses the address, asks, and renders."""

import json
import logging
import threading
import time
from collections import UserDict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import orjson
import pandas as pd
from cachetools import LRUCache
from dash import ALL, MATCH, ClientsideFunction, Dash, Input, Output, State, no_update
from plotly.io.json import to_json_plotly

from analytics import Answer, NotEnoughData, Study, UserError
from analytics.asking import Stopped, Working, cancel, request
from components import web
from components.address import go
from components.widgets.card import cards, part, stopped
from components.widgets.elements import button, message
from components.widgets.forms import drawn_forms, summary
from components.widgets.markup import packed
from components.widgets.panel import Asked, PanelRequest
from components.widgets.views import Shown

log = logging.getLogger(__name__)

FAULT = "CohortLens could not show this. The fault is ours, and the server's log has the details."
# Building figures takes far longer than reading their answer from the cache, so finished panels are kept as JSON, each
# with whether it was drawn from patients' own rows.
_finished: LRUCache[str, tuple[str, bool]] = LRUCache(maxsize=32_000_000, getsizeof=lambda kept: len(kept[0]))
_lock = threading.Lock()


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("panels", "request"),
        Output(part("request", MATCH), "data"),
        Input("address", "data"),
        Input(part("spec", MATCH), "data"),
    )
    app.callback(
        [Output(part(kind, MATCH), "children") for kind in ("controls", "expert", "body")],
        Output(part("status", MATCH), "data"),
        Input(part("request", MATCH), "data"),
        prevent_initial_call=True,
    )(fill)
    app.clientside_callback(ClientsideFunction("panels", "follow"), Input(part("status", ALL), "data"))
    app.clientside_callback(
        ClientsideFunction("panels", "change"),
        Output({"type": "control-shown", "name": MATCH}, "data"),
        Input({"type": "control", "name": MATCH}, "value"),
        State({"type": "control-shown", "name": MATCH}, "data"),
        prevent_initial_call=True,
    )


def fill(sent: Mapping[str, Any]) -> list[Any]:
    """The form, the expert form, the body and the status."""
    wanted = PanelRequest(sent)
    forms: list[Any] = [no_update, no_update]
    status: dict[str, Any] = {"panel": wanted.panel.name, "serial": sent["serial"], "at": time.time(), "state": "done"}
    try:
        study = wanted.address.study()
        if not sent.get("hasForm") and "job" not in sent:
            status["form"] = summary(drawn := drawn_forms(wanted, study))
            forms = forms if status["form"] == sent.get("form") else drawn
        body, progress = _body(wanted, study, sent)
        return [*forms, body, status | progress]
    except NotEnoughData as error:
        return [*forms, packed(message(str(error))), status]
    except UserError as error:
        return [*forms, _mistake(wanted, str(error)), status]
    except Exception:
        log.exception("The panel “%s” failed", wanted.panel.name)
        return [*forms, _mistake(wanted, FAULT), status]


def _body(wanted: PanelRequest, study: Study, sent: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """With what the status should add."""
    key = json.dumps([study.fingerprint, sent["panel"], sent["query"], sent["preset"]])
    with _lock:
        kept = _finished.get(key)
    if kept:
        _audit(study, shows_patients=kept[1])
        return orjson.loads(kept[0]), {"cached": True}
    asked = wanted.asked()
    if sent.get("cancel"):
        cancel(sent["job"])
    match request(study, asked.question, asked.subgroup, again=sent.get("again", False)):
        case Stopped(reason=reason):
            return packed(stopped(reason)), {}
        case Working() as job:
            progress = {"state": "working", "job": job.key, "share": job.share, "doing": job.doing}
            return _so_far(asked, job, sent), progress
        case answer:
            return _finish(asked, answer, key), {"cached": answer.cached}


def _finish(asked: Asked, answer: Answer, key: str) -> Any:
    tables = _Watched(answer.tables)
    body = _cards(asked, replace(answer, tables=tables))  # type: ignore[arg-type]
    shows_patients = asked.question.private or not tables.read.isdisjoint(answer.patient_level)
    _audit(asked.study, shows_patients=shows_patients)
    if not asked.question.private and len(text := to_json_plotly(body)) < _finished.maxsize:
        with _lock:
            _finished[key] = text, shows_patients
    return body


class _Watched(UserDict[str, pd.DataFrame]):
    """An answer's tables, which notes those that are read."""

    def __init__(self, tables: Mapping[str, pd.DataFrame]) -> None:
        super().__init__(tables)
        self.read: set[str] = set()

    def __getitem__(self, name: str) -> pd.DataFrame:
        self.read.add(name)
        return super().__getitem__(name)


def _audit(study: Study, *, shows_patients: bool) -> None:
    if shows_patients:
        web.audit("opened patient-level data", study.about.title)


def _cards(asked: Asked, answer: Answer, *, complete: bool = True) -> Any:
    return packed(cards(asked.panel, Shown(answer, asked.options, asked.study, asked.panel.name), complete=complete))


def _so_far(asked: Asked, job: Working, sent: Mapping[str, Any]) -> Any:
    if job.share == sent.get("share"):
        return no_update
    return _cards(asked, job.so_far, complete=False) if job.so_far else None


def _mistake(wanted: PanelRequest, text: str) -> Any:
    name = wanted.panel.name
    for control in (*wanted.panel.controls, *wanted.panel.expert):
        text = text.replace(f"“{control.field}” can't be", f"“{control.label}” can't be")
    changed = dict.fromkeys(f"{name}.{field}" for field in wanted.address.settings(name))
    reset = button("Reset the settings", go(settings=changed)) if changed else None
    return packed(message([text, reset], "error" if changed or text == FAULT else "info"))
