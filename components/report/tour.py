"""A ready tour of a study. Its notes say how to read each slide; every result comes from the data."""

from dataclasses import replace
from typing import Any

from analytics import Study, ask, open_study
from analytics.cohort import Baseline
from analytics.study import ALL
from analytics.workspace.findings import Finding
from components.report.deck import Entry

_CLASS_SCORES = (
    "Precision is how many of those flagged are cases, recall how many cases are flagged, and F joins the two."
)
_SUMMED_UP = {
    ("survival", "curves"),
    ("before", "verdicts"),
    ("trends", "table"),
    ("rules", "rules"),
    ("scores", "skill"),
}


def tour(source: str) -> list[Entry]:
    study = open_study(source)
    sizes = {group.name: group.condition.holds(study.patients).sum() for group in study.main_groups}
    largest = max(sizes, key=sizes.__getitem__, default=ALL)

    def slide(panel: str, view: str, note: str, group: str = ALL, **settings: Any) -> Entry:
        finding = Finding(panel=panel, view=view, study=source, group=group, settings=settings)
        return Entry(finding, note=note, in_summary=(panel, view) in _SUMMED_UP)

    numbers = [name for name in study.about.suggested.key_variables if study.variables[name].is_numeric]
    repeated: dict[str, Any] = {"variables": study.about.suggested.trends[:2]} if study.about.suggested.trends else {}
    star = "A star marks what defines the groups." if study.main_groups else ""
    opening = [slide("baseline", "table", star, variables=numbers)]
    events = [slide("survival", "curves", "Bands are 95% intervals. They widen as fewer remain at risk.")]
    trends = [
        slide(
            "trajectories", "means", "Bands are 95% intervals, and dotted lines are clinical thresholds.", **repeated
        ),
        slide("before", "means", "Cases are lined up at onset, and the others at the same times.", largest, **repeated),
        slide("before", "verdicts", "Being higher all along is not the same as rising.", largest),
        slide("trends", "table", "Each cell asks whether the last few examinations foretell the event.", largest),
        slide("trends", "rates", "From the steepest falls on the left to the steepest rises on the right.", largest),
    ]
    predictions = [
        slide("rules", "rules", "A rule is confirmed only if it stands after allowing for every rule tried.", largest),
        slide("scores", "skill", "AUC is how often a case is ranked above a non-case, in unseen patients.", largest),
        slide("scores", "classes", _CLASS_SCORES, largest, only="yes"),
    ]
    note = "A made-up case, for research and not diagnosis: the risk of those judged alike, beside everyone's."
    case = replace(slide("private-case", "verdict", note, **_case(study)), by_group=False)
    followed = (events if study.events else []) + (trends if study.events and study.measurements else [])
    return [*opening, *followed, *predictions, case]


def _case(study: Study) -> dict[str, Any]:
    """Nobody's record: the upper quartile of each number, and the commonest category of everything else."""
    table = ask(study, Baseline(compare="none")).tables["baseline"].sort_values("count", kind="stable")
    values = {row.variable: row.category or f"{row.q3:.3g}" for row in table.itertuples() if row.known}
    safe = study.safe_predictors(study.default_outcome)
    return {"values": {name: value for name, value in values.items() if name in safe}, "parts": ["why"]}
