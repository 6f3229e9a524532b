"""One patient: probabilities, similar cases and the reasons in words."""

from analytics.core import Question
from analytics.study.recipes import Recipe

QUESTIONS: tuple[type[Question], ...] = ()
RECIPES: dict[str, Recipe] = {}
