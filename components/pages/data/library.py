"""What the page shows between imports: where to drop files, and the studies that are already here."""

from typing import Any

from dash import html

from analytics.opening import stored_studies
from analytics.study.importing.formats import SUFFIXES
from analytics.workspace import drafts, studies
from components.address import go
from components.pages.data.forms import PRIMARY, act, buttons, card, opens, table
from components.widgets import button
from components.widgets.elements import OUTLINE, aria, data, icon

_BUILT_IN = {
    "simulated": "Built in. Made up, in STULONG's layout, for trying things out.",
    "olmsted": "Built in. Real people from Minnesota, with visits, diagnoses and deaths.",
}


def library() -> html.Div:
    drafts.sweep()
    return html.Div([_drop_zone(), _studies(), _stulong()], className="cards", **data(draft=""))


def chooser(label: Any, look: str = OUTLINE, replacing: str = "", title: str = "") -> html.Button:
    """Opens the browser's dialog for files."""
    named = aria(label=title) if title else {}
    return html.Button(
        label, className=look, **data(choose=",".join([*SUFFIXES, ".toml"]), replacing=replacing), **named
    )


def _drop_zone() -> html.Section:
    formats = (
        "CSV, Excel, SPSS, Stata, SAS, ARFF, Parquet, SQLite or a REDCap export. Drop several together if visits or "
        "events have their own files, and a study.toml if you have one."
    )
    return html.Section(
        [
            icon("file-earmark-arrow-up"),
            html.H2("Drop your cohort's files here"),
            html.P(formats),
            chooser("Choose files", PRIMARY),
            html.P(
                "You check what was understood before anything is saved. Your files are never changed.",
                className="aside",
            ),
        ],
        className="drop-zone",
    )


def _studies() -> html.Section:
    records = studies.stored()
    rows = [
        [
            button(title, go(study=name, page="cohort"), "link strong"),
            records[name].summary if name in records else _BUILT_IN[name],
            _changes(records[name]) if name in records else None,
        ]
        for name, title in stored_studies().items()
    ]
    return card("Which studies are here?", table(["Study", "Holds", ""], rows))


def _changes(record: studies.Stored) -> html.Div:
    name, title = record.name, record.title
    choices = act(
        [icon("download"), "study.toml"], "download", "quiet", name=name, title=f"Download study.toml for {title}"
    )
    return buttons(
        choices if record.choices else None,
        opens([icon("pencil"), "Rename"], "rename", name, "quiet", f"Rename {title}"),
        chooser([icon("arrow-repeat"), "Replace"], "quiet", name, f"Replace {title} with a newer export"),
        opens([icon("trash"), "Delete"], "delete", name, "quiet", f"Delete {title}"),
    )


def _stulong() -> html.Section:
    about = (
        "STULONG followed 1,417 Prague men for twenty years. This downloads it from the CTU Prague Relational Learning "
        "Repository, and sends nothing of yours. If you have it as four CSV files or one SQLite file, drop that above."
    )
    return card(
        "Where is the real STULONG cohort?",
        html.P(about, className="sentence"),
        actions=[act([icon("cloud-download"), " Fetch STULONG"], "fetch")],
    )
