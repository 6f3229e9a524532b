"""How repeated measurements move, and whether the movement foretells an event."""

from analytics.core import Question
from analytics.study.recipes import Recipe
from analytics.trends.before_event import BeforeEvent
from analytics.trends.cox import Cox
from analytics.trends.curves import ever
from analytics.trends.discovery import Discovery
from analytics.trends.landmark import landmark_recipe, landmark_variables
from analytics.trends.measurements import AGGREGATES
from analytics.trends.ordinal_rules import OrdinalRules
from analytics.trends.trajectories import Trajectories
from analytics.trends.window_bin import window_in
from analytics.trends.window_list import WindowList
from analytics.trends.window_table import Trends

QUESTIONS: tuple[type[Question], ...] = (Trends, WindowList, Trajectories, BeforeEvent, Cox, Discovery, OrdinalRules)
RECIPES: dict[str, Recipe] = {
    **{aggregate: landmark_recipe(aggregate) for aggregate in AGGREGATES},
    "ever": ever,
    "window_in": window_in,
}

__all__ = [
    "QUESTIONS",
    "RECIPES",
    "BeforeEvent",
    "Cox",
    "Discovery",
    "OrdinalRules",
    "Trajectories",
    "Trends",
    "landmark_variables",
]
