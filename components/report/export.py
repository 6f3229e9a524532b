"""A deck as one HTML file that opens offline and prints well."""

import datetime
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component
from jinja2 import Template
from markupsafe import Markup, escape
from plotly.offline import get_plotlyjs

from analytics import UserError
from analytics.asking import SIMULATED
from analytics.workspace.findings import Slide
from components.figures.style import CONFIG
from components.report.covers import LIMITS, opening, usual_title
from components.report.deck import NO_PINS, Entry
from components.report.layout import made_with, slide_body, slide_methods
from components.widgets import message
from components.widgets.elements import ASSETS


def report_html(title: str, deck: Sequence[tuple[Entry, Slide]], *, author: str = "", patients: bool = False) -> str:
    """Without `patients`, the file holds nothing that was drawn from a table of individual patients."""
    if not deck:
        raise UserError(NO_PINS)
    figures: list[dict[str, Any]] = []
    sources = [slide.provenance for _, slide in deck]
    simulated = any(source.simulated for source in sources)
    sections: list[Any] = [message(SIMULATED, "caution") if simulated else None]
    entries = [entry for entry, _ in deck]
    sections += [html.Section(each, className="answer") for each in opening(entries)]
    sections += [_section(entry, slide, patients) for entry, slide in deck]
    template = Template((Path(__file__).parent / "report.html").read_text(encoding="utf-8"), autoescape=True)
    return template.render(
        title=title or usual_title(entries),
        author=author,
        limits=LIMITS,
        versions=dict.fromkeys(map(made_with, sources)),
        date=datetime.date.today(),
        patients=patients,
        styles=[(ASSETS / name).read_text(encoding="utf-8") for name in ("style.css", "panels.css")],
        body=_as_html(sections, figures),
        figures=figures,
        config={**CONFIG, "responsive": True},
        plotly=get_plotlyjs() if figures else "",
    )


def export_action(patients: bool) -> str:
    """For the audit log."""
    return "exported a report with patient-level data" if patients else "exported a report"


def _section(entry: Entry, slide: Slide, patients: bool) -> html.Section:
    warning = entry.warning()
    return html.Section(
        [
            html.H2(entry.title or slide.title),
            html.P(entry.note, className="note") if entry.note else None,
            message(warning, "caution") if warning else None,
            *slide_body(slide, patients=patients),
            slide_methods(slide, versions=False),
        ],
        className="answer",
    )


def _as_html(node: Any, figures: list[dict[str, Any]]) -> Markup:
    """Components as markup, with all text escaped. Each graph leaves an empty box, and its figure in `figures`."""
    match node:
        case None:
            return Markup()
        case list() | tuple():
            return Markup().join(_as_html(child, figures) for child in node)
        case dcc.Graph():
            figures.append(node.figure)  # type: ignore[attr-defined]
            return Markup('<div class="chart"></div>')
        case Component():
            tag, look = type(node).__name__.lower(), getattr(node, "className", "")
            focus = Markup(' tabindex="0"' if getattr(node, "tabIndex", None) == 0 else "")
            content = _as_html(getattr(node, "children", None), figures)
            return Markup('<{0} class="{1}"{2}>{3}</{0}>').format(tag, look, focus, content)
    return escape(node)
