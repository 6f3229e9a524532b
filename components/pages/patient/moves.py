"""Moves between patients. They change only private settings, which never reach the address."""

from typing import Any

from analytics import Answer
from components.address import go

CASE = "private-case"


def open_patient(identifier: object) -> str:
    """From any page."""
    return go(page="patient", settings=case_settings(patient=str(identifier), values=None, chosen_in=None))


def step_to(answer: Answer, identifier: str) -> str:
    return go(settings=case_settings(patient=identifier, values=None, chosen_in=scope_of(answer)))


def scope_of(answer: Answer) -> list[str]:
    return [answer.provenance.group, *answer.provenance.where]


def case_settings(**settings: Any) -> dict[str, Any]:
    return {f"{CASE}.{field}": value for field, value in settings.items()}
