"""A ready tour of a study, computed from its data."""

from analytics import open_study
from analytics.workspace.findings import Finding
from components.report.deck import Entry


def tour(source: str) -> list[Entry]:
    study = open_study(source)
    entries = [Entry(Finding(panel="survival", view="curves", study=source), "What happened to each group?")]
    return entries if study.events else []


def tour_title(source: str) -> str:
    return f"A tour of {open_study(source).about.title}"
