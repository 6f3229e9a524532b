"""Computes ahead of time what the pages and the tour open on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from dash import html

from analytics import Study, Subgroup, UserError, open_study
from analytics.study import ALL
from components.report.tour import tour
from components.widgets import Page, Panel, Shown
from components.widgets.card import cards, embedded


def warm(source: str, pages: Sequence[Page]) -> Iterator[str]:
    """Yields the name of each step as it starts. A question that a group can't answer is passed over."""
    study = open_study(source)
    for group in (ALL, *study.groups):
        for page in pages:
            yield f"{page.title} for {group}"
            for panel in (panel for tab in page.tabs for panel in tab.panels):
                _warm_panel(panel, {}, study, Subgroup(group=group))
        yield f"The tour for {group}"
        for entry in tour(source):
            with suppress(UserError):
                entry.slide(group, wait=True)


def _warm_panel(panel: Panel, preset: dict[str, Any], study: Study, subgroup: Subgroup) -> None:
    with suppress(UserError):
        asked = panel.asked(study, subgroup, preset)
        answer = asked.answer()
        if panel.embeds:
            family = {member.name: member for member in panel.family()}
            for name, fields in embedded(html.Div(cards(panel, Shown(answer, asked.options, study, panel.name)))):
                _warm_panel(family[name], fields, study, subgroup)
