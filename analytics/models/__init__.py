"""Learners, and how well they predict."""

from analytics.core import Question
from analytics.models.classifiers import CauseOfDeath, Classifiers, ClassifiersByGroup, RiskModel
from analytics.models.disorders import at_visit, develops
from analytics.study.recipes import Recipe

QUESTIONS: tuple[type[Question], ...] = (Classifiers, ClassifiersByGroup, RiskModel, CauseOfDeath)
RECIPES: dict[str, Recipe] = {"at_visit": at_visit, "develops": develops}
