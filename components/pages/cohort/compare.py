"""The control that chooses who is compared with whom."""

from analytics import Study
from analytics.cohort.comparison import MOST_SETS
from analytics.wording import in_sentence
from components.widgets import Choice
from components.widgets.controls import Settings


def _comparisons(study: Study, _: Settings) -> dict[str, str]:
    choices = {"auto": "What suits the subgroup", "rest": "Against everyone else"}
    if study.main_groups:
        choices["groups"] = "By group"
    if study.about.suggested.arms:
        choices["arms"] = "Intervened against control"
    splitting = (each for each in study.variables.values() if 1 < len(each.categories) <= MOST_SETS)
    return choices | {"none": "No comparison"} | {each.name: f"By {in_sentence(each.label)}" for each in splitting}


COMPARE = Choice(
    "compare",
    "Compare",
    _comparisons,
    help="Groups and arms are compared whichever group is chosen in the bar above. Its filters still apply.",
)
