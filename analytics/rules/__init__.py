"""Association rules, graded by evidence."""

from analytics.core import Question
from analytics.rules.questions import Rules
from analytics.study.recipes import Recipe

QUESTIONS: tuple[type[Question], ...] = (Rules,)
RECIPES: dict[str, Recipe] = {}
