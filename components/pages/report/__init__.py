"""The Report page: pinned findings and the tour, to present or export."""

from typing import Any

from dash import Dash, html

from analytics import Study
from components.pages.report import dialogs, pins, sending, stage
from components.widgets import Page


def _layout(study: Study) -> list[Any]:
    return [sending.layout(), html.Div(pins.listing(study), id="pins"), stage.layout()]


def _register(app: Dash) -> None:
    for part in (dialogs, pins, sending, stage):
        part.register(app)


PAGE = Page(
    path="report",
    title="Report",
    question="What do I want to show or send?",
    layout=_layout,
    register=_register,
    everywhere=dialogs.layout,
    uses_subgroup=False,
)
