"""A panel's two forms. They are slow to redraw, so they are sent only when they differ from those in the browser."""

import zlib
from collections.abc import Sequence
from typing import Any

from plotly.io.json import to_json_plotly

from analytics import Study, UserError
from components.widgets.controls import Control
from components.widgets.markup import packed
from components.widgets.panel import PanelRequest


def drawn_forms(wanted: PanelRequest, study: Study) -> list[Any]:
    return [packed(_form(wanted, study, controls)) for controls in (wanted.panel.controls, wanted.panel.expert)]


def summary(forms: Sequence[Any]) -> dict[str, Any]:
    """The controls' values, which assets/panels.js keeps up with the user's changes, and a checksum of all else."""
    live = [each["props"] for form in forms for each in form["props"]["children"]]
    values = {props["id"]["name"]: props["value"] for props in live if "value" in props}
    rest = [{name: each for name, each in props.items() if name not in ("value", "data")} for props in live]
    text = to_json_plotly([rest, [form["props"]["tree"] for form in forms]])
    return {"values": values, "checksum": zlib.crc32(text.encode())}


def _form(wanted: PanelRequest, study: Study, controls: Sequence[Control]) -> list[Any]:
    panel = wanted.panel
    try:
        settings = panel.settings(study, wanted.chosen)
        return [control.render(panel.name, study, settings) for control in controls]
    except (UserError, LookupError, TypeError, ValueError, ArithmeticError):
        # A hand-edited address can hold anything. The question names the mistake, above the standard form.
        return [control.render(panel.name, study, panel.settings(study, {})) for control in controls]
