"""What opens a deck, and what closes it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from analytics import Study, open_study, wording
from analytics.cohort.comparison import group_labels
from analytics.workspace.findings import Slide
from components.report.deck import Entry
from components.widgets import Column, plain_table
from components.widgets.elements import unbroken
from components.widgets.tables import LOOK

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
    points = html.Ul([_point(entry, slide) for entry, slide in slides], className="points")
    return [html.Div(points, className="view", tabIndex=0), html.P(LIMITS, className="note")]


def _point(entry: Entry, slide: Slide) -> html.Li:
    """The whole sentence and its cautions, so that the summary claims no more than the slide did."""
    whose = html.Span(f" {slide.provenance.subgroup}, {slide.provenance.study}", className="aside")
    finding = html.P([unbroken(slide.sentence), " ", html.Em(" ".join(slide.cautions))])
    return html.Li([html.Strong(entry.title or slide.title), whose, finding])


def _introduction(study: Study) -> html.Div:
    about = study.about
    visits = f" and {wording.count(len(study.visits), 'visit')}" if len(study.visits) else ""
    holds = f"{wording.capitalised(about.title)}: {study.count(len(study))}{visits}. "
    return html.Div(
        [
            html.P([html.Strong(holds), about.description], className="sentence"),
            _groups(study) if study.groups else None,
            html.P(about.credit, className="aside") if about.credit else None,
        ],
        className="introduction",
    )


def _groups(study: Study) -> html.Div:
    """Each main group above its finer ones."""
    labels, members = (
        group_labels(study),
        {name: each.condition.holds(study.patients) for name, each in study.groups.items()},
    )
    rows = [
        (labels.get(name, name), members[name].sum(), group.description, "sub-row" if group.parent else "lead-row")
        for main in study.main_groups
        for name, group in study.groups.items()
        if main.name in (name, group.parent)
    ]
    if outside := (~np.any(list(members.values()), axis=0)).sum():
        rows.append(("In none of these", outside, "", ""))
    table = pd.DataFrame(rows, columns=["name", "size", "who", LOOK])
    who = [Column("who", "Who they are")] if table["who"].any() else []
    return plain_table(table, [Column("name", "Group"), Column("size", study.about.people.capitalize(), "count"), *who])
