"""Tests and rankings that follow up a finding."""

from analytics.core import Question
from analytics.study.recipes import Recipe

QUESTIONS: tuple[type[Question], ...] = ()
RECIPES: dict[str, Recipe] = {}
