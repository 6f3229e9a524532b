"""Learners, and how well they predict."""

from analytics.core import Question
from analytics.models import understandable
from analytics.models.association_map import AssociationMap
from analytics.models.classifiers import CauseOfDeath, Classifiers, ClassifiersByGroup, RiskModel
from analytics.models.disorders import at_visit, develops
from analytics.models.future import FutureDisorders
from analytics.models.readable import TreeOrRules
from analytics.models.subsets import SubsetSearch
from analytics.study.recipes import Recipe

QUESTIONS: tuple[type[Question], ...] = (
    Classifiers,
    ClassifiersByGroup,
    RiskModel,
    CauseOfDeath,
    AssociationMap,
    SubsetSearch,
    FutureDisorders,
    TreeOrRules,
    *understandable.QUESTIONS,
)
RECIPES: dict[str, Recipe] = {"at_visit": at_visit, "develops": develops}
