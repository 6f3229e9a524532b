"""Boxes in which to edit where numbers are cut."""

from dash import html

from analytics import wording
from components.widgets.controls import Text
from components.widgets.views import Shown


def cut_editor(shown: Shown) -> html.Details | None:
    """For an answer with a table of `cuts`, whose question has that field."""
    boxes = []
    for (name, label), cuts in shown.answer.tables["cuts"].groupby(["variable", "label"], sort=False)["cut"]:
        field = f"cuts.{name}"
        boxes.append(Text(field, label).render(shown.panel, shown.study, {field: ", ".join(map(wording.exact, cuts))}))
    if not boxes:
        return None
    hint = html.P("A value equal to a cut lies above it. Empty a box to return to the usual cuts.", className="aside")
    content = [html.Summary("Edit the cuts of numbers"), html.Div(boxes, className="controls"), hint]
    return html.Details(content, className="expert rule-cuts", open=bool(shown.answer.provenance.question["cuts"]))
