"""Tests and rankings that follow up a finding."""

from analytics.core import Question
from analytics.followup.pairs import change, difference
from analytics.followup.questions import Density, Importance, Paired, Welch
from analytics.followup.trees.question import AgainstTrees
from analytics.study.recipes import Recipe

QUESTIONS: tuple[type[Question], ...] = (Paired, Welch, Density, Importance, AgainstTrees)
RECIPES: dict[str, Recipe] = {"change": change, "difference": difference}
