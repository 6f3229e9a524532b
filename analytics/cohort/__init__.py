"""Who is in a subgroup, how they differ from the rest, and what happened to them."""

from analytics.core import Question
from analytics.study.recipes import Recipe

QUESTIONS: tuple[type[Question], ...] = ()
RECIPES: dict[str, Recipe] = {}
