"""How repeated measurements move, and whether the movement foretells an event."""

from analytics.core import Question
from analytics.study.recipes import Recipe
from analytics.trends.landmark import landmark_recipe, landmark_variables
from analytics.trends.measurements import AGGREGATES

QUESTIONS: tuple[type[Question], ...] = ()
RECIPES: dict[str, Recipe] = {aggregate: landmark_recipe(aggregate) for aggregate in AGGREGATES}

__all__ = ["QUESTIONS", "RECIPES", "landmark_variables"]
