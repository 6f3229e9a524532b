"""What opens a deck, and what closes it."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from dash import html

from analytics import Study, open_study, wording
from analytics.workspace.findings import Slide
from components.report.deck import Entry
from components.widgets import Column, plain_table

LIMITS = "Findings are associations, not causes. They are for research, and not for diagnosis."


def usual_title(deck: Sequence[Entry]) -> str:
    if not deck[0].pin:
        return f"A tour of {open_study(deck[0].finding.study).about.title}"
    studies = dict.fromkeys(entry.pin.slide.provenance.study for entry in deck if entry.pin)
    return f"Findings from {wording.listing(studies)}"


def opening(deck: Sequence[Entry]) -> list[Any]:
    """Each study and its groups. One that has changed or gone is left out, since it would not match its pins."""
    studies = (open_study(entry.finding.study) for entry in deck if not entry.warning())
    return [_introduction(study) for study in {study.fingerprint: study for study in studies}.values()]


def closing(slides: Sequence[tuple[Entry, Slide]]) -> list[Any]:
    """Whole sentences, since their caveats come last."""
    points = [
        html.Li(
            [
                html.Strong(entry.title or slide.title),
                html.Span(f" {slide.provenance.subgroup}, {slide.provenance.study}", className="aside"),
                html.P([slide.sentence, html.Em(" Its slide carries a caution.") if slide.cautions else None]),
            ]
        )
        for entry, slide in slides
    ]
    return [
        html.Div(html.Ul(points, className="points"), className="view", tabIndex=0),
        html.P(LIMITS, className="note"),
    ]


def _introduction(study: Study) -> html.Div:
    about = study.about
    visits = f" and {wording.count(len(study.visits), 'visit')}" if len(study.visits) else ""
    holds = f"{wording.capitalised(about.title)}: {study.count(len(study))}{visits}. "
    return html.Div(
        [
            html.P(
                [
                    html.Strong(holds),
                ],
                className="sentence",
            ),
            _groups(study) if study.groups else None,
            html.P(about.credit, className="aside") if about.credit else None,
        ],
        className="introduction",
    )


def _groups(study: Study) -> html.Div:
    ordered = [
        each for main in study.main_groups for each in study.groups.values() if main.name in (each.name, each.parent)
    ]
    rows = pd.DataFrame(
        {
            "name": group.label if group.name in group.label else f"{group.label} ({group.name})",
            "size": group.condition.holds(study.patients).sum(),
            "look": "sub-row" if group.parent else "lead-row",
        }
        for group in ordered
    )
    return plain_table(rows, [Column("name", "Group"), Column("size", study.about.people.capitalize(), "count")])
