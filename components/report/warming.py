"""Computes ahead of time what the pages and the tour open on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from dash import html

from analytics import Study, Subgroup, UserError, open_study
from analytics.study import ALL
from components.report.tour import tour
from components.widgets import Page, Panel, Shown
from components.widgets.card import cards, embedded

Step = tuple[str, Callable[[], None]]


def steps(source: str, pages: Sequence[Page], groups: Sequence[str] = ()) -> list[Step]:
    """Each piece of work, with its name. The tour comes first. What a group can't answer is passed over."""
    study = open_study(source)
    groups = [name if name == ALL else study.group(name).name for name in groups] or [ALL, *study.groups]
    tours: list[Step] = [(f"The tour for {group}", partial(_warm_tour, source, group)) for group in groups]
    return tours + [
        (f"{page.title} for {group}", partial(_warm_panel, panel, {}, study, Subgroup(group=group)))
        for group in groups
        for page in pages
        for tab in page.tabs
        for panel in tab.panels
    ]


def _warm_tour(source: str, group: str) -> None:
    for entry in tour(source):
        with suppress(UserError):
            entry.slide(group if entry.by_group else None, wait=True)


def _warm_panel(panel: Panel, preset: dict[str, Any], study: Study, subgroup: Subgroup) -> None:
    with suppress(UserError):
        asked = panel.asked(study, subgroup, preset)
        answer = asked.answer()
        if panel.embeds:
            family = {member.name: member for member in panel.family()}
            for name, fields in embedded(html.Div(cards(panel, Shown(answer, asked.options, study, panel.name)))):
                _warm_panel(family[name], fields, study, subgroup)
