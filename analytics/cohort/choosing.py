"""What a question is about when it doesn't say."""

from analytics.core import Names
from analytics.errors import NotEnoughData
from analytics.study import AT_ENTRY, Event, Study

MOST_CATEGORIES = 12


def key_variables(study: Study, named: Names = (), most: int = 12) -> list[str]:
    if named:
        return study.expand(named)
    usable = [
        name
        for name, variable in study.variables.items()
        if variable.known_at == AT_ENTRY and len(variable.categories) <= MOST_CATEGORIES
    ]
    return list(study.about.suggested.key_variables or usable or study.variables)[:most]


def main_event(study: Study) -> str:
    if not study.events:
        raise NotEnoughData("This study has no events with follow-up times. They can be added on the Data page.")
    suggested = study.about.suggested.outcome
    return suggested if suggested in study.events else next(iter(study.events))


def chosen_event(study: Study, name: str | None = None) -> Event:
    return study.event(name or main_event(study))
