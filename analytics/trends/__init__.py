"""How repeated measurements move, and whether the movement foretells an event."""

from analytics.core import Question
from analytics.study.recipes import Recipe

QUESTIONS: tuple[type[Question], ...] = ()
RECIPES: dict[str, Recipe] = {}
