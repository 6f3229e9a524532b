"""Turns one view of an answer into a slide."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import orjson
from plotly.io.json import to_json_plotly

from analytics import Answer, NotEnoughData, Subgroup, UserError, open_study
from analytics.asking import SIMULATED
from analytics.workspace.findings import Exhibit, Finding, Slide, TextTable
from components.figures.style import finished
from components.widgets import Chart, Table
from components.widgets.panel import Asked, panel_named
from components.widgets.tables import LOOK
from components.widgets.views import Options, View

MOST_PINNED_ROWS = 30
_CLICKING = re.compile(r"\s*(?<![^.] )\bClick [^.]*\.|; click [^.]*")
"""A hint's words on what a click does, which a slide can't honour."""


def asked_again(finding: Finding) -> Asked:
    subgroup = Subgroup.model_validate({"group": finding.group, "where": finding.where})
    return panel_named(finding.panel).asked(open_study(finding.study), subgroup, finding.settings)


def make_slide(asked: Asked, view_name: str, answer: Answer, rows: Sequence[int] | None = None) -> Slide:
    """`rows` are those that a grid's filter had left."""
    view = asked.panel.view(view_name)
    if view.table not in answer.tables:
        raise NotEnoughData(answer.headline)
    exhibit = whole = _exhibit(view, answer, asked.options, rows)
    if answer.patient_level:
        aggregates = {name: table for name, table in answer.tables.items() if name not in answer.patient_level}
        try:
            exhibit = _exhibit(view, replace(answer, tables=aggregates), asked.options, rows)
        except KeyError:
            exhibit = None
    relevant = partial(_about_what_is_shown, view, asked.panel.views)
    return Slide(
        title=view.heading(answer),
        sentence=asked.panel.sentence(view, answer, asked.options) or answer.headline,
        cautions=tuple(note.text for note in answer.notes if note.level == "caution" and note.text != SIMULATED),
        notes=tuple(filter(None, (relevant(note.text) for note in answer.notes if note.level == "info"))),
        caption=_CLICKING.sub("", view.hint).strip(),
        analysed=view.patients(answer),
        provenance=answer.provenance.model_copy(update={"methods": relevant(answer.provenance.methods)}),
        exhibit=exhibit,
        with_patients=whole if whole != exhibit else None,
    )


def _about_what_is_shown(view: View, views: Sequence[View], text: str) -> str:
    """Without the sentences that are only about the panel's other views."""

    def concerns(each: View, sentence: str) -> bool:
        return any(topic in sentence.lower() for topic in each.topics)

    sentences = re.split(r"(?<=\.) (?=[A-Z])", text)
    return " ".join(
        each for each in sentences if concerns(view, each) or not any(concerns(other, each) for other in views)
    )


def _exhibit(view: View, answer: Answer, options: Options, rows: Sequence[int] | None) -> Exhibit | None:
    match view.as_slide():
        case Chart(draw=draw):
            return Exhibit(figure=orjson.loads(to_json_plotly(finished(draw(answer, options)))))
        case Table() as table:
            content, columns = table.content(answer, options)
            usual = table.unfiltered(content) if table.unfiltered else content
            shown = usual if rows is None else content.iloc[list(rows)]
            records = (shown.head(MOST_PINNED_ROWS) if table.sortable else shown).to_dict("records")
            text = TextTable(
                header=tuple(column.label for column in columns),
                is_number=tuple(column.style != "text" for column in columns),
                rows=tuple(tuple(column.text(record[column.field]) for column in columns) for record in records),
                looks=tuple(record[LOOK] if isinstance(record.get(LOOK), str) else "" for record in records),
                rows_in_all=len(content),
                is_list=table.sortable,
            )
            return Exhibit(table=text)
    raise UserError("This card can't be put on a slide.")
