"""Ready lists of options for controls: labels by name."""

from collections.abc import Iterable

from analytics import Study
from analytics.study import AFTERWARDS, Variable
from analytics.trends import landmark_variables
from analytics.trends.landmark import usual_landmark
from analytics.wording import capitalised
from components.widgets.controls import Settings


def labels(chosen: Iterable[Variable]) -> dict[str, str]:
    return {each.name: each.label + (" (known only later)" if each.known_at == AFTERWARDS else "") for each in chosen}


def variables(study: Study, _: Settings | None = None) -> dict[str, str]:
    return labels(study.variables.values())


def numbers(study: Study, _: Settings | None = None) -> dict[str, str]:
    return labels(each for each in study.variables.values() if each.is_numeric)


def blocks_and_variables(study: Study, _: Settings | None = None) -> dict[str, str]:
    blocks = {name: f"{block_label(name)} (all {len(members)})" for name, members in study.blocks.items()}
    return blocks | variables(study)


def predictors(study: Study, _: Settings | None = None) -> dict[str, str]:
    """Blocks, variables, and trends over the first years."""
    return blocks_and_variables(study) | labels(landmark_variables(study, usual_landmark(study)))


def events(study: Study, _: Settings | None = None) -> dict[str, str]:
    return {name: event.label for name, event in study.events.items()}


def outcomes(study: Study, _: Settings | None = None) -> dict[str, str]:
    return events(study) | variables(study)


def block_label(name: str) -> str:
    return capitalised(name.replace("_", " "))
