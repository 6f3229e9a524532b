"""What the page shows of a draft: whether it can be saved, what is wrong with it, and every choice."""

from typing import Any

from dash import html

from analytics import Study, UserError, wording
from analytics.study.importing import Description, Imported
from analytics.study.importing.catalogue import PARTS
from analytics.study.importing.groups import ADAPTED
from analytics.study.importing.quality import Finding
from analytics.study.importing.review import Review, review
from analytics.study.importing.variables import NOTHING
from analytics.study.stulong import read_stulong, stulong_tables
from analytics.workspace import studies
from analytics.workspace.drafts import Draft
from components.pages.data import columns, parts
from components.pages.data.forms import PRIMARY, act, buttons, card, form, opens, text
from components.pages.data.library import chooser
from components.widgets import message
from components.widgets.elements import data, icon

MOST_FINDINGS = 40
MOST_CODED = 8


def review_of(draft: Draft, first_column: int) -> html.Div:
    return html.Div(_cards(draft, draft.description, first_column), className="cards", **data(draft=draft.token))


def _cards(draft: Draft, description: Description, first_column: int) -> list[Any]:
    tables, state = draft.tables(description.encoding), draft.state
    try:
        if raw := stulong_tables(tables, description):
            return [_summary(draft, description, read_stulong(raw))]
        if not state.get("described"):
            raise UserError(state.get("problem", "The upload did not finish. Discard it, and drop the files again."))
        tables[description.patients]
    except UserError as error:
        return [_summary(draft, description, None, str(error)), parts.reading(description)]
    found = review(description, tables)
    study = found.imported.study if found.imported else None
    return [
        _summary(draft, description, study, found.problem, _remedy(found)),
        _quality(found, found.imported) if found.imported else None,
        parts.shape(description, tables, found.problem),
        parts.events(description, study),
        parts.groups(description, found),
        parts.additions(description, study),
        columns.columns(found, first_column),
    ]


def _remedy(found: Review) -> Any:
    culprit = next((each.cells.name for each in found.columns if each.problem == found.problem), None)
    return opens("Correct this column", "column", culprit) if culprit and found.problem else None


def _summary(draft: Draft, description: Description, study: Study | None, problem: str = "", remedy: Any = None) -> Any:
    replacing = studies.stored().get(draft.state.get("replacing", ""))
    save = act(f"Replace {replacing.title}" if replacing else "Save and explore", "save", PRIMARY, disabled=not study)
    files = html.P(f"From {wording.listing(draft.names) or 'no data file'}. Nothing is saved yet.", className="aside")
    title = text("title", "Title", description.title or (study.about.title if study else ""))
    content = [
        html.P(f"{studies.summary(study)}.", className="sentence holds") if study else None,
        message([problem, remedy], "error") if problem else None,
        form([title, buttons(save, chooser("Add files", "quiet"), act("Discard", "discard", "quiet"))], "title"),
        files,
    ]
    return card("What do these files hold?", *content)


def _quality(found: Review, imported: Imported) -> html.Section:
    names, outcome = {each.cells.name for each in found.columns}, imported.study.default_outcome
    shown: list[Any] = [
        message([each.text, _mend(each, outcome) if each.column in names else None], "caution")
        for each in found.findings[:MOST_FINDINGS]
    ]
    if len(found.findings) > MOST_FINDINGS:
        shown.append(html.P(f"There are {len(found.findings) - MOST_FINDINGS:,} more.", className="aside"))
    clean = (
        " No impossible values, likely missing codes, duplicate identifiers, stray visits or gaps that track the "
        "outcome were found."
    )
    notes = [note for note in imported.notes if not note.startswith((ADAPTED, PARTS))]
    notes += [f"{visits:,} of the visits {repair}." for repair, visits in imported.study.about.visit_repairs.items()]
    return card(
        "Is anything wrong with the data?",
        *(shown or [html.P([icon("check-circle"), clean], className="sentence clean")]),
        _parts(found, imported),
        _unnamed_codes(found),
        html.Ul([html.Li(note) for note in notes], className="aside") if notes else None,
    )


def _parts(found: Review, imported: Imported) -> html.Div | None:
    if not (notes := [note for note in imported.notes if note.startswith(PARTS)]):
        return None
    names = [each.cells.name for each in found.columns if each.part_of]
    return message([" ".join(notes), act("Use as predictors", "part", fields={"columns": names, "of": NOTHING})])


def _unnamed_codes(found: Review) -> html.Div | None:
    """A file doesn't say whether sex 2 is a woman, and every chart and rule would repeat the code."""
    coded = [
        opens(variable.label, "column", each.cells.name, title=f"Name the categories of {variable.label}")
        for each in found.columns
        if (variable := each.variable) and variable.categories and all(map(str.isdigit, variable.categories))
    ]
    advice = "These categories are only numbers. Name them, as in “2 = female”, and results will read in words:"
    return message([advice, buttons(*coded[:MOST_CODED])]) if coded else None


def _mend(finding: Finding, outcome: str) -> Any:
    if finding.gives_away:
        return act("It is part of the outcome", "part", fields={"columns": [finding.column], "of": outcome})
    return (
        act("Treat as missing", "missing", name=finding.column, fields={"codes": finding.codes})
        if finding.codes
        else None
    )
