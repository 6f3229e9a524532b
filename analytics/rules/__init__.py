"""Association rules, graded by evidence."""

from analytics.core import Question
from analytics.study.recipes import Recipe

QUESTIONS: tuple[type[Question], ...] = ()
RECIPES: dict[str, Recipe] = {}
