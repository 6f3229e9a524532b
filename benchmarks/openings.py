"""One question of every kind, as the dashboard would open it for all patients."""

from contextlib import suppress
from typing import Any

from analytics import Study, Subgroup, UserError
from analytics.questions import QUESTIONS
from components.pages import PAGES


def opening_questions(study: Study) -> dict[str, dict[str, Any] | None]:
    """The fields by label, or None where the question does not apply. An embedded panel takes its host's settings."""
    hosts = [(page, panel) for page in PAGES for tab in page.tabs for panel in tab.panels]
    own = {panel.question.kind for _, panel in hosts}
    questions: dict[str, tuple[str, dict[str, Any] | None]] = {}
    for page, host in hosts:
        for panel in (each for each in host.family() if each is host or each.question.kind not in own):
            kind, fields = panel.question.kind, None
            with suppress(UserError):
                given = {
                    name: value for name, value in host.defaults(study).items() if name in QUESTIONS[kind].model_fields
                }
                question = panel.asked(study, Subgroup(), given).question
                fields = {"kind": kind, **question.model_dump(mode="json", exclude_unset=True, exclude_none=True)}
            questions.setdefault(kind, (f"{page.title}: `{kind}`", fields))
    others = {f"`{kind}`": {"kind": kind} for kind in QUESTIONS if kind not in questions}
    return dict(questions.values()) | others
